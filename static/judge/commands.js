// Everything a judge can do to a grid, by name. Keys and buttons are two ways to call these.

import { announce } from "./dom.js";
import { CANNOT } from "./scale.js";

export function gridCommands(grid, { board, viewer, finishing }) {
  const { scale, history, items } = grid;
  const rowLength = () => (viewer.isOpen ? 1 : board.columns);
  const cursorShows = () => viewer.isOpen || board.ensureCursorInView();
  const move = (steps) => cursorShows() && board.moveBy(steps);

  function mark(answer) {
    const item = board.cursor;
    if (!cursorShows()) return false;
    if (!grid.accepts(item, answer)) {
      announce("This picture has not loaded, so it cannot be graded.");
      return false;
    }
    grid.mark([item], answer);
    announce(`Picture ${item.position + 1}: ${answer === null ? "unmarked" : scale.describe(answer).name}`);
    return true;
  }

  function answer(value) {
    if (mark(value) && viewer.isOpen) board.moveBy(1);
  }

  function reveal(step, verb) {
    if (step?.items.length) board.moveTo(step.items[0]);
    announce(step ? verb : "No more changes");
  }

  function chooseDefault(grade) {
    grid.chooseDefault(grade);
    announce(`Unmarked pictures now count as ${scale.describe(grade).name}. Your marks stay as they are.`);
  }

  return {
    left: () => move(-1),
    right: () => move(1),
    up: () => board.cursor.position >= rowLength() && move(-rowLength()),
    down: () => move(rowLength()),
    first: () => board.moveTo(items[0]),
    last: () => board.moveTo(items.at(-1)),
    answer,
    digit: (digit) => scale.gradeForDigit(digit) !== undefined && answer(scale.gradeForDigit(digit)),
    cannot: () => answer(CANNOT),
    clear: () => mark(null),
    toggle: () => mark(grid.toggled(board.cursor)),
    // A picture that did not load opens in the viewer, which offers "cannot judge" to a finger too.
    click: (item) =>
      grid.accepts(item, grid.toggled(item))
        ? grid.mark([item], grid.toggled(item))
        : item.picture === "failed" && viewer.show(grid, item),
    enlarge: (item) => viewer.show(grid, item),
    zoom: () => (viewer.isOpen ? viewer.close() : cursorShows() && viewer.show(grid, board.cursor)),
    undo: () => reveal(history.undo(), "Undone"),
    redo: () => reveal(history.redo(), "Redone"),
    direction: () => viewer.isOpen || chooseDefault(scale.opposite(grid.defaultGrade)),
    default: chooseDefault,
    "click-grade": (grade) => grid.chooseClickGrade(grade),
    finish: () => (viewer.isOpen ? viewer.close() : finishing.request()),
    "finish-anyway": () => finishing.finish(),
    "retry-pictures": () => board.retryPictures(),
    "give-up": () => finishing.giveUpOnBroken(),
  };
}
