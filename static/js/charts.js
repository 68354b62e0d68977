// Draws each `.chart` from the figure that the server put beside it, and again after a live update.

const drawn = new Map();

function withColours(json, style = getComputedStyle(document.documentElement)) {
  return JSON.parse(json, (key, value) =>
    (/color$/.test(key) || /^\d+$/.test(key)) && typeof value === "string" && value.startsWith("var(--")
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
    xaxis: AXIS,
    yaxis: { ...AXIS, ticklabelstandoff: 6 },
  },
});

function followLink({ points: [point] }) {
  const link = point.customdata ?? point.data.meta?.replace?.("{x}", point.x);
  if (typeof link === "string" && /^[/?]/.test(link)) location.assign(link);
}

async function draw(chart, force) {
  const json = document.getElementById(chart.dataset.figure).textContent;
  const before = drawn.get(chart);
  if (before === json && !force) return;
  drawn.set(chart, json);
  const { data, layout } = withColours(json);
  chart.style.height = layout.height ? `${layout.height}px` : "";
  // A constant `uirevision` keeps engines that the reader has hidden hidden across updates.
  await Plotly.react(chart, data, { ...layout, template: withColours(TEMPLATE), uirevision: "kept" }, {
    responsive: true,
    displayModeBar: false,
  });
  if (!before) chart.on("plotly_click", followLink);
}

function drawAll(force = false) {
  for (const chart of drawn.keys()) {
    if (chart.isConnected) continue;
    Plotly.purge(chart);
    drawn.delete(chart);
  }
  for (const chart of document.querySelectorAll(".chart")) draw(chart, force);
}

// A file is for paper, so it takes the light theme's colours whatever the screen shows.
function lightColours() {
  const tokens = [...document.styleSheets].find((sheet) => sheet.href?.endsWith("/tokens.css"));
  return [...tokens.cssRules].find((rule) => rule.selectorText === ":root").style;
}

async function save({ dataset: { save: format, chart: id, name, note } }) {
  const chart = document.getElementById(id);
  const { data, layout } = withColours(drawn.get(chart), lightColours());
  data.forEach((trace, index) => (trace.visible = chart.data[index].visible !== "legendonly"));
  layout.template = withColours(TEMPLATE, lightColours());
  layout.template.layout.font.family = "Helvetica, Arial, sans-serif";
  const height = (layout.height ?? 400) + (note ? 24 : 0);
  if (note) {
    layout.title = { text: note, font: { size: 12 }, x: 0.01, y: 1, yanchor: "top", pad: { t: 6 } };
    layout.margin = { ...layout.margin, t: 64 };
  }
  const href = await Plotly.toImage({ data, layout }, { format, width: 720, height, scale: format === "png" ? 3 : 1 });
  Object.assign(document.createElement("a"), { href, download: `${name}.${format}` }).click();
}

document.addEventListener("click", ({ target }) => target.matches("[data-save]") && save(target));

drawAll();
document.addEventListener("htmx:afterSettle", () => drawAll());
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawAll(true));
