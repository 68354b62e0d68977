// One picture at full size, with a button for each answer.
// Emits "answer", and "showing" and "closed" with an item.

import { byId, fromTemplate, setText } from "./dom.js";
import { Emitter } from "./emitter.js";
import { caption } from "./tile.js";

export class Viewer extends Emitter {
  #dialog = byId("viewer");
  #buttons = new Map();
  #grid = null;
  #item = null;
  #large = null;
  #largeFailed = false;

  constructor(scale) {
    super();
    for (const { value, key, tone } of scale.answers) {
      const button = fromTemplate("answer-template");
      button.dataset.tone = tone;
      button.querySelector("span").textContent = scale.label(value);
      Object.assign(button.querySelector("kbd"), { textContent: key, hidden: !key });
      // A double click would grade the following picture too.
      button.addEventListener("click", (event) => event.detail > 1 || this.emit("answer", value));
      this.#buttons.set(value, button);
    }
    byId("viewer-answers").append(...this.#buttons.values());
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
    this.#largeFailed = false;
    // New elements, so that the last picture never stands in for this one. The thumbnail does.
    const small = Object.assign(new Image(), { alt: `Picture ${item.position + 1}`, src: item.thumbnail });
    const large = Object.assign(new Image(), { alt: small.alt, src: item.image });
    this.#large?.removeAttribute("src"); // stepping quickly must not queue up downloads
    this.#large = large;
    large.onload = () => {
      if (this.#large !== large) return;
      item.enlarged = true;
      byId("viewer-picture").replaceChildren(large);
      this.draw();
    };
    large.onerror = () => {
      this.#largeFailed ||= this.#large === large;
      this.draw();
    };
    byId("viewer-picture").replaceChildren(small);
    if (!this.isOpen) this.#dialog.showModal();
    this.draw();
    this.emit("showing", item);
  }

  focus() {
    byId("viewer-picture").focus();
  }

  close() {
    const item = this.#item;
    if (!item) return;
    this.#item = null;
    this.#dialog.close();
    this.emit("closed", item);
  }

  draw() {
    const grid = this.#grid;
    const item = this.#item;
    if (!item) return;
    setText(byId("viewer-query"), grid.query);
    setText(byId("viewer-place"), `${item.position + 1} of ${grid.items.length}`);
    const unmarked = item.mark === null && grid.outcome(item) !== null;
    setText(byId("viewer-answer"), `${unmarked ? "Unmarked: " : ""}${caption(grid, item)}`);
    byId("viewer-answer").dataset.tone = item.mark === null ? "" : grid.scale.describe(item.mark).tone;
    byId("viewer-trouble").hidden = !this.#largeFailed;
    for (const [answer, button] of this.#buttons) {
      button.ariaPressed = String(answer === item.mark);
      button.ariaDisabled = String(!grid.accepts(item, answer));
    }
  }
}
