// Whether the judge is at work, and for how long on each grid. Emits "beat" every second while they are.

import { Emitter } from "./emitter.js";

const IDLE_MS = 60000;
const SIGNS = ["keydown", "pointerdown", "pointermove", "wheel", "scroll"];

export class Activity extends Emitter {
  #grid = null;
  #lastSign = Date.now();
  #visible = !document.hidden;

  constructor() {
    super();
    for (const sign of SIGNS) addEventListener(sign, () => this.#count(), { capture: true, passive: true });
    document.addEventListener("visibilitychange", () => this.watch(this.#grid));
    setInterval(() => this.#visible && Date.now() - this.#lastSign < IDLE_MS && this.emit("beat"), 1000);
  }

  watch(grid) {
    this.#count();
    this.#grid?.rememberTime();
    this.#grid = grid;
    this.#visible = !document.hidden;
  }

  #count() {
    const gap = Date.now() - this.#lastSign;
    this.#lastSign += gap;
    if (this.#grid && this.#visible && gap > 0 && gap <= IDLE_MS) this.#grid.seconds += gap / 1000;
  }
}
