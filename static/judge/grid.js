// One grid's marks, and what finishing it would record. Knows nothing of the page. Emits "change".

import { Emitter } from "./emitter.js";
import { History } from "./history.js";
import { CANNOT } from "./scale.js";

const LAST_DEFAULT = "default";

export class Grid extends Emitter {
  history = new History();
  finished = false;
  #outbox;
  #store;
  #seenKey;
  #defaultKey;
  #dealtRevision;

  constructor(dealt, { scale, outbox, store }) {
    super();
    this.id = dealt.id;
    this.query = dealt.query;
    this.description = dealt.description;
    this.scale = scale;
    this.items = dealt.items.map(({ id, thumbnail, image, grade }, position) => ({
      id,
      position,
      thumbnail,
      image,
      mark: grade,
      revision: 0, // of the last change that this page knows of
      picture: "loading", // then "loaded" or "failed"
      enlarged: false,
      seen: false,
    }));
    this.#outbox = outbox;
    this.#store = store;
    this.#seenKey = `seen/${this.id}`;
    this.#defaultKey = `default/${this.id}`;
    this.#dealtRevision = dealt.revision;

    const choices = [store.read(this.#defaultKey), store.read(LAST_DEFAULT), scale.highest];
    this.#useDefault(choices.find((grade) => scale.has(grade)));
    store.write(this.#defaultKey, this.defaultGrade);
    this.#mergeSeen(store.read(this.#seenKey));
    for (const save of outbox.catchUp(dealt)) this.absorb(save);
  }

  // The answer that finishing now would leave this item with, or null.
  outcome(item) {
    return item.mark ?? (item.seen && item.picture !== "failed" ? this.defaultGrade : null);
  }

  get leftOut() {
    return this.items.filter((item) => this.outcome(item) === null);
  }

  accepts(item, answer) {
    return answer === null || answer === CANNOT || item.picture === "loaded" || item.enlarged;
  }

  // What a click does. A mark that agrees with the default is no exception yet, so it becomes one.
  toggled(item) {
    const agrees = item.mark === this.defaultGrade && item.mark !== this.clickGrade;
    return item.mark === null || agrees ? this.clickGrade : null;
  }

  mark(items, answer) {
    const changing = items.filter((item) => item.mark !== answer && this.accepts(item, answer));
    if (!changing.length) return;
    const before = Object.fromEntries(changing.map((item) => [item.id, item.mark]));
    const after = Object.fromEntries(changing.map((item) => [item.id, answer]));
    this.history.perform({ items: changing, apply: () => this.#save(after), revert: () => this.#save(before) });
  }

  chooseDefault(grade) {
    const before = this.defaultGrade;
    if (grade === before) return;
    this.history.perform({ items: [], apply: () => this.#keepDefault(grade), revert: () => this.#keepDefault(before) });
  }

  chooseClickGrade(grade) {
    this.clickGrade = grade;
    this.emit("change");
  }

  notePicture(item, state) {
    item.picture = state;
    this.emit("change");
  }

  noteSeen(item) {
    if (item.seen || this.finished) return;
    item.seen = true;
    this.#mergeSeen(this.#store.read(this.#seenKey));
    const positions = this.items.filter(({ seen }) => seen).map(({ position }) => position);
    this.#store.write(this.#seenKey, positions);
    this.emit("change");
  }

  finish() {
    // A default gets the lowest revision that beats what this page knows of its item. So it can
    // never replace a mark that was made meanwhile in another tab or on another device.
    const byRevision = new Map([[this.#dealtRevision + 1, {}]]);
    for (const item of this.items) {
      if (item.mark !== null || this.outcome(item) === null) continue;
      const revision = Math.max(item.revision, this.#dealtRevision) + 1;
      byRevision.set(revision, { ...byRevision.get(revision), [item.id]: this.defaultGrade });
    }
    const saves = [...byRevision].map(([revision, grades]) => ({ grid: this.id, revision, grades, done: false }));
    saves.at(-1).done = true;
    this.finished = true;
    this.#outbox.add(...saves);
    this.#store.remove(this.#seenKey);
    this.#store.remove(this.#defaultKey);
  }

  // The server's rule: per item the highest revision wins.
  absorb({ revision, grades, done }) {
    for (const item of this.items) {
      if (item.id in grades && revision > item.revision) Object.assign(item, { mark: grades[item.id], revision });
    }
    this.finished ||= done;
    this.emit("change");
  }

  followOtherTab({ key, value }) {
    if (key === this.#seenKey) this.#mergeSeen(value);
    else if (key === this.#defaultKey && this.scale.has(value)) this.#useDefault(value);
    else return;
    this.emit("change");
  }

  #save(grades) {
    const save = { grid: this.id, revision: this.#outbox.nextRevision(), grades, done: false };
    this.#outbox.add(save);
    this.absorb(save);
  }

  #useDefault(grade) {
    this.defaultGrade = grade;
    this.clickGrade = this.scale.opposite(grade);
  }

  #keepDefault(grade) {
    this.#useDefault(grade);
    this.#store.write(this.#defaultKey, grade);
    this.#store.write(LAST_DEFAULT, grade);
    this.emit("change");
  }

  #mergeSeen(positions) {
    const seen = new Set(Array.isArray(positions) ? positions : []);
    for (const item of this.items) item.seen ||= seen.has(item.position);
  }
}
