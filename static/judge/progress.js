// Keeps the server's word on progress fresh. Emits "progress".

import { Emitter } from "./emitter.js";

const AFTER_SAVE_MS = 500;
const POLL_MS = 15000; // it also brings other judges' flags

export class Progress extends Emitter {
  #api;
  #timer = null;
  #askedAt = Date.now();
  #requests = 0;

  constructor({ api, outbox, activity }) {
    super();
    this.#api = api;
    outbox.on("delivered", () => this.refreshSoon());
    activity.on("beat", () => Date.now() - this.#askedAt > POLL_MS && this.refreshSoon(0));
  }

  async fetch() {
    const request = ++this.#requests;
    this.#askedAt = Date.now();
    const progress = await this.#api.progress();
    if (request === this.#requests) this.emit("progress", progress);
    return progress;
  }

  refreshSoon(delay = AFTER_SAVE_MS) {
    this.#timer ??= setTimeout(() => {
      this.#timer = null;
      // On failure the last figure stays; the save state tells of an outage.
      this.fetch().catch(() => null);
    }, delay);
  }
}
