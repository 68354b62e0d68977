// What stands between Finish and the record: a pause after each new grid, and a look at what would be left out.

import { byId, count, setText } from "./dom.js";
import { CANNOT } from "./scale.js";
import { DWELL_MS } from "./sight.js";

// Longer than a double press, and than the time a tile needs to count as seen.
const SETTLE_MS = DWELL_MS + 500;

export class Finishing {
  #board;
  #dealer;
  #grid = null;
  #asking = false;
  #settled = false;
  #settleTimer;

  constructor(board, dealer) {
    this.#board = board;
    this.#dealer = dealer;
  }

  begin(grid) {
    this.#grid = grid;
    this.#asking = false;
    byId("left-out").hidden = true;
    this.#unsettle();
  }

  request() {
    // Pressing on and on never gets through: each early press starts the pause again.
    if (!this.#settled) return this.#unsettle();
    const [first] = [...this.#unseen, ...this.#broken];
    if (!first) return this.finish();
    this.#asking = true;
    this.draw();
    this.#board.retryPictures();
    this.#board.moveTo(first, { scroll: "start" });
  }

  finish() {
    this.#grid.finish();
    this.#dealer.moveOn();
  }

  giveUpOnBroken() {
    this.#grid.mark(this.#broken, CANNOT);
    this.#board.moveTo(this.#board.cursor);
  }

  draw() {
    const unseen = this.#unseen.length;
    const broken = this.#broken.length;
    this.#asking &&= unseen + broken > 0;
    byId("left-out").hidden = !this.#asking;
    byId("show-unseen").hidden = !unseen;
    byId("retry-pictures").hidden = byId("give-up").hidden = !broken;
    const sentences = [
      unseen && `You have not seen ${count(unseen, "picture")} yet.`,
      broken && `${count(broken, "picture")} did not load.`,
    ];
    if (this.#asking) setText(byId("left-out-text"), sentences.filter(Boolean).join(" "));
  }

  get #unseen() {
    return this.#grid.leftOut.filter((item) => item.picture !== "failed");
  }

  get #broken() {
    return this.#grid.leftOut.filter((item) => item.picture === "failed");
  }

  #unsettle() {
    const settle = (settled) => {
      this.#settled = settled;
      byId("finish").ariaDisabled = String(!settled);
    };
    settle(false);
    clearTimeout(this.#settleTimer);
    this.#settleTimer = setTimeout(() => settle(true), SETTLE_MS);
  }
}
