// The sheet for one picture's reason tags, note and flag. Each change is saved as it is made.

import { byId, filled, setText } from "./dom.js";
import { digitOf } from "./keys.js";

export class Remarks {
  #sheet = byId("remarks");
  #note = byId("note");
  #tags;
  #grid;
  #item;

  constructor(tags) {
    this.#tags = tags;
    this.#note.addEventListener("input", () => this.#grid.remark(this.#item, { note: this.#note.value }));
    byId("flagged").addEventListener("change", () => this.#grid.flag(this.#item));
    byId("tags").addEventListener("change", () => {
      this.#grid.remark(this.#item, { reasons: this.#boxes.filter((box) => box.checked).map((box) => box.value) });
    });
    this.#sheet.addEventListener("keydown", (event) => this.#press(event));
  }

  open(grid, item, start) {
    this.#grid = grid;
    this.#item = item;
    const { reasons, note, flagged } = item.remark;
    // A tag that the study has dropped stays where it was given.
    const tags = [...new Set([...this.#tags, ...reasons])].map((tag, place) => {
      const label = filled("tag-template", { span: tag, kbd: "123456789"[place] ?? "" });
      Object.assign(label.querySelector("input"), { value: tag, checked: reasons.includes(tag) });
      return label;
    });
    byId("tags").replaceChildren(...tags);
    byId("tags").parentElement.hidden = !tags.length;
    setText(byId("remarks-title"), item.name);
    byId("remark-fields").disabled = item.locked;
    byId("flagged").checked = flagged;
    this.#note.value = note;
    this.#sheet.showModal();
    ((start === "reasons" && this.#boxes[0]) || this.#note).focus();
  }

  get #boxes() {
    return [...byId("tags").querySelectorAll("input")];
  }

  #press(event) {
    const { key, target } = event;
    if (event.isComposing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    const box = target !== this.#note && this.#boxes[digitOf(event) - 1];
    if (box) box.click();
    else if (key === "Enter" && !event.shiftKey) this.#sheet.close();
    else return;
    // Once the sheet has closed, the same press would reach the tile behind it.
    event.preventDefault();
    event.stopPropagation();
  }
}
