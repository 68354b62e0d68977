// One picture or page at full size, with a button for each answer: over the page, or in place of the tiles
// when judging one at a time. Emits "answer", and "showing" and "closed" with an item.

import { byId, picture, placeMessages, setText } from "./dom.js";
import { Emitter } from "./emitter.js";
import { allowGlance, PICTURE_MS } from "./glance.js";
import { text } from "./kinds.js";
import { answerButton, caption, remarkText, voteLine } from "./tile.js";

export class Viewer extends Emitter {
  #dialog = byId("viewer");
  #buttons = new Map();
  #scale = null;
  #grid = null;
  #item = null;
  #veiled = false;
  #large = null;
  #largeFailed = false;

  constructor() {
    super();
    // "close" comes a moment late, and a key pressed in that moment would mark the wrong picture.
    this.#dialog.addEventListener("cancel", () => this.close());
    this.#dialog.addEventListener("close", () => this.isOpen || this.close());
  }

  get isOpen() {
    return this.#dialog.open;
  }

  show(grid, item) {
    this.#grid = grid;
    this.#item = item;
    this.#load();
    byId("viewer-votes").replaceChildren(...item.votes.map((vote) => voteLine(grid.scale, vote)));
    byId("viewer-votes").hidden = !item.votes.length;
    this.draw();
    if (!this.isOpen) {
      placeMessages(byId("stage"));
      grid.oneAtATime ? this.#dialog.show() : this.#dialog.showModal();
    }
    this.emit("showing", item);
  }

  focus() {
    byId("viewer-picture").focus();
  }

  close() {
    const item = this.#item;
    if (!item) return;
    this.#item = null;
    text?.stopReading();
    this.#dialog.close();
    placeMessages(document.querySelector("footer"));
    this.emit("closed", item);
  }

  draw() {
    const grid = this.#grid;
    const item = this.#item;
    if (!item) return;
    if (grid.scale !== this.#scale) this.#buildButtons(grid.scale);
    if (item.veiled !== this.#veiled) this.#load();
    setText(byId("viewer-query"), grid.query);
    setText(byId("viewer-description"), grid.description);
    setText(byId("viewer-place"), `${item.position + 1} of ${grid.items.length}`);
    const unmarked = item.mark === null && grid.outcome(item) !== null;
    setText(byId("viewer-answer"), `${unmarked ? "Unmarked: " : ""}${caption(grid, item)}`);
    byId("viewer-answer").dataset.tone = item.mark === null ? "" : grid.scale.describe(item.mark).tone;
    setText(byId("viewer-remark"), remarkText(item.remark));
    byId("viewer-trouble").hidden = !this.#largeFailed;
    byId("viewer-veil").hidden = !item.veiled;
    byId("viewer-locked").hidden = !item.locked || grid.locked;
    for (const [answer, button] of this.#buttons) {
      button.ariaPressed = String(answer === item.mark);
      button.ariaDisabled = String(!item.accepts(answer));
    }
  }

  // New elements, so that the last picture never stands in for this one. The thumbnail does.
  #load() {
    const item = this.#item;
    this.#veiled = item.veiled;
    this.#largeFailed = false;
    allowGlance(PICTURE_MS);
    byId("viewer-picture").classList.toggle("veiled", item.veiled);
    text?.stopReading();
    byId("viewer-picture").replaceChildren(...(item.thumbnail ? [picture(item.thumbnail, item.name)] : []));
    this.#large?.removeAttribute("src"); // stepping quickly must not queue up downloads
    this.#large = null;
    if (item.veiled) return;
    if (item.kind === "page") return text.read(this.#grid, item);
    const large = (this.#large = picture(item.image, item.name));
    large.onload = () => {
      if (this.#large !== large) return;
      item.enlarged = true;
      byId("viewer-picture").replaceChildren(large);
      this.draw();
      const next = this.#grid.items[item.position + 1];
      if (next?.image && !next.veiled) picture(next.image);
    };
    large.onerror = () => {
      this.#largeFailed ||= this.#large === large;
      this.draw();
    };
  }

  #buildButtons(scale) {
    this.#scale = scale;
    this.#buttons.clear();
    for (const answer of scale.answers) {
      const button = answerButton(scale, answer);
      button.addEventListener("click", () => this.emit("answer", answer.value));
      this.#buttons.set(answer.value, button);
    }
    byId("viewer-answers").replaceChildren(...this.#buttons.values());
  }
}
