// Drawing the figures: those in view first, then the rest, and all before printing.

const FIGURES = [...document.querySelectorAll("figure.chart")];

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// The figure's own settings, under whatever its switches and those of its group say.
function chartOf(figure, overrides = {}) {
  const chart = JSON.parse(figure.querySelector("script").textContent);
  for (const control of (figure.closest("[data-group]") ?? figure).querySelectorAll("[data-sets]")) {
    if (control.value) chart[control.dataset.sets] = control.value;
  }
  return chart.show ? seriesChart({ ...chart, ...overrides }) : { ...chart, ...overrides };
}

const namedLayers = (layers) => [...new Map(layers.filter((layer) => layer.name != null && !layer.shade).map((layer) => [layer.name, layer])).values()];

function tracesOf(chart, layers, width) {
  const bandsFirst = [...layers].sort((one, other) => (other.mark === "band") - (one.mark === "band"));
  return bandsFirst.flatMap((layer) => MARKS[layer.mark](chart, layer, width));
}

function legendOf(chart, layers) {
  const distinct = namedLayers(layers);
  return chart.small || distinct.length < 2 ? [] : distinct.map((layer) => {
    const key = element("i", { className: `${layer.mark} ${layer.dash}` });
    key.style.color = layer.colour;
    if (layer.mark === "band") key.style.opacity = 1 - 0.85 ** (layer.depth ?? 1);
    return element("li", {}, key, element("bdi", {}, String(layer.name)));
  });
}

const widthOf = (figure) => figure.clientWidth || 640;
const isDrawn = (figure) => figure.dataset.drawn === String(widthOf(figure));

function draw(figure) {
  if (isDrawn(figure)) return;
  const plot = figure.querySelector(".plot"), width = widthOf(figure);
  figure.dataset.drawn = width;
  const chart = chartOf(figure), layers = layersOf(chart);
  if (chart.titled_by_series) {
    figure.querySelector("figcaption b").textContent = chart.unit ? _("{name}, {unit}", { name: chart.series, unit: chart.unit }) : chart.series;
    plot.ariaLabel = _("Chart: {title}", { title: chart.series });
    const history = figure.closest("[data-group]").querySelector("[data-sets=history]");
    if (history) history.title = chart.has_earlier ? "" : _("All of the history is shown.");
  }
  figure.querySelector(".legend").replaceChildren(...legendOf(chart, layers));
  const layout = layoutOf(chart, layers, width);
  if (document.documentElement.classList.contains("printing") && chart.x_type === "period" && !chart.small) layout.height *= 0.8;
  plot.style.height = `${layout.height}px`;
  Plotly.react(plot, tracesOf(chart, layers, width), layout, { displayModeBar: false });
}

function redraw(scope) {
  for (const figure of FIGURES.filter((figure) => scope.contains(figure))) {
    delete figure.dataset.drawn;
    draw(figure);
  }
}

// One at a time, and not while the reader is busy with the page.
let nextDrawing;
function drawTheRest(delay) {
  clearTimeout(nextDrawing);
  nextDrawing = setTimeout(() => {
    const next = FIGURES.find((figure) => !isDrawn(figure));
    if (!next) return;
    drawTheRest(20);
    draw(next);
  }, delay);
}

const titleOf = (figure) => figure.querySelector("figcaption b").textContent;

// What tells this view of a chart from its others is in the file's name, and under the picture's title.
async function saveFigure(figure, kind) {
  const chart = chartOf(figure, kind === "csv" ? { history: "all" } : { small: false }), synthetic = figure.querySelector("footer .warning")?.textContent;
  const part = figure.closest("article")?.querySelector("h3 bdi")?.textContent, choice = chart.choice ?? chart.view;
  // The data is in the spec's unit, as in the CSV files, and so the name says that.
  const names = [titleOf(figure), part, choice, chart.step, kind === "csv" && chart.times > 1 ? chart.y_title : ""];
  if (kind === "csv") return save(csvOf(chart, synthetic), names, kind);
  const title = titleOf(figure), note = figure.querySelector("figcaption span")?.textContent ?? "";
  const unit = chart.x_type === "number" || chart.y_labels ? "" : chart.unit ?? chart.y_title;
  const captions = {
    title,
    notes: [part, choice, unit && !note.includes(unit) && _("In {unit}.", { unit }), note].filter(Boolean).join(" · "),
    source: [synthetic, document.getElementById("source")?.textContent, document.querySelector("h1").textContent].filter(Boolean).join(" · "),
  };
  save(await (kind === "png" ? pngOf : svgOf)(chart, captions), names, kind);
}

const nearView = new IntersectionObserver((entries) => entries.forEach((entry) => entry.isIntersecting && draw(entry.target)), { rootMargin: "300px" });
for (const figure of FIGURES) {
  nearView.observe(figure);
  const data = figure.querySelector(".download");
  data.addEventListener("click", () => saveFigure(figure, "csv"));
  for (const kind of ["png", "svg"]) {
    const ariaLabel = _("Save as {format}: {title}", { format: kind.toUpperCase(), title: titleOf(figure) });
    data.parentElement.append(element("button", { type: "button", className: `tool ${kind}`, ariaLabel, onclick: () => saveFigure(figure, kind) }, kind.toUpperCase()));
  }
}
drawTheRest(700);
for (const activity of ["keydown", "input", "pointerdown", "wheel", "toggle"]) addEventListener(activity, () => drawTheRest(700), { capture: true, passive: true });
addEventListener("resize", () => drawTheRest(50));
document.addEventListener("change", ({ target }) => target.dataset.sets && redraw(target.closest("[data-group]") ?? target.closest("figure")));

// The page takes the paper's width first, since nothing can be drawn once printing has begun.
addEventListener("beforeprint", () => {
  document.documentElement.classList.add("printing");
  for (const details of document.querySelectorAll("details[data-print]")) details.open = true;
  FIGURES.forEach(draw);
  // A table that scrolls on the screen has to shrink on paper.
  for (const table of document.querySelectorAll(".scroll > table")) table.style.setProperty("--fit", Math.min(1, table.parentElement.clientWidth / table.offsetWidth || 1));
});
addEventListener("afterprint", () => {
  document.documentElement.classList.remove("printing");
  drawTheRest(0);
});
