// One item on the page: its picture, retried until it loads, and its caption.

import { backoff } from "./backoff.js";
import { fromTemplate, setText } from "./dom.js";

export function caption(grid, item) {
  const outcome = grid.outcome(item);
  if (outcome !== null) return grid.scale.label(outcome);
  return item.picture === "failed" ? "No grade" : "Not seen yet";
}

export class Tile {
  #grid;
  #item;
  #caption;
  #failures = 0;
  #retryTimer;
  #drawn;

  constructor(grid, item) {
    this.#grid = grid;
    this.#item = item;
    this.element = fromTemplate("tile-template");
    this.element.dataset.position = item.position;
    this.button = this.element.querySelector(".face");
    this.image = this.element.querySelector("img");
    this.#caption = this.element.querySelector(".caption");
    this.element.querySelector(".zoom").ariaLabel = `Enlarge picture ${item.position + 1}`;
    this.image.onload = () => grid.notePicture(item, "loaded");
    this.image.onerror = () => {
      clearTimeout(this.#retryTimer);
      this.#retryTimer = setTimeout(() => this.retry(), backoff(this.#failures++));
      grid.notePicture(item, "failed");
    };
    this.image.src = item.thumbnail;
  }

  retry() {
    // A new address, because a damaged copy may be in the browser's cache.
    if (this.#item.picture === "failed") this.image.src = `${this.#item.thumbnail}?attempt=${Date.now()}`;
  }

  discard() {
    clearTimeout(this.#retryTimer);
    this.image.onload = this.image.onerror = null;
    this.image.removeAttribute("src");
  }

  draw() {
    const { mark, picture, position } = this.#item;
    const outcome = this.#grid.outcome(this.#item);
    const state = mark !== null ? "marked" : outcome !== null ? "seen" : "unseen";
    const drawing = `${state} ${outcome} ${picture}`;
    if (drawing === this.#drawn) return;
    this.#drawn = drawing;
    const text = caption(this.#grid, this.#item);
    Object.assign(this.element.dataset, { state, picture, answer: outcome ?? "" });
    this.element.dataset.tone = mark === null ? "" : this.#grid.scale.describe(mark).tone;
    setText(this.#caption, text);
    this.button.ariaPressed = String(mark !== null);
    this.button.ariaLabel = `Picture ${position + 1}${picture === "failed" ? ", did not load" : ""}: ${text}`;
  }
}
