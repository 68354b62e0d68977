// Going back into earlier grids, by undo or from the list of one's own. Emits "change".

import { byId, count, filled, setText } from "./dom.js";
import { Emitter } from "./emitter.js";

export class Revisits extends Emitter {
  grid = null;
  #parts;
  #trail = []; // finished on this page, oldest first
  #pages = 0;

  constructor(parts) {
    super();
    this.#parts = parts;
    parts.dealer.on("finished", (grid) => {
      this.#trail = grid.purpose === "practice" ? [] : [...this.#trail, grid];
    });
    // A change on the old scale would no longer count.
    parts.shelf.on("rescaled", () => {
      this.#trail = [];
      this.go();
    });
    byId("more-grids").addEventListener("click", () => this.#listMore());
  }

  get earlier() {
    return this.grid ? this.#trail[this.#trail.indexOf(this.grid) - 1] : this.#trail.at(-1);
  }

  get later() {
    return this.#trail.includes(this.grid) ? this.#trail[this.#trail.indexOf(this.grid) + 1] : undefined;
  }

  // Without a grid, returns to where the judge was.
  go(grid) {
    this.grid = grid && grid !== this.#parts.dealer.grid ? grid : null;
    this.emit("change");
  }

  // Some of its pictures may have been handed out again since.
  goAndRefresh(grid) {
    this.go(grid);
    if (grid) this.#parts.shelf.refresh(grid.id);
  }

  list() {
    this.#pages = 0;
    byId("grid-list").replaceChildren();
    this.#listMore();
  }

  #listMore() {
    const page = ++this.#pages;
    byId("more-grids").hidden = true;
    this.#attempt(async () => {
      await this.#parts.outbox.flush();
      const { grids, more } = await this.#parts.api.ownGrids(page);
      const list = byId("grid-list");
      if (page === 1) list.replaceChildren();
      list.append(...grids.map((grid) => this.#row(grid)));
      byId("more-grids").hidden = !more;
      return list.children.length ? "" : "You have not judged any grid yet.";
    });
  }

  #row({ id, query, purpose, asks, noun, size, answered, finished, created_at }) {
    const when = new Date(created_at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const facts = [purpose === "practice" && "practice", asks === "screen" && "meaning", asks === "page-image" && "from pages", !finished && "open", `${answered} of ${count(size, noun)}`, when];
    const row = filled("grid-template", { b: query, small: facts.filter(Boolean).join(" · ") });
    row.addEventListener("click", () =>
      this.#attempt(async () => {
        const grid = await this.#parts.shelf.fetch(id);
        if (!byId("my-grids").open) return;
        byId("my-grids").close();
        if (!this.#parts.shelf.isOutdated(grid)) this.go(grid);
      }),
    );
    return row;
  }

  async #attempt(action) {
    const failure = (error) => (error.signedOut ? "You are no longer signed in." : "The server cannot be reached.");
    setText(byId("grid-list-state"), "Loading…");
    setText(byId("grid-list-state"), (await action().catch(failure)) ?? "");
  }
}
