// A chart's data as rows, and as a CSV file.

function rowsOf(chart) {
  const layers = layersOf(chart), across = chart.x_title ?? "x";
  if (chart.mark === "heatmap") return [[chart.y_title ?? "", ...chart.x], ...layers[0].cells.map((row, index) => [chart.y_labels[index], ...row])];
  const columns = layers.flatMap((layer) => (layer.mark === "band"
    ? [{ ...layer, name: `${layer.name}, low`, y: layer.lower }, { ...layer, name: `${layer.name}, high`, y: layer.upper }]
    : [{ ...layer, name: layer.name ?? chart.y_title ?? "Value" }]));
  if (chart.x_type === "number" || new Set(columns.map((column) => column.name)).size < columns.length) {
    const up = (value) => chart.y_labels?.[Math.round(value)] ?? value;
    return [["Name", across, chart.y_title || "Value"], ...columns.flatMap(({ name, x, y }) => y.map((value, index) => [name, x[index], up(value)]))];
  }
  const labels = [...new Set(columns.flatMap((column) => column.x))];
  if (chart.x_type === "period") labels.sort();
  const lookups = columns.map(({ x, y }) => new Map(x.map((label, index) => [label, y[index]])));
  return [[across, ...columns.map((column) => column.name)], ...labels.map((label) => [label, ...lookups.map((lookup) => lookup.get(label))])];
}

// An apostrophe keeps a spreadsheet from running text as a formula, as in tourcast's other CSV files.
function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  const text = value.replace(/^(?='*[=+\-@\t\r])/, "'");
  return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function download(chart, title, synthetic) {
  const rows = rowsOf(chart).map((row, index) => (synthetic ? [...row, index ? "synthetic" : "Data"] : row));
  const text = rows.map((row) => `${row.map(csvCell).join(",")}\n`).join("");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  link.download = `${title.replace(/[^\p{L}\p{M}\p{N}]+/gu, " ").trim().slice(0, 80) || "chart"}.csv`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
