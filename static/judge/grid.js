// One grid's marks, and what finishing it would record. Knows nothing of the page.
// Emits "change" with the items that look different now.

import { Emitter } from "./emitter.js";
import { History } from "./history.js";
import { Item } from "./item.js";
import { Scale } from "./scale.js";

const KEPT = ["seen", "default", "seconds"];

const lastDefaults = new Map(); // for when storage fails

export class Grid extends Emitter {
  history = new History();
  finished = false;
  revisited = false;
  oneAtATime = false;
  seconds = 0;
  #outbox;
  #store;
  #dealtRevision;
  #defaultRevision = -1;
  #coveredByDefault = new Set(); // the items that Finish gave the default, or would have if unmarked

  constructor(dealt, { outbox, store }) {
    super();
    this.id = dealt.id;
    this.purpose = dealt.purpose;
    this.asks = dealt.asks;
    this.question = dealt.question;
    this.items = dealt.items.map((item, position) => new Item(item, position));
    const nouns = new Set(this.items.map(({ noun }) => noun));
    this.noun = nouns.size > 1 ? "result" : this.items[0].noun;
    this.hasText = this.noun !== "picture"; // which nobody takes in at a glance, so it gets no default
    this.#outbox = outbox;
    this.#store = store;
  }

  // Starts again from the server's copy, and adds the saves that it may lack.
  update(dealt) {
    const { query, description, references, locked } = dealt;
    Object.assign(this, { query, description, references, locked, scale: Scale.of(dealt.scale) });
    this.#dealtRevision = dealt.revision;
    this.#absorbDefault(dealt);
    this.seconds = Math.max(this.seconds, dealt.seconds);
    for (const item of this.items) item.update(dealt.items[item.position], locked);
    for (const save of this.#outbox.catchUp(dealt)) this.absorb(save);
    if (dealt.finished || this.#outbox.hasFinished(this.id)) this.#close();
    this.emit("change", this.items);
  }

  // When it is shown. A grid that was fetched ahead takes the default that the judge uses by then.
  begin() {
    const key = this.#lastDefaultKey;
    const choices = [this.defaultGrade, this.#recall("default"), lastDefaults.get(key), this.#store.read(key), this.scale.highest];
    this.#useDefault(this.forResearchers ? this.scale.lowest : choices.find((grade) => this.scale.has(grade)));
    this.#remember("default", this.defaultGrade);
    this.#mergeSeen(this.#recall("seen"));
    this.seconds = Math.max(this.seconds, this.#recall("seconds"));
  }

  get forResearchers() {
    return ["adjudication", "gold"].includes(this.purpose);
  }

  get usesDefault() {
    return !(this.finished || this.revisited || this.oneAtATime || this.forResearchers || this.hasText);
  }

  // The answer that finishing now would leave this item with, or null.
  outcome(item) {
    return item.mark ?? (this.usesDefault && item.takesDefault ? this.defaultGrade : null);
  }

  get leftOut() {
    return this.items.filter((item) => !item.locked && this.outcome(item) === null);
  }

  get leftOutByCause() {
    const causes = { unseen: [], broken: [], veiled: [] };
    for (const item of this.leftOut) causes[item.picture === "failed" ? "broken" : item.veiled ? "veiled" : "unseen"].push(item);
    return causes;
  }

  // What a click does. It unmarks only where the default then stands in.
  toggled({ mark }) {
    if (!this.usesDefault) return this.scale.binary && this.scale.has(mark) ? this.scale.opposite(mark) : this.clickGrade;
    // A mark that agrees with the default is no exception yet, so it becomes one.
    return mark === null || (mark === this.defaultGrade && mark !== this.clickGrade) ? this.clickGrade : null;
  }

  mark(items, answer) {
    const changing = items.filter((item) => item.mark !== answer && item.accepts(answer));
    if (!changing.length) return;
    const before = new Map(changing.map((item) => [item, item.mark]));
    const whileOpen = !this.finished;
    // Undone or redone after Finish, a step leaves what Finish would have recorded.
    const orDefault = (item, mark) => (mark === null && whileOpen && this.#coveredByDefault.has(item) ? this.defaultGrade : mark);
    this.history.perform({
      items: changing,
      apply: () => this.#grade(changing, (item) => orDefault(item, answer)),
      revert: () => this.#grade(changing, (item) => orDefault(item, before.get(item))),
    });
  }

  flag(item) {
    const { flagged } = item.remark;
    const set = (flagged) => () => {
      Object.assign(item, { unveiled: false, unflagged: !flagged });
      this.remark(item, { flagged });
    };
    if (!item.locked) this.history.perform({ items: [item], apply: set(!flagged), revert: set(flagged) });
  }

  remark(item, changes) {
    if (item.locked) return;
    const save = this.#newSave({ remarks: { [item.id]: { ...item.remark, ...changes } } });
    if ("note" in changes) this.#outbox.addDraft(`${this.id}/${item.id}`, save);
    else this.#outbox.add(save);
    this.absorb(save);
  }

  chooseDefault(grade) {
    const before = this.defaultGrade;
    if (grade === before) return;
    const keep = (grade) => () => this.#keepDefault(grade);
    this.history.perform({ items: [], choosesDefault: true, apply: keep(grade), revert: keep(before) });
  }

  chooseClickGrade(grade) {
    this.clickGrade = grade;
    this.emit("change", []);
  }

  // For what is not saved: how a picture is shown.
  note(items, state) {
    for (const item of items) Object.assign(item, state);
    this.emit("change", items);
  }

  noteSeen(items) {
    this.note(items, { seen: true });
    const positions = this.items.filter(({ seen }) => seen).map(({ position }) => position);
    this.#remember("seen", [...new Set(positions.concat(this.#recall("seen") ?? []))]);
  }

  rememberTime() {
    this.#remember("seconds", this.seconds);
  }

  // Any save takes the full lease.
  hold() {
    this.#outbox.add(this.#newSave({ revision: 0 }));
  }

  finish() {
    // A default gets the lowest revision that beats what this page knows of its item. So it can
    // never replace a mark that was made meanwhile in another tab or on another device.
    const byRevision = new Map([[this.#dealtRevision + 1, {}]]);
    for (const item of this.items) {
      if (item.mark !== null || this.outcome(item) === null) continue;
      const revision = Math.max(item.revision, this.#dealtRevision) + 1;
      if (!byRevision.has(revision)) byRevision.set(revision, {});
      byRevision.get(revision)[item.id] = this.defaultGrade;
      Object.assign(item, { mark: this.defaultGrade, revision });
    }
    const saves = [...byRevision].map(([revision, grades]) => this.#newSave({ revision, grades }));
    saves.at(-1).done = true;
    this.#close();
    this.#outbox.add(...saves);
    for (const name of KEPT) this.#store.remove(`${name}/${this.id}`);
  }

  absorb(save) {
    const changed = this.items.filter((item) => item.absorb(save));
    const redefaulted = this.#absorbDefault(save);
    if (save.done) this.#close();
    this.seconds = Math.max(this.seconds, save.seconds ?? 0);
    this.emit("change", redefaulted ? this.items : changed);
  }

  followOtherTab(name, value) {
    if (name === "seen") this.emit("change", this.#mergeSeen(value));
  }

  // Whichever tab or device finished it.
  #close() {
    if (this.usesDefault) this.#coveredByDefault = new Set(this.items.filter((item) => item.takesDefault));
    this.finished = true;
  }

  // The highest revision wins, as on the server, until Finish has used it. Returns whether it changed.
  #absorbDefault({ unmarked, revision }) {
    if (this.finished || !this.scale.has(unmarked) || revision < this.#defaultRevision) return false;
    this.#defaultRevision = revision;
    return this.#useDefault(unmarked);
  }

  #grade(items, answerFor) {
    const open = items.filter((item) => !item.locked);
    if (!open.length) return;
    const grades = Object.fromEntries(open.map((item) => [item.id, answerFor(item)]));
    this.#save({ grades });
  }

  #save(changes) {
    const save = this.#newSave(changes);
    this.#outbox.add(save);
    this.absorb(save);
  }

  #newSave({ revision = this.#outbox.nextRevision(), ...changes }) {
    const unmarked = this.finished || this.forResearchers || this.hasText ? undefined : this.defaultGrade;
    return { grid: this.id, revision, grades: {}, unmarked, ...changes, seconds: Math.round(this.seconds), done: false };
  }

  #useDefault(grade) {
    if (grade === this.defaultGrade) return false;
    this.defaultGrade = grade;
    this.clickGrade = this.scale.opposite(grade);
    return true;
  }

  #keepDefault(grade) {
    lastDefaults.set(this.#lastDefaultKey, grade);
    this.#store.write(this.#lastDefaultKey, grade);
    this.#save({ unmarked: grade });
  }

  // On another scale the same number means something else.
  get #lastDefaultKey() {
    return `last-default/${this.scale.grades.map(({ value }) => value)}`;
  }

  #recall(name) {
    return this.#store.read(`${name}/${this.id}`);
  }

  #remember(name, value) {
    if (!this.finished) this.#store.write(`${name}/${this.id}`, value);
  }

  #mergeSeen(positions) {
    const fresh = this.items.filter((item) => !item.seen && positions?.includes?.(item.position));
    for (const item of fresh) item.seen = true;
    return fresh;
  }
}
