// One item on the page: its picture, retried until it loads, and its caption.

import { backoff } from "./backoff.js";
import { filled, fromTemplate, setText } from "./dom.js";

export function caption(grid, item) {
  const outcome = grid.outcome(item);
  if (outcome !== null) return grid.scale.label(outcome);
  return item.picture === "failed" || item.veiled || !grid.usesDefault ? "No grade" : "Not seen yet";
}

export const remarkText = ({ reasons, note, flagged }) =>
  [flagged && "Flagged as disturbing", ...reasons, note].filter(Boolean).join(" · ");

export function voteLine(scale, vote) {
  const line = filled("vote-template", { b: scale.label(vote.grade), span: vote.judge, small: remarkText(vote) });
  line.dataset.tone = scale.describe(vote.grade).tone;
  return line;
}

export function answerButton(scale, { value, name, key, tone }) {
  const button = filled("answer-template", { span: scale.label(value), kbd: key });
  button.dataset.tone = tone;
  button.title = name;
  return button;
}

export class Tile {
  #grid;
  #item;
  #caption;
  #remark;
  #failures = 0;
  #retryTimer;
  #drawn;

  constructor(grid, item) {
    this.#grid = grid;
    this.#item = item;
    this.element = fromTemplate("tile-template");
    this.element.dataset.position = item.position;
    this.button = this.element.querySelector(".face");
    this.image = this.element.querySelector("img");
    this.#caption = this.element.querySelector(".caption");
    this.#remark = this.element.querySelector(".remark");
    this.#remark.ariaLabel = `Note on picture ${item.position + 1}`;
    this.element.querySelector(".zoom").ariaLabel = `Enlarge picture ${item.position + 1}`;
    this.#addVotes();
    this.image.onload = () => grid.note([item], { picture: "loaded" });
    this.image.onerror = () => {
      clearTimeout(this.#retryTimer);
      this.#retryTimer = setTimeout(() => this.retry(), backoff(this.#failures++));
      grid.note([item], { picture: "failed" });
    };
    this.image.src = item.thumbnail;
    item.picture = this.image.complete && this.image.naturalWidth ? "loaded" : "loading";
    this.draw();
  }

  retry() {
    // A new address, because a damaged copy may be in the browser's cache.
    if (this.#item.picture === "failed") this.image.src = `${this.#item.thumbnail}?attempt=${Date.now()}`;
  }

  discard() {
    clearTimeout(this.#retryTimer);
    this.image.onload = this.image.onerror = null;
    if (!this.image.complete) this.image.removeAttribute("src");
  }

  draw() {
    const { mark, picture, position, veiled, locked, remark } = this.#item;
    const outcome = this.#grid.outcome(this.#item);
    const state = mark !== null ? "marked" : outcome !== null ? "seen" : "unseen";
    const text = caption(this.#grid, this.#item);
    const remarked = remarkText(remark);
    const drawing = [state, text, picture, veiled, locked, remarked].join();
    if (drawing === this.#drawn) return;
    this.#drawn = drawing;
    const tone = mark === null ? "" : this.#grid.scale.describe(mark).tone;
    Object.assign(this.element.dataset, { state, picture, tone, answer: outcome ?? "" });
    for (const [name, on] of Object.entries({ veiled, locked, remarked })) this.element.classList.toggle(name, Boolean(on));
    setText(this.#caption, text);
    this.#caption.title = text;
    this.#remark.title = remarked || "Reasons, note or flag";
    this.button.ariaPressed = String(mark !== null);
    const facts = [`Picture ${position + 1}`, picture === "failed" && "did not load", veiled && "blurred", locked && "locked"];
    this.button.ariaLabel = `${facts.filter(Boolean).join(", ")}: ${text}`;
  }

  #addVotes() {
    const { votes } = this.#item;
    if (!votes.length) return;
    for (const { value, tone } of this.#grid.scale.answers.toReversed()) {
      const judges = votes.filter(({ grade }) => grade === value).map(({ judge }) => judge);
      if (!judges.length) continue;
      const line = filled("vote-template", { b: this.#grid.scale.label(value), span: judges.join(", ") });
      line.dataset.tone = tone;
      this.element.append(line);
    }
  }
}
