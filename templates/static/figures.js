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
  return chart.show ? seriesChart({ ...chart, ...overrides }) : chart;
}

function legendOf(chart, layers) {
  const distinct = [...new Map(layers.filter((layer) => layer.name != null && !layer.shade).map((layer) => [layer.name, layer])).values()];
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
    figure.querySelector("figcaption b").textContent = chart.series + (chart.y_title ? `, ${chart.y_title}` : "");
    plot.ariaLabel = `Chart: ${chart.series}`;
  }
  figure.querySelector(".legend").replaceChildren(...legendOf(chart, layers));
  const bandsFirst = [...layers].sort((one, other) => (other.mark === "band") - (one.mark === "band"));
  const traces = bandsFirst.flatMap((layer) => MARKS[layer.mark](chart, layer, width));
  const layout = layoutOf(chart, layers, width);
  if (document.documentElement.classList.contains("printing") && chart.x_type === "period" && !chart.small) layout.height *= 0.8;
  plot.style.height = `${layout.height}px`;
  Plotly.react(plot, traces, layout, { displayModeBar: false });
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

const nearView = new IntersectionObserver((entries) => entries.forEach((entry) => entry.isIntersecting && draw(entry.target)), { rootMargin: "300px" });
for (const figure of FIGURES) {
  nearView.observe(figure);
  figure.querySelector(".download").addEventListener("click", () => {
    download(chartOf(figure, { history: "all" }), figure.querySelector("figcaption b").textContent, Boolean(figure.querySelector("footer .warning")));
  });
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
});
addEventListener("afterprint", () => {
  document.documentElement.classList.remove("printing");
  drawTheRest(0);
});
