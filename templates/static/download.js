// A chart's data as rows, and as a CSV file.

function rowsOf(chart) {
  const layers = layersOf(chart), across = chart.x_title ?? "x";
  if (chart.mark === "heatmap") return [[chart.y_title ?? "", ...chart.x], ...layers[0].cells.map((row, index) => [chart.y_labels[index], ...row])];
  const columns = layers.flatMap((layer) => (layer.mark === "band"
    ? [{ ...layer, name: _("{range}, low", { range: layer.name }), y: layer.lower }, { ...layer, name: _("{range}, high", { range: layer.name }), y: layer.upper }]
    : [{ ...layer, name: layer.name ?? chart.y_title ?? _("Value") }]));
  if (chart.x_type === "number" || new Set(columns.map((column) => column.name)).size < columns.length) {
    const up = (value) => chart.y_labels?.[Math.round(value)] ?? value;
    return [[_("Name"), across, chart.y_title || _("Value")], ...columns.flatMap(({ name, x, y }) => y.map((value, index) => [name, x[index], up(value)]))];
  }
  const labels = [...new Set(columns.flatMap((column) => column.x))];
  if (chart.x_type === "period") labels.sort();
  const lookups = columns.map(({ x, y }) => new Map(x.map((label, index) => [label, y[index]])));
  return [[across, ...columns.map((column) => column.name)], ...labels.map((label) => [label, ...lookups.map((lookup) => lookup.get(label))])];
}

// An apostrophe keeps a spreadsheet from running text as a formula, as in tourcast's other CSV files.
const inert = (text) => text.replace(/[\u200e\u200f\u202a-\u202c]/g, "").replace(/^(?='*[=+\-@\t\r])/, "'");

function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  const text = inert(value);
  return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function csvOf(chart, synthetic) {
  const rows = rowsOf(chart).map((row, index) => (synthetic ? [...row, index ? _("synthetic") : _("Data")] : row));
  return new Blob(["\ufeff", ...rows.map((row) => `${row.map(csvCell).join(",")}\n`)], { type: "text/csv" });
}

// Each of `names` is cut on its own, so that a long title does not push out the model's name.
function save(blob, names, extension) {
  const link = document.createElement("a");
  const parts = names.map((name) => [...String(name ?? "").replace(/[^\p{L}\p{M}\p{N}_]+/gu, " ").trim()].slice(0, 50).join(""));
  link.href = URL.createObjectURL(blob);
  link.download = `${[...new Set(parts)].filter(Boolean).join(" - ") || "chart"}.${extension}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
