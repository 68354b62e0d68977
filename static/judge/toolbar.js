// The bar under the tiles: what unmarked tiles count as, and what Finish will record.
// Emits "default" and "click-grade" with a grade.

import { byId, count, filled, setText } from "./dom.js";
import { Emitter } from "./emitter.js";

const LONGEST_TALLY = 5;

export class Toolbar extends Emitter {
  #scale;
  #radios = [];
  #lists = { default: byId("default-grade"), "click-grade": byId("click-grade") };

  constructor() {
    super();
    for (const [name, list] of Object.entries(this.#lists)) {
      list.addEventListener("change", () => this.emit(name, Number(list.value)));
    }
    byId("directions").addEventListener("change", ({ target }) => this.emit("default", Number(target.value)));
  }

  draw(grid, canGoBack) {
    const { scale, usesDefault, revisited } = grid;
    if (scale !== this.#scale) this.#build(scale);
    const clicks = !grid.locked && !grid.oneAtATime && !grid.hasText;
    byId("direction").hidden = !scale.binary || !usesDefault;
    byId("grade-lists").hidden = scale.binary || !clicks;
    this.#lists.default.parentElement.hidden = !usesDefault;
    byId("flip-hint").hidden = !scale.binary || !clicks || usesDefault;
    for (const radio of this.#radios) radio.checked = radio.value === String(grid.defaultGrade);
    const chosen = { default: grid.defaultGrade, "click-grade": grid.clickGrade };
    for (const [name, list] of Object.entries(this.#lists)) {
      if (list.value !== String(chosen[name])) list.value = chosen[name];
    }
    setText(byId("click-hint"), `Click those that are ${scale.label(grid.clickGrade)}`);
    const [first, second] = [grid.clickGrade, scale.opposite(grid.clickGrade)].map((grade) => scale.label(grade));
    setText(byId("flip-hint"), revisited ? "A click switches the grade" : `A click gives ${first}, another ${second}`);
    setText(byId("finish-text"), revisited ? "Return" : "Finish");
    drawTally(grid);
    byId("undo").disabled = !grid.history.canUndo && !canGoBack;
    byId("redo").disabled = !grid.history.canRedo;
  }

  #build(scale) {
    this.#scale = scale;
    const grades = scale.grades.toReversed();
    for (const list of Object.values(this.#lists)) {
      list.replaceChildren(...grades.map(({ value }) => new Option(scale.label(value), value)));
    }
    const labels = (scale.binary ? grades : []).map(({ value, tone }) => {
      const label = filled("direction-template", { span: scale.label(value) });
      label.dataset.tone = tone;
      label.querySelector("input").value = value;
      return label;
    });
    byId("directions").replaceChildren(...labels);
    this.#radios = labels.map((label) => label.querySelector("input"));
  }
}

// Each count comes with its name and its shape; the style sheet shows whichever there is room for.
function drawTally(grid) {
  const outcomes = grid.items.map((item) => grid.outcome(item)).filter((outcome) => outcome !== null);
  let parts = [];
  for (const { value, name, shape } of [...grid.scale.grades.toReversed(), grid.scale.answers.at(-1)]) {
    const number = outcomes.filter((outcome) => outcome === value).length;
    if (!number) continue;
    const part = filled("tally-template", { b: number, span: ` ${name.toLowerCase()}` });
    part.dataset.shape = shape;
    parts.push(part);
  }
  if (parts.length > LONGEST_TALLY) parts = [count(outcomes.length, "answer")];
  const { unseen, broken, veiled } = grid.leftOutByCause;
  const leftOut = grid.usesDefault ? { "not seen": unseen, "not loaded": broken, blurred: veiled } : { "not graded": grid.leftOut };
  byId("tally").replaceChildren(
    grid.revisited ? "You gave " : "Finish records ",
    ...(parts.length ? parts.flatMap((part) => [", ", part]).slice(1) : ["nothing yet"]),
    ...Object.entries(leftOut).map(([why, { length }]) => (length ? ` · ${`${length} ${why}`.replaceAll(" ", "\u00a0")}` : "")),
  );
}
