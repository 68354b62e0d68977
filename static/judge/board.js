// The tiles, and the cursor that the keys act on. Emits "toggle" and "zoom" with an item, and "cursor".

import { byId } from "./dom.js";
import { Emitter } from "./emitter.js";
import { Tile } from "./tile.js";

export class Board extends Emitter {
  cursor = null;
  #scroller = byId("main");
  #list = byId("tiles");
  #grid = null;
  #tiles = [];
  #lastClicked = null;

  constructor() {
    super();
    this.#list.addEventListener("click", (event) => this.#click(event));
    this.#list.addEventListener("focusin", (event) => this.#point(this.#itemAt(event)));
    this.#list.addEventListener("pointermove", (event) => {
      // Scrolling under a resting mouse must not take the cursor from the arrow keys.
      const item = event.pointerType === "mouse" && (event.movementX || event.movementY) && this.#itemAt(event);
      if (item && item !== this.cursor) this.moveTo(item, { scroll: false });
    });
  }

  get pictures() {
    return this.#tiles.map((tile) => tile.image);
  }

  get columns() {
    return getComputedStyle(this.#list).gridTemplateColumns.split(" ").length;
  }

  show(grid) {
    for (const tile of this.#tiles) tile.discard();
    this.#grid = grid;
    this.cursor = null;
    this.#tiles = grid?.items.map((item) => new Tile(grid, item)) ?? [];
    this.#list.replaceChildren(...this.#tiles.map((tile) => tile.element));
    this.#list.hidden = !grid;
    this.#list.dataset.grid = grid?.id ?? "";
    this.#scroller.scrollTop = 0;
    if (grid) this.moveTo(grid.items[0]);
  }

  draw() {
    for (const tile of this.#tiles) tile.draw();
  }

  retryPictures() {
    for (const tile of this.#tiles) tile.retry();
  }

  focus() {
    this.#tiles[this.cursor.position].button.focus({ preventScroll: true });
  }

  moveTo(item, { scroll = "nearest" } = {}) {
    const { element } = this.#tiles[item.position];
    this.#point(item);
    // A list of grades closes when it loses the focus.
    if (scroll || !document.activeElement.matches("select")) this.focus();
    if (scroll) element.scrollIntoView({ block: scroll });
  }

  moveBy(steps) {
    const { items } = this.#grid;
    this.moveTo(items[Math.max(0, Math.min(items.length - 1, this.cursor.position + steps))]);
  }

  // After scrolling the cursor may be out of sight. Then it comes back into view, and this returns false.
  ensureCursorInView() {
    const view = this.#scroller.getBoundingClientRect();
    const inView = ({ position }) => {
      const { top, bottom, height } = this.#tiles[position].image.getBoundingClientRect();
      return Math.min(bottom, view.bottom) - Math.max(top, view.top) > Math.min(height, view.height) / 4;
    };
    if (inView(this.cursor)) return true;
    this.moveTo(this.#grid.items.find(inView) ?? this.cursor);
    return false;
  }

  #point(item) {
    if (!item || item === this.cursor) return;
    if (this.cursor) this.#highlight(this.cursor, false);
    this.cursor = item;
    this.#highlight(item, true);
    this.emit("cursor");
  }

  #highlight(item, on) {
    const { button, element } = this.#tiles[item.position];
    element.classList.toggle("cursor", on);
    button.tabIndex = on ? 0 : -1;
  }

  #itemAt({ target }) {
    return this.#grid?.items[target.closest(".tile")?.dataset.position];
  }

  #click(event) {
    const item = this.#itemAt(event);
    // The second half of a double click can land here when the first closed a dialog or finished a grid.
    if (!item || (event.detail > 1 && item !== this.#lastClicked)) return;
    this.#lastClicked = item;
    this.moveTo(item, { scroll: false });
    this.emit(event.target.closest(".zoom") ? "zoom" : "toggle", item);
  }
}
