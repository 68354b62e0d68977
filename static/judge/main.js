// Puts the judge's screen together. Marks flow one way: commands → grid → outbox → server.

import { Api } from "./api.js";
import { Board } from "./board.js";
import { gridCommands } from "./commands.js";
import { Dealer } from "./dealer.js";
import { announce, byId, count, setText } from "./dom.js";
import { Finishing } from "./finishing.js";
import { listenForKeys } from "./keys.js";
import { Outbox } from "./outbox.js";
import { Scale } from "./scale.js";
import { setUpSheets } from "./sheets.js";
import { Sight } from "./sight.js";
import { showProgress, showWaiting, watchSaving } from "./status.js";
import { Store } from "./store.js";
import { Toolbar } from "./toolbar.js";
import { Viewer } from "./viewer.js";

const setup = JSON.parse(byId("setup").textContent);
const studyTitle = byId("query").textContent;
const scale = new Scale(setup.scale);
const api = new Api(setup);
const store = new Store(setup);
const outbox = new Outbox(api, store);
const dealer = new Dealer({ api, outbox, store, scale });

const board = new Board();
const sight = new Sight();
const viewer = new Viewer(scale);
const toolbar = new Toolbar(scale);
const finishing = new Finishing(board, dealer);
const sheetCommands = setUpSheets(scale, store);
let commands = sheetCommands;

const run = (name, argument) => commands[name]?.(argument);

function draw() {
  if (!dealer.grid) return;
  board.draw();
  viewer.draw();
  toolbar.draw(dealer.grid);
  finishing.draw();
  sight.review();
}

function show(grid) {
  viewer.close();
  setText(byId("query"), grid?.query ?? studyTitle);
  setText(byId("description"), grid?.description ?? "");
  setText(byId("guidelines-query"), grid?.description ? `${grid.query}: ${grid.description}` : "");
  byId("toolbar").hidden = !grid;
  commands = { ...sheetCommands, ...(grid && gridCommands(grid, { board, viewer, finishing })) };
  board.show(grid);
  sight.watch(grid, board.pictures);
  finishing.begin(grid);
  if (!grid) return;
  grid.on("change", draw);
  draw();
  announce(`${grid.query}: ${count(grid.items.length, "picture")}`);
}

dealer.on("grid", (grid) => {
  showWaiting(null);
  show(grid);
});
dealer.on("waiting", (reason) => {
  show(null);
  showWaiting(reason);
});
dealer.on("progress", showProgress);

board.on("toggle", (item) => run("click", item));
board.on("zoom", (item) => run("enlarge", item));
board.on("cursor", () => viewer.isOpen && viewer.show(dealer.grid, board.cursor));
viewer.on("answer", (answer) => run("answer", answer));
viewer.on("showing", (item) => sight.enlarge(item));
viewer.on("closed", (item) => {
  sight.enlarge(null);
  if (dealer.grid) board.moveTo(item);
});
toolbar.on("default", (grade) => run("default", grade));
toolbar.on("click-grade", (grade) => run("click-grade", grade));

listenForKeys(run);
document.addEventListener("click", ({ target, detail }) => {
  const button = target.closest("[data-command]");
  if (!button || (detail > 1 && "once" in button.dataset)) return;
  run(button.dataset.command);
});
// After a click on a control, the next key is meant for the pictures: Space must not press Undo again.
function returnFocus() {
  if (dealer.grid) (viewer.isOpen ? viewer : board).focus();
}
document.addEventListener("click", ({ target, detail }) => detail && target.closest("button") && returnFocus());
document.addEventListener("change", ({ target }) => target.matches(":hover") && returnFocus());
for (const sheet of document.querySelectorAll("dialog.sheet")) sheet.addEventListener("close", returnFocus);
// A page restored from the browser's history has missed what other tabs did.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

watchSaving(outbox, store);
dealer.moveOn();
