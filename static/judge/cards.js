// A snippet as a card with a button for each answer, and the commands that differ in a list of them.

import { explain, filled, fromTemplate, setText } from "./dom.js";
import { allowGlance, PICTURE_MS, tooSoon } from "./glance.js";
import { answerButton, caption, remarkText, voteLine } from "./tile.js";

export function words({ title, address, text = "" }) {
  return filled("words-template", { ".title": title || "No title", ".address": address, ".text": text });
}

// Stands where a picture has its tile. A page's card is never on show: the reader is.
export class Card {
  #grid;
  #item;
  #answers;

  constructor(grid, item) {
    this.#grid = grid;
    this.#item = item;
    this.element = this.image = fromTemplate("card-template");
    this.element.dataset.position = item.position;
    this.button = words(item);
    this.button.tabIndex = -1;
    this.button.role = "group";
    this.element.prepend(this.button);
    this.element.append(...item.votes.map((vote) => voteLine(grid.scale, vote)));
    this.#answers = new Map(grid.scale.answers.map((answer) => [answer.value, answerButton(grid.scale, answer)]));
    for (const [value, button] of this.#answers) {
      button.tabIndex = -1;
      button.dataset.answer = JSON.stringify(value);
    }
    this.element.querySelector(".answers").prepend(...this.#answers.values());
    item.picture = item.kind === "snippet" ? "loaded" : "unopened";
    this.draw();
  }

  retry() {
    if (this.#item.picture === "failed") this.#item.reload?.();
  }

  discard() {}

  draw() {
    const item = this.#item;
    const { mark, veiled, locked } = item;
    const tone = mark === null ? "" : this.#grid.scale.describe(mark).tone;
    Object.assign(this.element.dataset, { state: mark === null ? "unseen" : "marked", tone, answer: mark ?? "" });
    this.element.classList.toggle("veiled", veiled);
    for (const [answer, button] of this.#answers) {
      button.ariaPressed = String(answer === mark);
      button.ariaDisabled = String(answer !== mark && !item.accepts(answer));
    }
    setText(this.element.querySelector(".said"), [locked && "Locked", remarkText(item.remark)].filter(Boolean).join(" · "));
    this.button.ariaLabel = `${item.name}: ${caption(this.#grid, item)}`;
  }
}

// Only a digit or an answer's own button gives a grade. A click on the words may be meant to select them.
export function cardCommands(grid, usual, { board }) {
  const andOn = (command) => (argument) => {
    const item = board.cursor;
    const counts = !tooSoon() && !board.range.length && board.inView(item);
    command(argument);
    if (!counts || item.locked || item.veiled || item === grid.items.at(-1)) return;
    board.moveBy(1);
    allowGlance(PICTURE_MS);
  };
  function click(target) {
    const answer = target.closest("button")?.dataset.answer;
    if (answer) usual.answer(JSON.parse(answer));
    else if (target.closest(".unveil")) usual.unveil();
    else if (target.closest(".note")) usual.reasons();
  }
  return {
    click,
    spread: click,
    drag: usual.deselect,
    digit: (key) => grid.scale.gradeForDigit(key) === undefined || andOn(usual.digit)(key),
    cannot: andOn(usual.cannot),
    toggle: () => explain("Press a grade’s digit, or click its button."),
    zoom: null,
    single: null,
  };
}
