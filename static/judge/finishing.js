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
    if (grid?.revisited) byId("finish").ariaDisabled = "false";
  }

  request() {
    // Pressing on and on never gets through: each early press starts the pause again.
    if (!this.#settled) return this.#unsettle();
    const { unseen, broken, veiled } = this.#leftOut;
    const [first] = [...unseen, ...broken, ...veiled];
    // A researcher may well grade only some.
    if (!first || this.#grid.forResearchers) return this.finish();
    this.#asking = true;
    this.draw();
    this.#board.retryPictures();
    this.#board.moveTo(first, { scroll: "start" });
  }

  finish() {
    if (this.#grid === this.#dealer.grid) this.#dealer.finish();
  }

  giveUp() {
    const { broken, veiled } = this.#leftOut;
    this.#grid.mark([...broken, ...veiled], CANNOT);
    this.#board.moveTo(this.#board.cursor);
  }

  unveil() {
    const { veiled } = this.#leftOut;
    this.#grid.note(veiled, { unveiled: true });
    this.#board.moveTo(veiled[0]);
  }

  draw() {
    if (!this.#asking) return;
    const [unseen, broken, veiled] = Object.values(this.#leftOut).map((items) => items.length);
    this.#asking = unseen + broken + veiled > 0;
    byId("left-out").hidden = !this.#asking;
    byId("show-unseen").hidden = !unseen;
    byId("retry-pictures").hidden = !broken;
    byId("unveil-all").hidden = !veiled;
    byId("give-up").hidden = !broken && !veiled;
    const sentences = [
      unseen && `You have not ${this.#grid.usesDefault ? "seen" : "graded"} ${count(unseen, this.#grid.noun)} yet.`,
      broken && `${count(broken, this.#grid.noun)} did not load.`,
      veiled && `${count(veiled, this.#grid.noun)} ${veiled === 1 ? "is" : "are"} blurred.`,
    ];
    if (this.#asking) setText(byId("left-out-text"), sentences.filter(Boolean).join(" "));
  }

  get #leftOut() {
    return this.#grid.leftOutByCause;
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
