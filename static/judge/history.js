// Undo and redo. A step is {apply, revert, items}, and `choosesDefault` if it does.

export class History {
  #done = [];
  #undone = [];

  get canUndo() {
    return this.#done.length > 0;
  }

  get canRedo() {
    return this.#undone.length > 0;
  }

  peek(way) {
    return (way === "undo" ? this.#done : this.#undone).at(-1);
  }

  perform(step) {
    this.#done.push(step);
    this.#undone = [];
    step.apply();
  }

  undo() {
    const step = this.#done.pop();
    if (step) this.#undone.push(step);
    step?.revert();
    return step;
  }

  redo() {
    const step = this.#undone.pop();
    if (step) this.#done.push(step);
    step?.apply();
    return step;
  }
}
