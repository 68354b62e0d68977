// The page's one copy of each grid that it knows, kept in step with other tabs and devices.
// Emits "change" with {grid, items}, and "rescaled" when a new scale has replaced that of its grids.

import { Emitter } from "./emitter.js";
import { Grid } from "./grid.js";

export class Shelf extends Emitter {
  #grids = new Map();
  #parts;
  #questions = {}; // the id of each one's present scale

  constructor(parts) {
    super();
    this.#parts = parts;
    const { outbox, store } = parts;
    store.on("elsewhere", ({ key, value }) => {
      const [name, id] = key.split("/");
      this.#grids.get(id)?.followOtherTab(name, value);
    });
    outbox.on("elsewhere", (save) => this.#grids.get(save.grid)?.absorb(save));
    outbox.on("overtaken", (id) => this.#grids.has(id) && this.refresh(id));
  }

  take(dealt) {
    this.noteQuestions({ [dealt.asks]: dealt.question });
    let grid = this.#grids.get(dealt.id);
    if (!grid) {
      grid = new Grid(dealt, this.#parts);
      grid.on("change", (items) => this.emit("change", { grid, items }));
      this.#grids.set(grid.id, grid);
    }
    grid.update(dealt);
    return grid;
  }

  // A new scale has a higher id, so a reply that comes late is no news.
  noteQuestions(ids = {}) {
    const news = Object.keys(ids).filter((asks) => ids[asks] > (this.#questions[asks] ?? 0));
    for (const asks of news) this.#questions[asks] = ids[asks];
    if ([...this.#grids.values()].some((grid) => news.includes(grid.asks))) this.emit("rescaled");
  }

  isOutdated(grid) {
    return grid.question < this.#questions[grid.asks];
  }

  // Our own saves go first, so that the server's copy has them.
  async fetch(id) {
    await this.#parts.outbox.flush();
    return this.take(await this.#parts.api.grid(id));
  }

  // On failure this page's copy stands; the save state tells of an outage.
  refresh(id) {
    return this.fetch(id).catch(() => this.#grids.get(id));
  }

  // The server does not say whose flag it is, so the judge's own hides any other.
  veil(ids = []) {
    const flagged = new Set(ids);
    for (const grid of this.#grids.values()) {
      if (grid.finished) continue;
      const raised = grid.items.filter((item) => !item.flagged && flagged.has(item.id));
      const lifted = grid.items.filter((item) => item.disturbing && item.unflagged && !flagged.has(item.id));
      if (raised.length) grid.note(raised, { disturbing: true, unveiled: false });
      if (lifted.length) grid.note(lifted, { disturbing: false });
    }
  }
}
