// Gets the judge their next grid, or what stands in its place: feedback on practice, or a reason to wait.
// Emits "change", and "finished" with a grid.

import { backoff, whenWorthRetrying } from "./backoff.js";
import { Emitter } from "./emitter.js";

const POLL_MS = { fetching: 2000, open: 5000, empty: 5000 };
const SLOW_POLL_MS = 20000; // even a finished study can be reopened
const FEEDBACK_DUE = "feedback-due";
const STOPPED = ["finished", "paused", "unqualified", "complete"];

export class Dealer extends Emitter {
  state = { reason: "loading" }; // or {grid}, or {feedback}
  #parts;
  #asking = false;
  #failures = 0;
  #timer;
  #practised;
  #exit = null;
  #unconfirmed = null; // a grid that was fetched ahead, until the server next says that judging goes on

  constructor(parts) {
    super();
    this.#parts = parts;
    const { outbox, prefetch, progress, shelf, store, setup } = parts;
    this.#practised = setup.purpose === "judging" && store.read(FEEDBACK_DUE);
    // In another tab, or on another device.
    shelf.on("change", ({ grid }) => grid === this.grid && grid.finished && this.#moveOn());
    shelf.on("rescaled", () => {
      prefetch.drop();
      if (this.grid) this.#dealAgain();
    });
    progress.on("progress", ({ state, questions }) => {
      shelf.noteQuestions(questions);
      if (STOPPED.includes(state)) this.#stop();
      this.#unconfirmed = null;
    });
    outbox.on("delivered", () => this.deal());
    outbox.on("change", () => this.state.final && !outbox.empty && this.#set({ reason: "loading" }));
    whenWorthRetrying(() => this.deal());
  }

  get grid() {
    return this.state.grid ?? null;
  }

  finish() {
    this.grid.finish();
    this.#moveOn();
  }

  leaveFeedback() {
    this.#forgetPractice();
    this.#dealAgain();
  }

  async deal() {
    if (!this.state.reason || this.#asking) return;
    clearTimeout(this.#timer);
    this.#asking = true;
    let state;
    try {
      state = await this.#ask();
    } catch (error) {
      state = { reason: error.signedOut ? "signed-out" : "offline" };
    }
    this.#asking = false;
    // While we were asking, another tab may have finished it, or the scale may have changed.
    if (state.grid && (state.grid.finished || this.#parts.shelf.isOutdated(state.grid))) state = { reason: "loading" };
    if (state.reason) this.#tryAgainAfter(state.reason);
    else this.#failures = 0;
    this.#set(state);
    if (state.grid) this.#parts.progress.refreshSoon(0);
  }

  #dealAgain() {
    this.#set({ reason: "loading" });
    this.deal();
  }

  // A grid that the judge has begun stays, so that their work on it is not lost.
  #stop() {
    this.#parts.prefetch.drop();
    if (this.grid && this.grid === this.#unconfirmed && !this.grid.history.canUndo) this.#dealAgain();
  }

  #moveOn() {
    const { prefetch, setup, store } = this.#parts;
    const { grid } = this;
    if (grid.purpose === "practice") store.write(FEEDBACK_DUE, (this.#practised = grid.id));
    if (setup.query) this.#exit = setup.back;
    this.emit("finished", grid);
    const next = (this.#unconfirmed = prefetch.take());
    next?.hold();
    this.#set(next ? { grid: next } : { reason: "loading" });
    this.deal();
  }

  async #ask() {
    const { api, outbox, shelf } = this.#parts;
    // What is left depends on what was just answered, so that goes first.
    await outbox.flush();
    if (outbox.trouble === "signed-out") return { reason: "signed-out" };
    const unsent = () => !outbox.empty && { reason: outbox.waiting ? (outbox.trouble ?? "loading") : "refused" };
    if (this.#exit) return unsent() || this.#leave();
    if (this.#practised) return unsent() || this.#score();
    const skip = outbox.finishedGrids;
    const behind = unsent();
    let dealt = await api.nextGrid(skip);
    if (!dealt && behind) return behind;
    const progress = !dealt && (await this.#parts.progress.fetch());
    // Work may have arrived between the two requests; only a second refusal means that others hold it.
    if (progress.state === "open") dealt = await api.nextGrid(skip);
    if (dealt) return { grid: shelf.take(dealt) };
    const idle = progress.state === "done" && !progress.answered && this.#parts.setup.purpose === "judging";
    return unsent() || { reason: idle ? "nothing" : progress.state, completion: progress.completion, final: true };
  }

  #leave() {
    location.assign(this.#exit);
    return { leaving: true };
  }

  async #score() {
    const { api, shelf } = this.#parts;
    try {
      const score = await api.feedback(this.#practised);
      return { feedback: { ...score, grid: await shelf.fetch(this.#practised) } };
    } catch (error) {
      if (![400, 404, 422].includes(error.status)) throw error;
      await this.#parts.progress.fetch(); // a 404 may only mean that someone else has signed in
      this.#forgetPractice();
      return { reason: "loading" };
    }
  }

  #forgetPractice() {
    this.#practised = null;
    this.#parts.store.remove(FEEDBACK_DUE);
  }

  #tryAgainAfter(reason) {
    const failed = ["offline", "signed-out", "loading"].includes(reason);
    this.#failures = failed ? this.#failures + 1 : 0;
    const delay = failed ? backoff(this.#failures) : (POLL_MS[reason] ?? SLOW_POLL_MS);
    // A hidden tab would hold on to a grid that nobody is looking at.
    this.#timer = setTimeout(() => (document.hidden ? this.#tryAgainAfter(reason) : this.deal()), delay);
  }

  #set(state) {
    this.state = state;
    this.emit("change");
  }
}
