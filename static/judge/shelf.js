// The page's one copy of each grid that it knows, kept in step with other tabs and devices.
// Emits "change" with {grid, items}.

import { Emitter } from "./emitter.js";
import { Grid } from "./grid.js";

export class Shelf extends Emitter {
  #grids = new Map();
  #parts;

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
    let grid = this.#grids.get(dealt.id);
    if (!grid) {
      grid = new Grid(dealt, this.#parts);
      grid.on("change", (items) => this.emit("change", { grid, items }));
      this.#grids.set(grid.id, grid);
    }
    grid.update(dealt);
    return grid;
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

  veil(ids = []) {
    const flagged = new Set(ids);
    for (const grid of this.#grids.values()) {
      const items = grid.finished ? [] : grid.items.filter((item) => !item.disturbing && flagged.has(item.id));
      if (items.length) grid.note(items, { disturbing: true });
    }
  }
}
