// Decides that a picture was really shown: loaded, mostly on screen, uncovered, in a visible tab, for a moment.

export const DWELL_MS = 400;
const MOSTLY = 0.7;

export class Sight {
  #grid;
  #observer;
  #itemOf = new Map();
  #onScreen = new Set();
  #timers = new Map();
  #enlarged = null;

  constructor() {
    this.#observer = new IntersectionObserver((entries) => this.#track(entries), { threshold: MOSTLY });
    document.addEventListener("visibilitychange", () => this.review());
    new MutationObserver(() => this.review()).observe(document.body, { subtree: true, attributeFilter: ["open"] });
  }

  // `pictures` are the elements of the grid's items, in order.
  watch(grid, pictures) {
    this.#observer.disconnect();
    this.#onScreen.clear();
    this.#enlarged = null;
    this.#grid = grid;
    this.#itemOf = new Map(pictures.map((picture, position) => [picture, grid.items[position]]));
    for (const picture of pictures) this.#observer.observe(picture);
    this.review();
  }

  enlarge(item) {
    this.#enlarged = item;
    this.review();
  }

  review() {
    const showing = new Set(this.#inView().filter((item) => !item.seen && item.picture === "loaded"));
    for (const [item, timer] of this.#timers) {
      if (showing.has(item)) continue;
      clearTimeout(timer);
      this.#timers.delete(item);
    }
    for (const item of showing) {
      if (!this.#timers.has(item)) this.#timers.set(item, setTimeout(() => this.#confirm(item), DWELL_MS));
    }
  }

  #inView() {
    if (document.hidden) return [];
    const covers = [...document.querySelectorAll("dialog[open]")];
    if (!covers.length) return [...this.#onScreen];
    return this.#enlarged && covers.length === 1 ? [this.#enlarged] : [];
  }

  // On a busy machine the timer can fire before the news that the tile has scrolled away.
  #confirm(item) {
    this.#timers.delete(item);
    this.#track(this.#observer.takeRecords());
    if (this.#inView().includes(item)) this.#grid.noteSeen(item);
  }

  #track(entries) {
    for (const { target, intersectionRatio } of entries) {
      const item = this.#itemOf.get(target);
      if (item && intersectionRatio >= MOSTLY) this.#onScreen.add(item);
      else this.#onScreen.delete(item);
    }
    this.review();
  }
}
