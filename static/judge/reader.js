// One page's copy, in a frame that runs no script. It can be graded only while it is on show.

import { backoff } from "./backoff.js";
import { byId, filled } from "./dom.js";
import { allowGlance, PICTURE_MS } from "./glance.js";

const LINE_PIXELS = 80;
const SCREENFUL = 0.85; // leaves the last lines in sight
const SIGNS_OF_WORK = ["pointerdown", "pointermove", "wheel", "scroll"];

const stage = byId("viewer-picture");
let reading = null;

class Reading {
  #grid;
  #item;
  #frame;
  #failures = 0;
  #retryTimer;
  #page = null;

  constructor(grid, item) {
    this.#grid = grid;
    this.#item = item;
    item.reload = () => this.#load();
    stage.replaceChildren(filled("reader-template", { ".title": item.title || "No title", ".address": item.address }));
    this.#load();
  }

  end() {
    clearTimeout(this.#retryTimer);
    this.#remove();
    this.#item.reload = null;
    if (this.#item.picture !== "failed") this.#item.picture = "unopened";
    reading = null;
  }

  scroll({ key, shiftKey }) {
    const screen = this.#frame.clientHeight * SCREENFUL;
    const whole = this.#page?.documentElement.scrollHeight ?? 0;
    const steps = { ArrowDown: LINE_PIXELS, ArrowUp: -LINE_PIXELS, PageDown: screen, PageUp: -screen, End: whole, Home: -whole };
    const top = key === " " ? (shiftKey ? -screen : screen) : steps[key];
    if (top) this.#page?.defaultView.scrollBy({ top, behavior: "instant" });
    return top !== undefined;
  }

  // A new frame each time, so that the browser's Back button does not walk through pages.
  #load() {
    clearTimeout(this.#retryTimer);
    this.#remove();
    const frame = (this.#frame = document.createElement("iframe"));
    // The same origin lets us hear keys in it. Without `allow-scripts` the page can do nothing with that.
    frame.setAttribute("sandbox", "allow-same-origin");
    frame.title = `${this.#item.name}: ${this.#item.title}`;
    frame.src = this.#item.copy;
    frame.onload = () => frame === this.#frame && this.#arrived();
    stage.firstElementChild.append(frame);
    if (!this.#failures) this.#report("loading");
  }

  #remove() {
    if (this.#frame && document.activeElement === this.#frame) stage.focus();
    this.#frame?.remove();
    this.#frame = this.#page = null;
  }

  // "load" also comes for an error page: the browser's, which is closed to us, or a proxy's.
  #arrived() {
    const page = this.#frame.contentDocument;
    const status = page?.defaultView.performance.getEntriesByType("navigation")[0]?.responseStatus ?? 200;
    if (page?.location.pathname !== this.#item.copy || status !== 200) {
      this.#retryTimer = setTimeout(() => this.#load(), backoff(this.#failures++));
      return this.#report("failed");
    }
    this.#page = page;
    listenInside(page);
    allowGlance(PICTURE_MS);
    this.#report("loaded");
  }

  #report(state) {
    stage.firstElementChild.dataset.state = state;
    this.#grid.note([this.#item], { picture: state });
  }
}

// Events stop at the frame's edge, so they are told again outside it.
function listenInside(page) {
  page.addEventListener("keydown", (event) => stage.dispatchEvent(new KeyboardEvent("keydown", event)) || event.preventDefault());
  page.addEventListener("click", (event) => event.target.closest("a, area") && event.preventDefault());
  for (const sign of SIGNS_OF_WORK) page.addEventListener(sign, () => dispatchEvent(new Event(sign)), { passive: true });
  // WebKit calls no listener in a frame without scripts. There the keys are kept outside it.
  page.addEventListener("probe", (event) => event.preventDefault());
  stage.toggleAttribute("data-deaf", page.dispatchEvent(new Event("probe", { cancelable: true })));
}

addEventListener("blur", () => reading && "deaf" in stage.dataset && setTimeout(() => stage.focus()));

// Before the usual keys, for which these would move the cursor or mark.
addEventListener(
  "keydown",
  (event) => {
    const elsewhere = document.querySelector("dialog.sheet[open]") || (event.key === " " && event.target.closest("button, a"));
    if (!reading || elsewhere || event.ctrlKey || event.metaKey || event.altKey || !reading.scroll(event)) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

export function read(grid, item) {
  reading = new Reading(grid, item);
}

export function stopReading() {
  reading?.end();
}
