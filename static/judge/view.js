// The judge's remembered choice of tile size, and of judging one at a time. Emits "size" and "mode".

import { byId } from "./dom.js";
import { Emitter } from "./emitter.js";

const KEY = "view";

export class View extends Emitter {
  #size = byId("tile-size");
  #single = byId("single");
  #store;

  constructor(store) {
    super();
    this.#store = store;
    const { size = this.#size.defaultValue, single = false } = store.read(KEY) ?? {};
    this.#size.value = size;
    this.#single.checked = single;
    this.#size.addEventListener("input", () => this.#apply("size"));
    this.#single.addEventListener("change", () => {
      byId("view").close();
      this.#apply("mode");
    });
    this.#apply("size");
  }

  get oneAtATime() {
    return this.#single.checked;
  }

  resize(steps) {
    this.#size.stepUp(steps);
    this.#apply("size");
  }

  switchMode() {
    this.#single.checked = !this.#single.checked;
    this.#apply("mode");
  }

  #apply(change) {
    byId("tiles").dataset.size = this.#size.value;
    this.#store.write(KEY, { size: this.#size.value, single: this.oneAtATime });
    this.emit(change);
  }
}
