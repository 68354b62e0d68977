// The bar under the tiles: what unmarked tiles count as, and what Finish will record.
// Emits "default" and "click-grade" with a grade.

import { byId, fromTemplate, setText } from "./dom.js";
import { Emitter } from "./emitter.js";
import { CANNOT } from "./scale.js";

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
    drawTally(grid);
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

// Each count comes with its name and its shape; the style sheet shows whichever there is room for.
function drawTally(grid) {
  const outcomes = grid.items.map((item) => grid.outcome(item));
  const parts = [];
  for (const { value, name, shape } of [...grid.scale.grades.toReversed(), grid.scale.describe(CANNOT)]) {
    const number = outcomes.filter((outcome) => outcome === value).length;
    if (!number) continue;
    const part = fromTemplate("tally-template");
    part.dataset.shape = shape;
    part.querySelector("b").textContent = number;
    part.querySelector("span").textContent = ` ${name.toLowerCase()}`;
    parts.push(parts.length ? ", " : "", part);
  }
  const leftOut = grid.leftOut.length;
  byId("tally").replaceChildren(
    "Finish records ",
    ...(parts.length ? parts : ["nothing yet"]),
    leftOut ? ` · ${leftOut}\u00a0not\u00a0seen` : "",
  );
}
