// From key presses to the names of commands.

const NAMED = {
  ArrowLeft: "left",
  ArrowRight: "right",
  ArrowUp: "up",
  ArrowDown: "down",
  Home: "first",
  End: "last",
  " ": "toggle",
  Backspace: "clear",
  Delete: "clear",
  Escape: "deselect",
  "?": "shortcuts",
  "+": "larger",
  "=": "larger",
  "-": "smaller",
};
const LETTERS = {
  b: "my-grids",
  c: "references",
  d: "flag",
  f: "finish",
  g: "guidelines",
  j: "lower",
  k: "higher",
  m: "direction",
  n: "note",
  o: "single",
  r: "reasons",
  s: "unveil",
  u: "undo",
  x: "cannot",
  z: "zoom",
};
const MOVES = ["left", "right", "up", "down"];

// On a keyboard without Latin letters, a key goes by its place.
const letterOf = ({ key, code }) =>
  (/^[a-z]$/i.test(key) ? key : /^\p{L}$/u.test(key) ? (code.match(/^Key(.)$/)?.[1] ?? "") : "").toLowerCase();

// AZERTY's top row gives digits only with Shift, and a numpad only with NumLock, so there too the place counts.
export function digitOf({ key, code, shiftKey }) {
  if (/^\d$/.test(key)) return key;
  return shiftKey && key in NAMED ? undefined : code.match(/^(?:Digit|Numpad)(\d)$/)?.[1];
}

function commandFor(event) {
  const letter = letterOf(event);
  if (event.altKey) return [];
  if (event.ctrlKey || event.metaKey) {
    if (letter === "z") return [event.shiftKey ? "redo" : "undo"];
    return letter === "y" ? ["redo"] : [];
  }
  if (letter === "u" && event.shiftKey) return ["redo"];
  if (digitOf(event)) return ["digit", digitOf(event)];
  // AZERTY's own minus is taken by the 6.
  const name = NAMED[event.key] ?? LETTERS[letter] ?? (event.code === "Minus" && "smaller");
  return [name, { extend: event.shiftKey }];
}

function belongsToControl({ target }, name) {
  // A sheet that has just closed can keep the focus until the next frame.
  if (target.closest("dialog:not([open])")) return false;
  if (target.matches("textarea, input:not([type=radio])")) return true;
  if (target.matches("select, input")) return [...MOVES, "first", "last", "toggle"].includes(name);
  return name === "toggle" && target.matches("button:not(.face), a");
}

export function listenForKeys(run) {
  document.addEventListener("keydown", (event) => {
    // A held Enter would go on clicking whatever gets the focus next.
    if (event.repeat && event.key === "Enter" && !event.shiftKey) return event.preventDefault();
    const [name, argument] = commandFor(event);
    if (!name || belongsToControl(event, name)) return;
    const sheet = document.querySelector("dialog.sheet[open]");
    if (sheet && name !== sheet.id) return;
    if (name !== "deselect") event.preventDefault(); // Escape also closes the viewer
    if (!event.repeat || MOVES.includes(name)) run(name, argument);
  });
  // Firefox clicks a button on releasing Space, even when the press was taken.
  document.addEventListener("keyup", (event) => {
    if (event.key === " " && event.target.matches(".face")) event.preventDefault();
  });
}
