// One member's corner of localStorage. It never throws; it emits "elsewhere" for other tabs' writes.

import { Emitter } from "./emitter.js";

function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

export class Store extends Emitter {
  working = true;
  #prefix;

  constructor({ study, member }) {
    super();
    this.#prefix = `evalsite/${study}/${member}/`;
    addEventListener("storage", ({ key, newValue }) => {
      if (!key?.startsWith(this.#prefix)) return;
      this.emit("elsewhere", { key: key.slice(this.#prefix.length), value: parse(newValue) });
    });
    this.write("probe", true);
    this.remove("probe");
  }

  read(key) {
    return this.#attempt(() => parse(localStorage.getItem(this.#prefix + key))) ?? null;
  }

  write(key, value) {
    this.#attempt(() => localStorage.setItem(this.#prefix + key, JSON.stringify(value)));
  }

  remove(key) {
    this.#attempt(() => localStorage.removeItem(this.#prefix + key));
  }

  keys(folder) {
    return (this.#attempt(() => Object.keys(localStorage)) ?? [])
      .filter((key) => key.startsWith(this.#prefix + folder))
      .map((key) => key.slice(this.#prefix.length));
  }

  #attempt(action) {
    try {
      return action();
    } catch {
      this.working = false;
      this.emit("broken");
    }
  }
}
