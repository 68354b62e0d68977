// Saves that the server has not acknowledged: {grid, revision, grades, remarks, seconds, done}.
// Each has a storage key of its own and never changes, so tabs cannot overwrite one another,
// and any tab may deliver any save, any number of times.
//
// Emits "change", "delivered", "elsewhere" (another tab made a save) and "overtaken" (another device did).

import { backoff, whenWorthRetrying } from "./backoff.js";
import { Emitter } from "./emitter.js";

const FOLDER = "unsent/";
const OTHER_TAB_GRACE_MS = 2000;
const TYPING_PAUSE_MS = 800;

// `done` goes last: it returns whatever has no grade yet to the pool.
const sendingOrder = ([, a], [, b]) => a.done - b.done || a.revision - b.revision;

export class Outbox extends Emitter {
  trouble = null; // "offline" or "signed-out"
  #api;
  #store;
  #unsent = new Map();
  #refused = new Set(); // keys of saves that the server turned down for good, as far as we can tell
  #delivered = [];
  #dealtGrids = new Set();
  #drafts = new Map();
  #lastRevision = 0;
  #failures = 0;
  #timer;
  #sending = null;

  constructor(api, store) {
    super();
    this.#api = api;
    this.#store = store;
    for (const key of store.keys(FOLDER)) this.#hold(key, store.read(key));
    store.on("elsewhere", ({ key, value }) => key.startsWith(FOLDER) && this.#followOtherTab(key, value));
    whenWorthRetrying(() => this.flush());
  }

  get waiting() {
    return this.#unsent.size - this.#refused.size;
  }

  get refused() {
    return this.#refused.size;
  }

  get empty() {
    return !this.#unsent.size;
  }

  get finishedGrids() {
    return [...this.#unsent.values()].filter((save) => save.done).map((save) => save.grid);
  }

  // By the clock, so that of two tabs or devices the later change wins.
  nextRevision() {
    this.#lastRevision = Math.max(Date.now(), this.#lastRevision + 1);
    return this.#lastRevision;
  }

  // Takes note of a grid from the server, and returns the saves that its copy may lack.
  catchUp({ id, revision }) {
    this.#dealtGrids.add(id);
    this.#observe(revision);
    const newer = this.#delivered.filter((save) => save.revision > revision);
    return [...newer, ...this.#unsent.values()].filter((save) => save.grid === id);
  }

  hasFinished(id) {
    return [...this.#delivered, ...this.#unsent.values()].some((save) => save.done && save.grid === id);
  }

  add(...saves) {
    for (const save of saves) this.#keep(save);
    this.emit("change");
    this.flush();
  }

  // For typing: kept at once, sent after a pause, and in place of the last draft on the same subject.
  addDraft(subject, save) {
    const outdated = this.#drafts.get(subject);
    this.#drafts.set(subject, this.#keep(save));
    if (outdated) this.#drop(outdated);
    this.emit("change");
    this.#flushIn(TYPING_PAUSE_MS);
  }

  // Resolves once everything is delivered or an attempt has failed.
  flush() {
    this.#sending ??= this.#sendAll().finally(() => {
      this.#sending = null;
      if (this.waiting) this.#flushIn(backoff(this.#failures));
    });
    return this.#sending;
  }

  discardRefused() {
    for (const key of this.#refused) this.#drop(key);
    this.emit("change");
    this.emit("delivered");
  }

  #keep(save) {
    const key = `${FOLDER}${save.grid}/${save.revision}-${Math.random().toString(36).slice(2)}`;
    this.#store.write(key, save);
    this.#hold(key, save);
    return key;
  }

  #drop(key) {
    this.#store.remove(key);
    this.#unsent.delete(key);
    this.#refused.delete(key);
  }

  async #sendAll() {
    while (this.waiting) {
      const [[key, save]] = [...this.#unsent].filter(([key]) => !this.#refused.has(key)).sort(sendingOrder);
      let reply;
      try {
        reply = await this.#api.save(save);
      } catch (error) {
        if (this.#fail(key, save, error)) continue;
        return;
      }
      const overtaken = reply.stale.length > 0 && reply.revision > this.#lastRevision;
      this.#observe(reply.revision);
      this.#store.remove(key);
      this.#release(key);
      if (overtaken) this.emit("overtaken", save.grid);
    }
  }

  // Returns whether the other saves are still worth trying.
  #fail(key, save, error) {
    // A leftover from a study that has since been deleted must not block today's work.
    const unknownGrid = error.status === 404 && !this.#dealtGrids.has(save.grid);
    const refused = unknownGrid || [400, 422].includes(error.status);
    if (!this.#unsent.has(key)) return true;
    if (refused) this.#refused.add(key);
    else this.#failures += 1;
    this.trouble = refused ? null : error.signedOut ? "signed-out" : "offline";
    this.emit("change");
    return refused;
  }

  #followOtherTab(key, save) {
    if (!save) return this.#release(key);
    this.#hold(key, save);
    this.emit("elsewhere", save);
    this.emit("change");
    this.#flushIn(OTHER_TAB_GRACE_MS); // that tab may close before it has sent it
  }

  #hold(key, save) {
    if (!save?.grades) return;
    this.#unsent.set(key, save);
    this.#observe(save.revision);
  }

  #release(key) {
    if (!this.#unsent.has(key)) return;
    this.#delivered.push(this.#unsent.get(key));
    this.#unsent.delete(key);
    this.#refused.delete(key);
    this.trouble = null;
    this.#failures = 0;
    this.emit("change");
    this.emit("delivered");
  }

  #observe(revision) {
    this.#lastRevision = Math.max(this.#lastRevision, revision);
  }

  #flushIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), delay);
  }
}
