// The arrow keys move between the cells of the heat map, passing over those that open nothing.

const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

document.addEventListener("keydown", (event) => {
  const start = event.target.closest?.(".heat-map tbody :is(td, th)");
  const step = STEPS[event.key];
  if (!start || !step || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const { rows } = start.closest("tbody");
  let [row, column] = [start.parentElement.sectionRowIndex, start.cellIndex];
  for (let cell; (cell = rows[(row += step[0])]?.cells[(column += step[1])]); ) {
    const link = cell.querySelector("a");
    if (link) return link.focus();
  }
});
