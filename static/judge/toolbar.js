// The bar under the tiles: what unmarked tiles count as, and what Finish will record.
// Emits "default" and "click-grade" with a grade.

import { byId, fromTemplate, setText } from "./dom.js";
import { Emitter } from "./emitter.js";

export class Toolbar extends Emitter {
  #radios = new Map();
  #lists;

  constructor(scale) {
    super();
    const binary = scale.grades.length === 2;
    byId("direction").hidden = !binary;
    byId("grade-lists").hidden = binary;
    this.#lists = { default: byId("default-grade"), "click-grade": byId("click-grade") };
    for (const { value, tone } of scale.grades.toReversed()) {
      if (binary) this.#addRadio(value, scale.label(value), tone);
      for (const list of Object.values(this.#lists)) list.add(new Option(scale.label(value), value));
    }
    for (const [name, list] of Object.entries(this.#lists)) {
      list.addEventListener("change", () => this.emit(name, Number(list.value)));
    }
  }

  draw(grid) {
    for (const [grade, radio] of this.#radios) radio.checked = grade === grid.defaultGrade;
    const chosen = { default: grid.defaultGrade, "click-grade": grid.clickGrade };
    for (const [name, list] of Object.entries(this.#lists)) {
      if (list.value !== String(chosen[name])) list.value = chosen[name];
    }
    setText(byId("click-hint"), `Click those that are ${grid.scale.label(grid.clickGrade)}`);
    setText(byId("tally"), tally(grid));
    byId("undo").disabled = !grid.history.canUndo;
    byId("redo").disabled = !grid.history.canRedo;
  }

  #addRadio(grade, text, tone) {
    const label = fromTemplate("direction-template");
    const radio = label.querySelector("input");
    label.dataset.tone = tone;
    label.querySelector("span").textContent = text;
    radio.value = grade;
    radio.addEventListener("change", () => this.emit("default", grade));
    this.#radios.set(grade, radio);
    byId("directions").append(label);
  }
}

function tally(grid) {
  const outcomes = grid.items.map((item) => grid.outcome(item));
  const parts = [...grid.scale.grades.toReversed(), grid.scale.answers.at(-1)]
    .map(({ value, name }) => [outcomes.filter((outcome) => outcome === value).length, name.toLowerCase()])
    .filter(([number]) => number)
    .map((part) => part.join(" "));
  const leftOut = grid.leftOut.length;
  return `Finish records ${parts.join(", ") || "nothing yet"}${leftOut ? ` · ${leftOut} not seen` : ""}`;
}
