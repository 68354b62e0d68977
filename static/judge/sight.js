// Decides that a picture was really shown: loaded, sharp, mostly on screen, uncovered, in a visible tab, for a moment.

export const DWELL_MS = 400;
const MOSTLY = 0.7;
const BATCH_MS = 50;

export class Sight {
  #grid;
  #observer;
  #itemOf = new Map();
  #onScreen = new Set();
  #showingSince = new Map();
  #timer = null;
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
    const showing = this.#inView().filter((item) => !item.seen && item.picture === "loaded" && !item.veiled);
    const now = performance.now();
    this.#showingSince = new Map(showing.map((item) => [item, this.#showingSince.get(item) ?? now]));
    if (!showing.length) return;
    const wait = Math.min(...this.#showingSince.values()) + DWELL_MS - now;
    this.#timer ??= setTimeout(() => this.#confirm(), Math.max(wait, BATCH_MS));
  }

  #inView() {
    if (document.hidden) return [];
    const covers = document.querySelectorAll("dialog[open]").length;
    if (!covers) return [...this.#onScreen];
    return this.#enlarged && covers === 1 ? [this.#enlarged] : [];
  }

  // On a busy machine the timer can fire before the news that a tile has scrolled away.
  #confirm() {
    this.#track(this.#observer.takeRecords());
    const due = [...this.#showingSince].filter(([, since]) => performance.now() - since >= DWELL_MS);
    if (due.length) this.#grid.noteSeen(due.map(([item]) => item));
    this.#timer = null;
    this.review();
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
