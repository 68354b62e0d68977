// Says which question the grid asks, and stops the judge when it changes: the digits mean something else now.

import { byId, filled, setText } from "./dom.js";

let asked = null; // by the last grid that was dealt

export function showQuestion(grid, before) {
  const bar = byId("asking");
  bar.hidden = !grid;
  if (!grid) return;
  const { dataset } = byId("questions-template").content.querySelector(`[data-asks="${grid.asks}"]`);
  const [name, question] = [dataset.name, dataset.question].map((words) => words.replaceAll("NOUN", grid.noun));
  bar.dataset.asks = grid.asks;
  setText(bar.querySelector("b"), name);
  setText(bar.querySelector("span"), question);
  asked ??= before?.asks ?? grid.asks;
  if (grid.revisited || grid.asks === asked) return;
  asked = grid.asks;
  setText(byId("new-question-title"), `A different question: ${name.toLowerCase()}`);
  setText(byId("new-question-text"), question);
  const lines = grid.scale.grades.map(({ key, value }) => filled("shortcut-template", { kbd: key, dd: grid.scale.label(value) }));
  byId("new-question-grades").replaceChildren(...lines);
  byId("new-question").close();
  byId("new-question").showModal();
}
