// The tiles, the cursor that the keys act on, and the range that reaches from the anchor to it. Emits "cursor".

import { byId, picture } from "./dom.js";
import { Emitter } from "./emitter.js";
import { text } from "./kinds.js";
import { Tile } from "./tile.js";

const tilesOf = (grid) => grid.items.map((item) => new (item.kind === "image" ? Tile : text.Card)(grid, item));

export class Board extends Emitter {
  grid = null;
  cursor = null;
  anchor = null;
  range = [];
  #scroller = byId("main");
  #list = byId("tiles");
  #tiles = [];
  #ahead = null;
  #places = new WeakMap();

  get pictures() {
    return this.#tiles.map((tile) => tile.image);
  }

  get columns() {
    return getComputedStyle(this.#list).gridTemplateColumns.split(" ").length;
  }

  // Builds the next grid off the page, where nothing counts as seen.
  prepare(grid) {
    if (grid === this.#ahead?.grid || (grid && grid === this.grid)) return;
    for (const tile of this.#ahead?.tiles ?? []) tile.discard();
    this.#ahead = grid && { grid, tiles: tilesOf(grid) };
    if (!grid) return;
    this.#ahead.references = grid.references.map(({ thumbnail }) => picture(thumbnail));
    for (const { image } of this.#ahead.tiles) image.decode?.().catch(() => null);
  }

  show(grid) {
    if (grid && grid === this.grid) return this.#redraw();
    if (this.grid) this.#places.set(this.grid, { cursor: this.cursor, top: this.#scroller.scrollTop });
    this.#scroller.scrollTop = 0;
    for (const tile of this.#tiles) tile.discard();
    const prepared = grid && grid === this.#ahead?.grid;
    this.#tiles = prepared ? this.#ahead.tiles : grid ? tilesOf(grid) : [];
    if (prepared) this.#ahead = null;
    Object.assign(this, { grid, cursor: null, anchor: null, range: [] });
    if (grid) this.draw(grid, grid.items);
    this.#list.replaceChildren(...this.#tiles.map((tile) => tile.element));
    this.#list.hidden = !grid;
    this.#list.dataset.grid = grid?.id ?? "";
    if (!grid) return;
    const place = this.#places.get(grid);
    this.moveTo(place?.cursor ?? grid.items[0], { scroll: false });
    if (place) this.#scroller.scrollTop = place.top;
  }

  draw(grid, items) {
    const tiles = grid === this.grid ? this.#tiles : grid === this.#ahead?.grid && this.#ahead.tiles;
    if (tiles) for (const { position } of items) tiles[position].draw();
  }

  retryPictures() {
    for (const tile of this.#tiles) tile.retry();
  }

  focus() {
    this.#tiles[this.cursor.position].button.focus({ preventScroll: true });
  }

  itemAt(element) {
    return this.grid?.items[element?.closest(".tile")?.dataset.position];
  }

  moveTo(item, { scroll = "nearest", extend = false } = {}) {
    if (extend && !this.range.length) this.anchor = this.cursor;
    if (extend) this.selectTo(item);
    else if (scroll || !this.range.includes(item)) this.select([]);
    this.point(item);
    // A list of grades closes when it loses the focus.
    if (scroll || !document.activeElement.matches("select")) this.focus();
    if (scroll) this.#tiles[item.position].element.scrollIntoView({ block: scroll });
  }

  moveBy(steps, options) {
    const { items } = this.grid;
    this.moveTo(items[Math.max(0, Math.min(items.length - 1, this.cursor.position + steps))], options);
  }

  selectTo(item) {
    const ends = [this.anchor.position, item.position];
    this.select(this.grid.items.slice(Math.min(...ends), Math.max(...ends) + 1));
  }

  select(items) {
    for (const { position } of this.range) this.#tiles[position].element.classList.remove("selected");
    for (const { position } of items) this.#tiles[position].element.classList.add("selected");
    this.range = items;
  }

  inView({ position }) {
    const view = this.#scroller.getBoundingClientRect();
    const { top, bottom, height } = this.#tiles[position].image.getBoundingClientRect();
    return Math.min(bottom, view.bottom) - Math.max(top, view.top) > Math.min(height, view.height) / 4;
  }

  // After scrolling the cursor may be out of sight. Then it comes back into view, and this returns false.
  ensureCursorInView() {
    if (this.inView(this.cursor)) return true;
    this.moveTo(this.grid.items.find((item) => this.inView(item)) ?? this.cursor);
    return false;
  }

  point(item) {
    if (!item || item === this.cursor) return;
    if (this.cursor) this.#highlight(this.cursor, false);
    this.cursor = item;
    this.#highlight(item, true);
    this.emit("cursor");
  }

  #redraw() {
    this.draw(this.grid, this.grid.items);
    this.moveTo(this.cursor);
  }

  #highlight(item, on) {
    const { button, element } = this.#tiles[item.position];
    element.classList.toggle("cursor", on);
    button.tabIndex = on ? 0 : -1;
  }
}
