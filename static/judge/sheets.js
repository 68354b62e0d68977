// The sheets that open over the page, such as the guidelines and the list of shortcuts.

import { byId, filled } from "./dom.js";

const GUIDELINES_READ = "guidelines-read";

export function toggleSheet(id, prepare) {
  if (byId(id).open) return byId(id).close();
  prepare?.();
  byId(id).showModal();
}

// It takes the keys, whose digits may mean something else now.
export function tellOfNewScale() {
  for (const id of ["remarks", "my-grids", "rescaled"]) byId(id).close();
  byId("rescaled").showModal();
}

export function listGradeKeys(scale) {
  const keyed = scale.grades.filter(({ key }) => key);
  byId("grade-keys").replaceChildren(...keyed.map(({ key, value }) => filled("shortcut-template", { kbd: key, dd: scale.label(value) })));
}

export function setUpSheets(store) {
  for (const sheet of document.querySelectorAll("dialog.sheet")) {
    // The press must start outside too: selecting text may end outside the sheet.
    let pressed = false;
    sheet.addEventListener("pointerdown", ({ target }) => (pressed = target === sheet));
    sheet.addEventListener("click", ({ target }) => pressed && target === sheet && sheet.close());
  }

  // They open again when the researcher has changed them.
  const guidelines = byId("guidelines");
  const text = byId("guidelines-text")?.textContent ?? "";
  guidelines.addEventListener("close", () => store.write(GUIDELINES_READ, text));
  if (store.read(GUIDELINES_READ) !== text) guidelines.showModal();
}
