// Puts the judge's screen together. Marks flow one way: commands → grid → outbox → server.

import { Activity } from "./activity.js";
import { Api } from "./api.js";
import { Board } from "./board.js";
import { gridCommands } from "./commands.js";
import { Dealer } from "./dealer.js";
import { announce, byId, count, setText } from "./dom.js";
import { showFeedback } from "./feedback.js";
import { Finishing } from "./finishing.js";
import { allowGlance, BREAK_MS, GRID_MS } from "./glance.js";
import { listenForKeys } from "./keys.js";
import { text } from "./kinds.js";
import { Outbox } from "./outbox.js";
import { listenToPointer } from "./pointer.js";
import { Prefetch } from "./prefetch.js";
import { Progress } from "./progress.js";
import { References } from "./references.js";
import { Remarks } from "./remarks.js";
import { Revisits } from "./revisits.js";
import { Scale } from "./scale.js";
import { listGradeKeys, setUpSheets, tellOfNewScale, toggleSheet } from "./sheets.js";
import { Shelf } from "./shelf.js";
import { Sight } from "./sight.js";
import { copyCode, showProgress, showWaiting, watchSaving } from "./status.js";
import { Store } from "./store.js";
import { Toolbar } from "./toolbar.js";
import { View } from "./view.js";
import { Viewer } from "./viewer.js";

const setup = JSON.parse(byId("setup").textContent);
const studyTitle = byId("query").textContent;
const api = new Api(setup);
const store = new Store(setup);
const outbox = new Outbox(api, store);
const activity = new Activity();
const shelf = new Shelf({ api, outbox, store });
const progress = new Progress({ api, outbox, activity });
const prefetch = new Prefetch({ api, outbox, shelf });
const dealer = new Dealer({ api, outbox, store, shelf, progress, prefetch, setup });
const revisits = new Revisits({ api, outbox, shelf, dealer });

const board = new Board();
const sight = new Sight();
const view = new View(store);
const viewer = new Viewer();
const toolbar = new Toolbar();
const references = new References();
const remarks = new Remarks(setup.reasons);
const finishing = new Finishing(board, dealer);

const pageCommands = {
  guidelines: () => toggleSheet("guidelines"),
  shortcuts: () => toggleSheet("shortcuts", () => listGradeKeys(board.grid?.scale ?? Scale.of(setup.scale))),
  "my-grids": () => toggleSheet("my-grids", () => revisits.list()),
  view: () => toggleSheet("view"),
  larger: () => view.resize(1),
  smaller: () => view.resize(-1),
  single: () => view.switchMode(),
  undo: () => revisits.goAndRefresh(revisits.earlier),
  continue: () => dealer.leaveFeedback(),
  copy: copyCode,
};
let commands = pageCommands;
let frame = null;
let lastShown = null;

const run = (name, argument) => commands[name]?.(argument);
const fetchAhead = () => setup.query || prefetch.keepAheadOf(dealer.grid);

// All but the tiles, and at most once a frame, however many pictures load in it.
function drawSurroundings() {
  cancelAnimationFrame(frame);
  frame = null;
  const { grid } = board;
  const kind = grid?.locked ? "locked" : grid?.revisited ? "revisited" : grid?.purpose;
  for (const banner of byId("banners").children) banner.hidden = banner.dataset.kind !== kind;
  if (grid) toolbar.draw(grid, Boolean(revisits.earlier));
}

function show(grid) {
  viewer.close();
  document.body.classList.remove("new-query");
  activity.watch(grid);
  const oneAtATime = grid?.hasText ? grid.asks !== "snippet" : view.oneAtATime;
  if (grid) Object.assign(grid, { revisited: grid === revisits.grid, oneAtATime }).begin();
  document.body.classList.toggle("single", oneAtATime);
  const noun = (document.body.dataset.showing = grid?.noun ?? setup.noun);
  for (const word of document.querySelectorAll("[data-noun]")) setText(word, noun);
  setText(byId("query"), grid?.query ?? studyTitle);
  setText(byId("description"), grid?.description ?? "");
  setText(byId("guidelines-query"), grid?.description ? `${grid.query}: ${grid.description}` : "");
  byId("toolbar").hidden = !grid;
  commands = { ...pageCommands, ...(grid && gridCommands(grid, { board, viewer, finishing, remarks, references, revisits })) };
  references.show(grid);
  finishing.begin(grid);
  board.show(grid);
  sight.watch(grid, board.pictures);
  drawSurroundings();
  if (grid?.oneAtATime) resumeOneAtATime(grid);
  text?.showQuestion(grid, lastShown);
  if (!grid) return;
  if (lastShown && grid !== lastShown) signalChange(grid, lastShown);
  lastShown = grid;
  announce(`${grid.revisited ? "Back in " : ""}${grid.query}: ${count(grid.items.length, grid.noun)}`);
}

// One picture looks much like the next, so there a new query has to stand out.
function signalChange(grid, before) {
  const newQuery = grid.oneAtATime && grid.query !== before.query;
  document.body.classList.toggle("new-query", newQuery);
  allowGlance(newQuery ? BREAK_MS : GRID_MS);
}

function resumeOneAtATime(grid) {
  if (!grid.revisited && board.cursor.mark !== null) board.moveTo(grid.leftOut[0] ?? board.cursor);
  viewer.show(grid, board.cursor);
}

function present() {
  const { grid = null, reason = null, completion, feedback } = revisits.grid ? { grid: revisits.grid } : dealer.state;
  showWaiting(reason, completion);
  if (grid !== board.grid) show(grid);
  showFeedback(feedback);
}

dealer.on("change", present);
revisits.on("change", present);
shelf.on("change", ({ grid, items }) => {
  board.draw(grid, items);
  if (grid !== board.grid) return;
  if (items.includes(board.cursor)) viewer.draw();
  frame ??= requestAnimationFrame(() => {
    drawSurroundings();
    finishing.draw();
    sight.review();
    setTimeout(fetchAhead, 100); // after this grid is painted
  });
});
shelf.on("rescaled", tellOfNewScale);
prefetch.on("grid", (grid) => board.prepare(grid));
activity.on("beat", fetchAhead);
progress.on("progress", (figures) => {
  showProgress(figures);
  shelf.veil(figures.disturbing);
});

board.on("cursor", () => {
  document.body.classList.remove("new-query");
  if (viewer.isOpen) viewer.show(board.grid, board.cursor);
});
viewer.on("answer", (answer) => run("answer", answer));
viewer.on("showing", (item) => {
  board.select([]); // the viewer hides a range, so its keys must not reach one
  sight.enlarge(item);
});
viewer.on("closed", (item) => {
  sight.enlarge(null);
  board.moveTo(item);
});
toolbar.on("default", (grade) => run("default", grade));
toolbar.on("click-grade", (grade) => run("click-grade", grade));
view.on("size", () => board.grid && board.moveTo(board.cursor));
view.on("mode", () => show(board.grid));

listenForKeys(run);
listenToPointer(board, run);
document.addEventListener("click", ({ target, detail }) => {
  const button = target.closest("[data-command]");
  if (!button || (detail > 1 && "once" in button.dataset)) return;
  run(button.dataset.command);
});
// After a click on a control, the next key is meant for the pictures: Space must not press Undo again.
function returnFocus() {
  if (board.grid) (viewer.isOpen ? viewer : board).focus();
}
document.addEventListener("click", ({ target, detail }) => detail && target.closest("button") && returnFocus());
document.addEventListener("change", ({ target }) => target.matches(":hover") && returnFocus());
for (const sheet of document.querySelectorAll("dialog.sheet")) sheet.addEventListener("close", returnFocus);
// A page restored from the browser's history has missed what other tabs did.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

document.body.dataset.showing = setup.noun;
setUpSheets(store);
watchSaving(outbox, store);
present();
dealer.deal();
