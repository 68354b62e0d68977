// Moving through the page as a reader would, so that what loads lazily does.
import { ancestry, inView, pause, subtree } from "./dom.js";
import { sourceOf } from "./pictures.js";

const STEP_MS = 120;
const PICTURES_MS = 2500;
const MORE_MS = 2000;
const BUSY_MS = 10000;
const BUSY = "[aria-busy=true], [role=progressbar], [class*=spinner i]";

const move = (element, top) => element.scrollTo({ top, behavior: "instant" });

function scrolls(element) {
  if (!/auto|scroll/.test(getComputedStyle(element).overflowY) || element.scrollHeight <= element.clientHeight + 1) return false;
  if (element.scrollTop) return true;
  move(element, 1); // the body may only have lent its style to the window
  const moved = element.scrollTop > 0;
  move(element, 0);
  return moved;
}

export class Scroller {
  constructor(tile) {
    this.page = document.scrollingElement ?? document.documentElement;
    this.element = (tile ? ancestry(tile).slice(1) : []).find(scrolls) ?? this.page;
    this.starts = [this.page, this.element].map((element) => [element, element.scrollTop]);
    this.patience = PICTURES_MS;
  }

  // The same wherever the page is scrolled to.
  boxOf = (rect) => ({
    x: rect.x + scrollX,
    y: rect.y + scrollY + (this.element === this.page ? 0 : this.element.scrollTop),
    width: rect.width,
    height: rect.height,
  });

  get reached() {
    const edge = this.element === this.page ? innerHeight : Math.min(innerHeight, this.element.getBoundingClientRect().bottom);
    return this.boxOf(new DOMRect(0, edge)).y;
  }

  toTop() {
    if (this.element !== this.page) this.element.scrollIntoView({ block: "nearest", behavior: "instant" });
    move(this.element, 0);
  }

  // False at the end of the page.
  down() {
    const from = this.element.scrollTop;
    move(this.element, from + Math.min(innerHeight, this.element.clientHeight) * 0.85);
    return this.element.scrollTop > from + 1;
  }

  restore() {
    for (const [element, top] of this.starts) move(element, top);
  }

  async settle() {
    await Promise.race([new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))), pause(1000)]);
    await pause(STEP_MS);
    const images = subtree(document.documentElement).filter((each) => each.localName === "img" && inView(each));
    const placeholder = (image) => image.naturalWidth > 0 && !sourceOf(image).shown && image.width > 1;
    const waiting = () => images.some((image) => !image.complete || (placeholder(image) && performance.now() < start + 500));
    const start = performance.now();
    while (waiting() && performance.now() < start + this.patience) await pause(50);
    // A host that never answers must not cost the whole wait on every screen.
    this.patience = waiting() ? Math.max(500, this.patience / 2) : PICTURES_MS;
  }

  // At the end of the page: whether more arrives.
  async grows() {
    const size = () => `${this.element.scrollHeight} ${document.images.length}`;
    const [before, start] = [size(), performance.now()];
    const visible = (each) => each.offsetHeight && each.checkVisibility?.({ opacityProperty: true, visibilityProperty: true });
    const busy = () => [...document.querySelectorAll(BUSY)].some((each) => visible(each) && inView(each));
    while (size() === before && performance.now() < start + (busy() ? BUSY_MS : MORE_MS)) await pause(100);
    return size() !== before;
  }
}
