// A chart's axes and shading, as a Plotly layout.

const MUTED = "#56626f";
const AXIS = { fixedrange: true, automargin: true, ticks: "", showgrid: false, zeroline: false, gridcolor: "#e6e9ed", zerolinecolor: "#9aa5b1" };

function extent(values) {
  const known = values.filter(Number.isFinite);
  return known.length ? known.reduce(([low, high], value) => [Math.min(low, value), Math.max(high, value)], [Infinity, -Infinity]) : [0, 1];
}

function valueAxis(values, { format, zero, log, times }, wanted, margin = 0.04) {
  let [low, high] = extent(log ? values.filter((value) => value > 0) : zero ? [0, ...values] : values), ticks = [];
  if (log) {
    [low, high] = [Math.log10(low || 1) - 0.03, Math.log10(high) + 0.03];
    const steps = high - low > 2.5 ? [1] : high - low > 0.7 ? [1, 2, 5] : [1, 1.5, 2, 3, 4, 5, 7];
    for (let power = Math.floor(low); power <= high; power++) ticks.push(...steps.map((step) => step * 10 ** power));
  } else {
    const span = high - low || Math.abs(high) || 1, power = 10 ** Math.floor(Math.log10(span / wanted));
    const step = power * [1, 2, power > 1 ? 2.5 : 2, 5, 10].find((size) => size * power >= span / wanted);
    [low, high] = [zero && low === 0 ? 0 : low - margin * span, high + margin * span];
    for (let index = Math.ceil(low / step); index * step <= high; index++) ticks.push(Number((index * step).toPrecision(12)));
  }
  const trailingZeros = new RegExp(`(\\${decimalMark()}\\d*[1-9])0+(?!\\d)|\\${decimalMark()}0+(?!\\d)`);
  const ticktext = ticks.map((tick) => asText(shownOn({ format, times }, tick).replace(trailingZeros, "$1")));
  return { ...AXIS, type: log ? "log" : "linear", range: [low, high], tickvals: ticks, ticktext, ticklabelstandoff: 4, showgrid: true, zeroline: !log };
}

function labelAxis(labels, width) {
  const ticktext = labels.map((label) => wrapped(label, width, 12).map(asText).join("<br>"));
  return { ...AXIS, type: "linear", tickvals: labels.map((label, index) => index), ticktext, ticklabelstandoff: 4 };
}

function timeAxis(periods, width) {
  const [first, last] = extent(periods.map((period) => Date.parse(dateOf(period))));
  const months = (last - first) / 2.63e9, sample = String(periods[0] ?? ""), isFiscal = sample.includes("/");
  const inDays = /-W|-.*-/.test(sample), format = sample.includes("Q") ? "%Y-Q%q" : sample.includes("-") ? "%Y-%m" : "%Y";
  const shortest = { "%Y": 12, "%Y-Q%q": 3, "%Y-%m": 1 }[format];
  const step = [1, 3, 6, 12, 24, 60, 120, 240, 600].find((size) => size >= shortest && months / size <= width / (size < 12 || isFiscal ? 110 : 62)) ?? 1200;
  const margin = 0.015 * (last - first) || 2.63e9 * shortest;
  // A fiscal year stands at the calendar year in which it starts, and no date format writes its name.
  const named = isFiscal ? [...new Set(periods)].filter((period) => parseInt(period) % (step / 12) === 0) : null;
  return {
    ...(named && { tickmode: "array", tickvals: named.map(dateOf), ticktext: named }),
    ...AXIS, type: "date", range: [first - margin, last + margin].map((time) => new Date(time).toISOString()), ticks: "outside", ticklen: 4,
    tickcolor: "#9aa5b1", tick0: "2000-01-01", dtick: `M${step}`, tickformat: step < 12 ? format : "%Y", hoverformat: isFiscal ? _("Year starting in {year}", { year: "%Y" }) : inDays ? "%Y-%m-%d" : format, tickangle: 0,
  };
}

// Shocks are grey bands, and the untested part of a forecast lies beyond a dotted line.
function markings(chart, range, width) {
  const [start, end] = range.map(Date.parse), shapes = [], annotations = [];
  const pixel = (time) => ((time - start) / (end - start)) * (width - 60), at = (time) => new Date(time).toISOString();
  const taken = [-Infinity, -Infinity];
  function label(text, time) {
    const size = 6 * text.length, left = Math.min(pixel(time), width - 60 - size), row = taken.findIndex((edge) => edge <= left);
    if (chart.small || row < 0) return;
    taken[row] = left + size;
    annotations.push({ text: asText(text), x: Math.max(left, 0) / (width - 60), xref: "paper", xanchor: "left", y: 1, yref: "paper", yanchor: row ? "top" : "bottom", showarrow: false, font: { size: 11, color: MUTED } });
  }
  const tall = { yref: "paper", y0: 0, y1: 1, layer: "below" };
  for (const { name, from, to } of [...(chart.shades ?? [])].sort((one, other) => one.from - other.from)) {
    if (to <= start || from >= end) continue;
    shapes.push({ ...tall, type: "rect", x0: at(Math.max(from, start)), x1: at(Math.min(to, end)), fillcolor: "#1d273312", line: { width: 0 } });
    label(name, Math.max(from, start));
  }
  if (chart.untested < end) {
    shapes.push({ ...tall, type: "line", x0: at(chart.untested), x1: at(chart.untested), line: { width: 1, dash: "dot", color: NAMED_COLOURS.grey } });
    label(`${directed(_("untested"))} →`, chart.untested);
  }
  return { shapes, annotations };
}

function layoutOf(chart, layers, width) {
  const values = layers.flatMap((layer) => [layer.y, layer.lower, layer.upper].flatMap((part) => part ?? []));
  const across = layers.flatMap((layer) => layer.x), options = { zero: true, ...chart };
  const downward = (labels) => ({ ...labelAxis(labels, LABEL_SHARE * width), range: [labels.length - 0.5, -0.5] });
  const rowHeight = (labels, least) => Math.max(least, ...labels.map((label) => 4 + 16 * wrapped(label, LABEL_SHARE * width, 12).length));
  const layout = {
    width, height: chart.height ?? (chart.small ? 150 : chart.diagonal ? 340 : 300), margin: { l: 8, r: 14, t: chart.small ? 6 : 20, b: 24 },
    font: { family: FONT, size: chart.small ? 11 : 12, color: MUTED },
    paper_bgcolor: "#fff0", plot_bgcolor: "#fff0", showlegend: false, dragmode: false,
    hovermode: chart.mark === "line" ? "x unified" : "closest", hoverlabel: { bgcolor: "#fff", bordercolor: "#c9d0d8", font: { color: NAMED_COLOURS.ink } },
  };
  if (chart.mark === "bar") {
    const height = chart.height ?? 36 + chart.x.length * rowHeight(chart.x, 10 + 13 * layers.length);
    const xaxis = { ...valueAxis(values, options, width / 150, width < 500 ? 0.25 : 0.1), showticklabels: false, showgrid: false };
    return { ...layout, height, margin: { ...layout.margin, t: 4, b: 4 }, bargap: 0.3, xaxis, yaxis: downward(chart.x) };
  }
  if (chart.y_labels) layout.height = chart.height ?? (width < 500 ? 130 : 80) + rowHeight(chart.y_labels, chart.mark === "heatmap" ? 26 : 48) * chart.y_labels.length;
  layout.yaxis = chart.y_labels ? downward(chart.y_labels) : valueAxis(chart.diagonal ? [...values, ...across] : values, options, chart.small ? 3 : 6);
  if (chart.x_type === "period") {
    layout.xaxis = timeAxis(across, width);
    return { ...layout, ...markings(chart, layout.xaxis.range, width) };
  }
  const inScatter = chart.mark === "points", ticks = Math.max(width / 110, 3);
  const labels = chart.x ?? layers[0].x;
  layout.xaxis = chart.x_type === "category" ? { ...labelAxis(labels, 110), range: [-0.5, labels.length - 0.5] }
    : chart.diagonal ? valueAxis([...values, ...across], options, ticks)
    : { ...valueAxis(across, { format: inScatter ? chart.format : "short", log: inScatter && chart.log }, ticks), showgrid: inScatter };
  if (chart.x_title && (chart.x_type === "number" || chart.mark === "heatmap")) layout.xaxis.title = { text: asText(chart.x_title), standoff: 8 };
  if (chart.y_title && (chart.x_type === "number" || (chart.mark === "heatmap" && chart.x_title))) layout.yaxis.title = { text: asText(chart.y_title), standoff: 8 };
  if (chart.diagonal) {
    layout.shapes = [{ type: "line", xref: "paper", yref: "paper", x0: 0, y0: 0, x1: 1, y1: 1, layer: "below", line: { width: 1, color: NAMED_COLOURS.grey } }];
  }
  return layout;
}
