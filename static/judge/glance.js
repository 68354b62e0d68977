// Marks are ignored for a moment after something new appears: they were meant for what was there before.

export const PICTURE_MS = 150; // less than anyone needs to see a picture and react
export const GRID_MS = 400;
export const BREAK_MS = 800; // where a run of presses has to stop

let until = 0;
let pressedAt = 0;
let timer;

// When it happened, since a busy page hears of a press late.
for (const press of ["keydown", "pointerup", "click"]) addEventListener(press, (event) => (pressedAt = event.timeStamp), true);

export const tooSoon = () => pressedAt < until;

export function allowGlance(duration) {
  if (performance.now() + duration < until) return;
  until = performance.now() + duration;
  document.body.toggleAttribute("data-fresh", true);
  clearTimeout(timer);
  timer = setTimeout(() => document.body.removeAttribute("data-fresh"), duration);
}
