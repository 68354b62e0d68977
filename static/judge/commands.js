// Everything a judge can do to a grid, by name. Keys, buttons and the pointer are ways to call these.

import { announce, count, explain } from "./dom.js";
import { allowGlance, BREAK_MS, tooSoon } from "./glance.js";
import { text } from "./kinds.js";
import { CANNOT } from "./scale.js";

export function gridCommands(grid, { board, viewer, finishing, remarks, references, revisits }) {
  const { history, items } = grid;
  const rowLength = () => (viewer.isOpen ? 1 : board.columns);
  const cursorShows = () => viewer.isOpen || board.ensureCursorInView();
  const moveTo = (item, { extend } = {}) => board.moveTo(item, { extend: extend && !viewer.isOpen });
  const move = (steps, { extend } = {}) => cursorShows() && board.moveBy(steps, { extend: extend && !viewer.isOpen });
  const targets = () => (board.range.length ? board.range : [board.cursor]);
  const nameOf = (answer) => (answer === null ? "unmarked" : grid.scale.describe(answer).name);
  const enlarge = () => viewer.show(grid, board.cursor);

  // A range can span pictures that were never on the screen.
  function markRange(answer) {
    if (tooSoon()) return;
    const shown = board.range.filter((item) => (answer === null || item.seen || board.inView(item)) && item.accepts(answer));
    const skipped = board.range.length - shown.length;
    grid.mark(shown, answer);
    if (skipped) explain(`Left out ${count(skipped, grid.noun)}: not seen, blurred or locked.`);
    else announce(`${count(shown.length, grid.noun)}: ${nameOf(answer)}`);
  }

  function markCursor(answer) {
    if (tooSoon()) return false;
    const item = board.cursor;
    if (!item.accepts(answer)) return explain(item.objection(answer));
    grid.mark([item], answer);
    board.anchor = item;
    announce(`${item.name}: ${nameOf(answer)}`);
    return true;
  }

  function mark(answer) {
    if (!cursorShows()) return false;
    if (!board.range.length) return markCursor(answer);
    markRange(answer);
    board.select([]);
  }

  function answer(value) {
    const { mark: before, position } = board.cursor;
    if (!mark(value) || !viewer.isOpen) return;
    if (!grid.oneAtATime || grid.revisited) return position + 1 < items.length ? board.moveBy(1) : endRun();
    const open = grid.leftOut;
    const next = open.find((item) => item.position > position) ?? open[0] ?? (before !== null && items[position + 1]);
    if (next) board.moveTo(next);
    else finishing.finish();
  }

  function endRun() {
    if (!grid.oneAtATime) viewer.close();
    allowGlance(BREAK_MS);
    explain(`That was the last ${grid.noun}.`);
  }

  // Where a click can change nothing, the viewer says why and offers every answer, to a finger too.
  function click() {
    const item = board.cursor;
    const answer = grid.toggled(item);
    if (answer !== item.mark && item.accepts(answer) && !item.veiled) markCursor(answer);
    else if (item.picture !== "loading") enlarge();
  }

  // Shift and a click: the same as the picture that was marked last.
  function spread() {
    const { anchor, cursor } = board;
    board.selectTo(cursor);
    markRange(anchor.mark ?? (grid.usesDefault ? null : grid.toggled(anchor)));
  }

  function retrace(way, verb) {
    if (grid.finished && history.peek(way)?.choosesDefault) {
      return explain(`The next step to ${way} would regrade every unmarked picture of this finished grid. Change pictures directly.`);
    }
    const step = history[way]();
    if (step?.items.length) board.moveTo(step.items[0]);
    announce(step ? verb : "No more changes");
  }

  function chooseDefault(grade) {
    if (!grid.usesDefault) return;
    grid.chooseDefault(grade);
    announce(`Unmarked pictures now count as ${nameOf(grade)}. Your marks stay as they are.`);
  }

  function digit(key) {
    const grade = grid.scale.gradeForDigit(key);
    if (grade !== undefined) answer(grade);
  }

  // Showing a picture that is not blurred would lift a later flag in advance.
  function unveil() {
    const item = board.cursor;
    if (item.flagged) grid.note([item], { unveiled: !item.unveiled });
    else explain(`This ${item.noun} is not blurred.`);
  }

  const step = (by) => () => mark(grid.scale.step(grid.outcome(board.cursor), by));
  const changeable = () => cursorShows() && (!board.cursor.locked || explain(board.cursor.objection()));

  const usual = {
    left: (how) => move(-1, how),
    right: (how) => move(1, how),
    up: (how) => board.cursor.position >= rowLength() && move(-rowLength(), how),
    down: (how) => move(rowLength(), how),
    first: (how) => moveTo(items[0], how),
    last: (how) => moveTo(items.at(-1), how),
    deselect: () => board.select([]),
    answer,
    digit,
    lower: step(-1),
    higher: step(1),
    cannot: () => answer(CANNOT),
    clear: () => mark(null),
    toggle: () => mark(targets().map((item) => grid.toggled(item)).find((answer) => answer !== null) ?? null),
    click,
    spread,
    drag: () => markRange(grid.toggled(board.anchor)),
    zoom: () => grid.oneAtATime || (viewer.isOpen ? viewer.close() : cursorShows() && enlarge()),
    references: () => references.enlarge(viewer.isOpen),
    reasons: () => cursorShows() && remarks.open(grid, board.cursor, "reasons"),
    note: () => cursorShows() && remarks.open(grid, board.cursor, "note"),
    flag: () => changeable() && grid.flag(board.cursor),
    unveil: () => cursorShows() && unveil(),
    undo: () =>
      (history.canUndo && !grid.locked) || !revisits.earlier
        ? retrace("undo", "Undone")
        : revisits.goAndRefresh(revisits.earlier),
    redo: () => (history.canRedo || !grid.revisited ? retrace("redo", "Redone") : revisits.goAndRefresh(revisits.later)),
    direction: () => viewer.isOpen || chooseDefault(grid.scale.opposite(grid.defaultGrade)),
    default: chooseDefault,
    "click-grade": (grade) => grid.chooseClickGrade(grade),
    finish: () => (viewer.isOpen && !grid.oneAtATime ? viewer.close() : grid.revisited ? revisits.go() : finishing.request()),
    "finish-anyway": () => finishing.finish(),
    "retry-pictures": () => board.retryPictures(),
    "unveil-all": () => finishing.unveil(),
    "give-up": () => finishing.giveUp(),
  };
  if (grid.asks === "snippet") return { ...usual, ...text.cardCommands(grid, usual, { board }) };
  return grid.hasText ? { ...usual, single: null, toggle: null } : usual;
}
