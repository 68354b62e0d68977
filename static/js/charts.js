// Draws each `.chart` from the figure that the server put beside it, and again after a live update.

const drawn = new WeakMap();

function withColours(json) {
  const style = getComputedStyle(document.documentElement);
  return JSON.parse(json, (key, value) =>
    /color$/.test(key) && typeof value === "string"
      ? value.replace(/var\((--[\w-]+)\)/, (_, name) => style.getPropertyValue(name).trim())
      : value,
  );
}

const AXIS = { title: { font: { size: 13 } }, automargin: true, fixedrange: true, gridcolor: "var(--line)", zerolinecolor: "var(--control-line)" };
const TEMPLATE = JSON.stringify({
  layout: {
    font: { family: getComputedStyle(document.body).fontFamily, color: "var(--ink)", size: 13 },
    paper_bgcolor: "var(--surface)",
    plot_bgcolor: "var(--surface)",
    margin: { t: 36, r: 8, b: 8, l: 8 },
    showlegend: true,
    legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom", traceorder: "normal" },
    hovermode: "closest",
    hoverlabel: { bgcolor: "var(--surface)", bordercolor: "var(--control-line)", font: { color: "var(--ink)" } },
    modebar: { bgcolor: "var(--surface)", color: "var(--muted)", activecolor: "var(--accent)" },
    xaxis: AXIS,
    yaxis: { ...AXIS, ticklabelstandoff: 6 },
  },
});

function followLink({ points: [point] }) {
  const link = point.customdata ?? point.data.meta?.replace("{x}", point.x);
  if (link) location.assign(link);
}

async function draw(chart, force) {
  const json = document.getElementById(chart.dataset.figure).textContent;
  const before = drawn.get(chart);
  if (before === json && !force) return;
  drawn.set(chart, json);
  const { data, layout } = withColours(json);
  // A constant `uirevision` keeps engines that the reader has hidden hidden across updates.
  await Plotly.react(chart, data, { ...layout, template: withColours(TEMPLATE), uirevision: "kept" }, {
    responsive: true,
    displaylogo: false,
    modeBarButtons: [["toImage"]],
    toImageButtonOptions: { filename: chart.dataset.name, scale: 3 },
  });
  if (!before) chart.on("plotly_click", followLink);
}

function drawAll(force = false) {
  for (const chart of document.querySelectorAll(".chart")) draw(chart, force);
}

drawAll();
document.addEventListener("htmx:afterSettle", () => drawAll());
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawAll(true));
