// A practice grid's score, and its mistakes with their pictures.

import { byId, filled, setText } from "./dom.js";
import { text } from "./kinds.js";

export function showFeedback(feedback) {
  const panel = byId("feedback");
  const arriving = panel.hidden;
  panel.hidden = !feedback;
  if (!feedback || !arriving) return;
  const { grid, items, right, total, outcome } = feedback;
  setText(byId("score"), `Practice: ${right} of ${total} right`);
  setText(byId("practised"), [grid.query, grid.description].filter(Boolean).join(": "));
  for (const message of panel.querySelectorAll("[data-outcome]")) message.hidden = message.dataset.outcome !== outcome;
  const mistakes = grid.items.filter(({ id }) => items[id] && items[id].answer !== items[id].correct);
  byId("mistakes").replaceChildren(...mistakes.map((item) => card(grid.scale, item, items[item.id])));
  byId("score").focus();
}

function card(scale, item, { answer, correct, note }) {
  const card = filled("mistake-template", { ".expected": scale.label(correct), ".given": scale.label(answer), ".why": note });
  card.dataset.tone = scale.describe(correct).tone;
  card.classList.toggle("veiled", item.veiled);
  if (item.kind === "image") card.querySelector("img").src = item.thumbnail;
  else card.querySelector(".frame").replaceWith(text.words(item));
  return card;
}
