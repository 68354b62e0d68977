// From clicks, taps and mouse drags on the tiles to the names of commands. A finger's drag is left to scroll.

import { byId } from "./dom.js";

const DRAG_PIXELS = 16;

export function listenToPointer(board, run) {
  const list = byId("tiles");
  let press = null;
  let lastClicked = null;

  list.addEventListener("focusin", ({ target }) => board.point(board.itemAt(target)));

  list.addEventListener("pointerdown", ({ target, pointerType, button, x, y }) => {
    const draggable = pointerType === "mouse" && button === 0 && target.closest(".face");
    press = draggable ? { item: board.itemAt(target), grid: board.grid, x, y, dragged: false } : null;
  });

  list.addEventListener("pointermove", (event) => {
    // Scrolling under a resting mouse must not take the cursor from the arrow keys.
    const item = event.pointerType === "mouse" && (event.movementX || event.movementY) && board.itemAt(event.target);
    if (!item) return;
    const held = event.buttons === 1 && press?.grid === board.grid;
    if (held && !press.dragged && item !== press.item && Math.hypot(event.x - press.x, event.y - press.y) > DRAG_PIXELS) {
      press.dragged = true;
      board.anchor = press.item;
      board.selectTo(item);
    }
    if (item === board.cursor) return;
    // Escape empties the range, and so calls the drag off.
    board.moveTo(item, held && press.dragged && board.range.length ? { extend: true } : { scroll: false });
  });

  addEventListener("pointerup", () => {
    if (press?.dragged && press.grid === board.grid && board.range.length) run("drag");
    if (press) press.grid = null;
  });

  list.addEventListener("click", ({ target, detail, shiftKey }) => {
    const item = board.itemAt(target);
    // The second half of a double click can land here when the first closed a dialog or finished a grid.
    if (!item || (detail && press?.dragged) || (detail > 1 && item !== lastClicked)) return;
    lastClicked = item;
    board.select([]);
    board.moveTo(item, { scroll: false });
    const face = shiftKey && board.anchor && board.anchor !== item ? "spread" : "click";
    run(target.closest(".zoom") ? "zoom" : target.closest(".remark") ? "reasons" : face, target);
  });
}
