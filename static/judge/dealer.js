// Gets the judge their next grid, or the reason why there is none.
// Emits "grid" (a Grid), "waiting" (a reason) and "progress".

import { backoff, whenWorthRetrying } from "./backoff.js";
import { Emitter } from "./emitter.js";
import { Grid } from "./grid.js";

const POLL_MS = { fetching: 2000, open: 5000, empty: 5000 };
const SLOW_POLL_MS = 20000; // even a finished study can be reopened
const PROGRESS_DELAY_MS = 500;

export class Dealer extends Emitter {
  grid = null;
  #parts;
  #asking = false;
  #failures = 0;
  #dealTimer;
  #progressTimer = null;

  constructor(parts) {
    super();
    this.#parts = parts;
    const { outbox, store } = parts;
    store.on("elsewhere", (change) => this.grid?.followOtherTab(change));
    outbox.on("elsewhere", (save) => {
      if (save.grid !== this.grid?.id) return;
      this.grid.absorb(save);
      if (save.done) this.moveOn();
    });
    // Asking again brings the same unfinished grid, with the marks that won.
    outbox.on("overtaken", (id) => id === this.grid?.id && this.moveOn());
    outbox.on("delivered", () => (this.grid ? this.#refreshProgressSoon() : this.#deal()));
    whenWorthRetrying(() => this.#deal());
  }

  moveOn() {
    this.grid = null;
    this.emit("waiting", "loading");
    this.#deal();
  }

  async #deal() {
    if (this.grid || this.#asking) return;
    clearTimeout(this.#dealTimer);
    this.#asking = true;
    let answer;
    try {
      answer = await this.#ask();
    } catch (error) {
      answer = { reason: error.signedOut ? "signed-out" : "offline" };
    }
    this.#asking = false;
    if (answer.dealt) this.#open(answer.dealt);
    else this.#wait(answer.reason);
  }

  async #ask() {
    const { api, outbox } = this.#parts;
    // What is left depends on what was just answered, so that goes first.
    await outbox.flush();
    if (outbox.trouble === "signed-out") return { reason: "signed-out" };
    const skip = outbox.finishedGrids;
    const unsent = outbox.waiting;
    const dealt = await api.nextGrid(skip);
    if (dealt) return { dealt };
    if (unsent) return { reason: "offline" };
    const progress = await api.progress();
    this.emit("progress", progress);
    // Work may have arrived between the two requests; only a second refusal means that others hold it.
    return { dealt: progress.state === "open" && (await api.nextGrid(skip)), reason: progress.state };
  }

  #open(dealt) {
    const grid = new Grid(dealt, this.#parts);
    if (grid.finished) return this.#wait("loading"); // by another tab, while we were asking
    this.#failures = 0;
    this.grid = grid;
    this.emit("grid", grid);
    this.#refreshProgress();
  }

  #wait(reason) {
    const failed = ["offline", "signed-out", "loading"].includes(reason);
    this.#failures = failed ? this.#failures + 1 : 0;
    const delay = failed ? backoff(this.#failures) : (POLL_MS[reason] ?? SLOW_POLL_MS);
    // A hidden tab would hold on to a grid that nobody is looking at.
    this.#dealTimer = setTimeout(() => (document.hidden ? this.#wait(reason) : this.#deal()), delay);
    this.emit("waiting", reason);
  }

  #refreshProgressSoon() {
    this.#progressTimer ??= setTimeout(() => {
      this.#progressTimer = null;
      this.#refreshProgress();
    }, PROGRESS_DELAY_MS);
  }

  async #refreshProgress() {
    // On failure the last figure stays; the save state tells of an outage.
    const progress = await this.#parts.api.progress().catch(() => null);
    if (progress) this.emit("progress", progress);
  }
}
