// The guidelines and the list of shortcuts.

import { byId, fromTemplate } from "./dom.js";

const GUIDELINES_READ = "guidelines-read";

export function setUpSheets(scale, store) {
  const rows = scale.grades.filter(({ key }) => key).map(({ key, value }) => {
    const row = fromTemplate("shortcut-template");
    row.querySelector("kbd").textContent = key;
    row.querySelector("dd").textContent = scale.label(value);
    return row;
  });
  byId("grade-keys").prepend(...rows);

  for (const sheet of document.querySelectorAll("dialog.sheet")) {
    sheet.addEventListener("click", ({ target }) => target === sheet && sheet.close());
  }

  // They open again when the researcher has changed them.
  const guidelines = byId("guidelines");
  const text = byId("guidelines-text")?.textContent ?? "";
  guidelines.addEventListener("close", () => store.write(GUIDELINES_READ, text));
  if (store.read(GUIDELINES_READ) !== text) guidelines.showModal();

  const toggle = (sheet) => () => (sheet.open ? sheet.close() : sheet.showModal());
  return { guidelines: toggle(guidelines), shortcuts: toggle(byId("shortcuts")) };
}
