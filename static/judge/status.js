// The save state, progress, and why there is no grid.

import { byId, explain, setText } from "./dom.js";

const SAVE_STATES = { saved: "Saved", saving: "Saving…", unsaved: "Not saved" };

export function watchSaving(outbox, store) {
  function draw() {
    const trouble = outbox.waiting ? outbox.trouble : null;
    const state = trouble || outbox.refused ? "unsaved" : outbox.waiting ? "saving" : "saved";
    for (const badge of document.querySelectorAll(".save-state")) {
      badge.dataset.state = state;
      setText(badge, SAVE_STATES[state]);
    }
    byId("trouble-offline").hidden = trouble !== "offline";
    byId("trouble-signed-out").hidden = trouble !== "signed-out";
    byId("trouble-refused").hidden = !outbox.refused;
    byId("trouble-storage").hidden = store.working;
    document.body.classList.toggle("no-storage", !store.working);
  }
  outbox.on("change", draw);
  store.on("broken", draw);
  draw();

  addEventListener("beforeunload", (event) => {
    if (!store.working && (outbox.waiting || outbox.refused)) event.preventDefault();
  });
  byId("discard-refused").addEventListener("click", () => {
    if (confirm("Discard the marks that the server refused? This cannot be undone.")) outbox.discardRefused();
  });
}

export function showProgress({ answered, left, state }) {
  for (const notice of byId("stopped").children) notice.hidden = notice.dataset.state !== state;
  Object.assign(byId("progress"), { max: answered + left || 1, value: answered });
  setText(byId("progress-text"), `${answered.toLocaleString("en")} judged · ${left.toLocaleString("en")} left`);
}

// `reason` is null while there is a grid.
export function showWaiting(reason, completion) {
  byId("waiting").hidden = !reason;
  byId("waiting").dataset.reason = reason ?? "";
  for (const message of byId("waiting").children) message.hidden = message.dataset.reason !== reason;
  byId("completion").hidden = !reason || !completion;
  setText(byId("completion-code"), (reason && completion?.code) || "");
  byId("completion-code-row").hidden = !completion?.code;
  const linked = /^https?:\/\//i.test(completion?.url);
  Object.assign(byId("completion-link"), { hidden: !linked, href: linked ? completion.url : "" });
}

export async function copyCode() {
  getSelection().selectAllChildren(byId("completion-code"));
  try {
    await navigator.clipboard.writeText(byId("completion-code").textContent);
  } catch {
    // Plain HTTP has no clipboard interface.
    if (!document.execCommand("copy")) return explain("The code is selected. Copy it with Ctrl+C.");
  }
  explain("Copied");
}
