// One picture, snippet or page of a grid: the judge's answer and remark, and how far it has been shown.

import { CANNOT } from "./scale.js";

export class Item {
  picture = "loading"; // then "loaded" or "failed"; a page that is not on show is "unopened"
  enlarged = false;
  seen = false;
  unveiled = false;
  unflagged = false; // this judge took their flag back, which may have been the only one

  constructor({ id, kind, thumbnail, image, title, address, text, copy }, position) {
    Object.assign(this, { id, kind, thumbnail, image, title, address, text, copy, position });
    this.noun = kind === "image" ? "picture" : kind;
    this.name = `${this.noun[0].toUpperCase()}${this.noun.slice(1)} ${position + 1}`;
  }

  update({ grade, reasons, note, flagged, disturbing, locked, votes }, gridLocked) {
    this.mark = grade;
    this.remark = { reasons, note, flagged };
    this.disturbing = disturbing;
    this.locked = locked || gridLocked;
    this.votes = votes ?? [];
    this.revision = this.remarkRevision = 0; // of the last changes that this page knows of
  }

  // The server's rule: the highest revision wins. Returns whether the save names this item.
  absorb({ revision, grades, remarks = {} }) {
    const { id } = this;
    if (id in grades && revision > this.revision) Object.assign(this, { mark: grades[id], revision });
    if (id in remarks && revision > this.remarkRevision) Object.assign(this, { remark: remarks[id], remarkRevision: revision });
    return id in grades || id in remarks;
  }

  get flagged() {
    return this.disturbing || this.remark.flagged;
  }

  get veiled() {
    return this.flagged && !this.unveiled;
  }

  get takesDefault() {
    return this.seen && this.picture !== "failed" && !this.veiled && !this.locked;
  }

  // Why this answer cannot be given, if it cannot.
  objection(answer) {
    if (this.locked) return `This ${this.noun} can no longer be changed here.`;
    if (answer === null || answer === CANNOT) return null;
    if (this.veiled) return `Show this ${this.noun} before you grade it, or choose “cannot judge”.`;
    return this.picture === "loaded" || this.enlarged ? null : `This ${this.noun} has not loaded, so it cannot be graded.`;
  }

  accepts(answer) {
    return !this.objection(answer);
  }
}
