// Holds the grid that comes after the current one. Emits "grid" with it, or with null when it is lost.

import { Emitter } from "./emitter.js";

// The server holds it for two minutes.
const RENEW_MS = 45000;
const TRUSTED_MS = 90000;
const RETRY_MS = 10000;

export class Prefetch extends Emitter {
  #parts;
  #grid = null;
  #confirmedAt = 0;
  #dueAt = 0;
  #asking = false;
  #drops = 0;

  constructor(parts) {
    super();
    this.#parts = parts;
  }

  // Cheap to call often: it asks when it is time, and never competes with the current grid's pictures.
  async keepAheadOf(current) {
    if (this.#asking || Date.now() < this.#dueAt || document.hidden || current?.purpose !== "judging") return;
    if (current.finished || current.items.some((item) => item.picture === "loading")) return;
    const { api, outbox, shelf } = this.#parts;
    const askedAt = Date.now();
    const drops = this.#drops;
    this.#asking = true;
    this.#dueAt = askedAt + RETRY_MS;
    const dealt = await api.nextGrid([current.id, ...outbox.finishedGrids], { ahead: 1 }).catch(() => undefined);
    this.#asking = false;
    if (dealt === undefined || current.finished) return;
    if (dealt) this.#dueAt = askedAt + RENEW_MS;
    const grid = dealt && shelf.take(dealt);
    if (drops !== this.#drops) return;
    this.#grid = grid;
    this.#confirmedAt = askedAt;
    this.emit("grid", this.#grid);
  }

  // Also the one that is on its way.
  drop() {
    this.#drops += 1;
    this.#grid = null;
    this.#dueAt = Date.now() + RETRY_MS;
    this.emit("grid", null);
  }

  take() {
    const grid = this.#grid;
    this.#grid = null;
    this.#dueAt = 0;
    if (!grid || grid.finished || Date.now() - this.#confirmedAt > TRUSTED_MS) return null;
    // In an outage the judge can go on only with pictures that are here.
    const { trouble } = this.#parts.outbox;
    return !trouble || (trouble === "offline" && grid.items.every((item) => item.picture === "loaded")) ? grid : null;
  }
}
