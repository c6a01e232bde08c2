// A chart's layers as Plotly traces. macros/charts.html describes charts and layers.

// Okabe and Ito's colours, which the colour-blind can tell apart. Past the sixth, lines are dashed and points hollow.
const PALETTE = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
const NAMED_COLOURS = { ink: "#1d2733", grey: "#7b8794" };
const LOW_TO_HIGH = [[0, PALETTE[0]], [0.5, "#b9a7b5"], [1, PALETTE[1]]];

// Charts run from left to right in every language, so Arabic that is mixed with digits or other words is given its own direction.
const directed = (text) => (/^\P{L}*[\p{sc=Arabic}\u200f]/u.test(text) && /[^\p{sc=Arabic}\p{M} ]/u.test(text) ? `\u202b${text}\u202c` : String(text));

// Plotly reads tags and entities in every label.
const asText = (text) => directed(text).replace(/[&<>%]/g, (mark) => `&#${mark.charCodeAt(0)};`);

// A value on the chart's own axis. Data that is kept in thousands is written in ones.
const shownOn = (chart, value) => written(value == null ? value : value * (chart.times ?? 1), chart.format);

function dateOf(period) {
  const [year, part = "01", day = "01"] = String(period).split("/")[0].split("-");
  if (part[0] !== "W") return `${year}-${part[0] === "Q" ? String(3 * part[1] - 2).padStart(2, "0") : part}-${day}`;
  const weekday = (new Date(Date.UTC(year, 0, 4)).getUTCDay() + 6) % 7;  // 4 January is always in week 1
  return new Date(Date.UTC(year, 0, 4 - weekday + 7 * (part.slice(1) - 1))).toISOString().slice(0, 10);
}

const LABEL_SHARE = 0.34;  // of a chart's width, at most
const PEN = document.createElement("canvas").getContext("2d"), FONT = getComputedStyle(document.body).fontFamily;

function textWidth(text, size) {
  PEN.font = `${size}px ${FONT}`;
  return PEN.measureText(text).width;
}

// Lines that fit a width. Nothing is cut off, since two names may differ only at their ends.
function wrapped(text, width, size) {
  const lines = [""];
  for (const word of String(text).split(/(?<= )/)) {
    for (const piece of textWidth(word, size) > width ? word.match(/\P{M}\p{M}*/gu) : [word]) {
      if (lines.at(-1) && textWidth((lines.at(-1) + piece).trimEnd(), size) > width) lines.push("");
      lines[lines.length - 1] += piece;
    }
  }
  return lines;
}

// The layers in view, each with its mark, x and colour filled in.
function layersOf(chart) {
  const layers = chart.layers.filter((layer) => layer.view == null || String(layer.view) === chart.view);
  const names = [...new Set(layers.filter((layer) => layer.colour == null).map((layer) => layer.name))];
  return layers.map((layer) => {
    const slot = layer.colour ?? names.indexOf(layer.name);
    const dash = layer.dash ?? (slot >= PALETTE.length ? "dash" : "solid");
    const colour = NAMED_COLOURS[slot] ?? PALETTE[slot % PALETTE.length];
    return { ...layer, mark: layer.mark ?? chart.mark, x: layer.x ?? chart.x, colour, dash };
  });
}

function positions(chart, layer) {
  if (chart.x_type === "period") return layer.x.map(dateOf);
  return chart.x_type === "category" ? layer.x.map((label, index) => (chart.x === layer.x || !chart.x ? index : chart.x.indexOf(label))) : layer.x;
}

const hover = (texts) => ({ hovertext: texts.map(asText), hovertemplate: "%{hovertext}<extra></extra>" });
const named = (layer, text) => (layer.name == null ? text : `${layer.name}: ${text}`);

// A forecast is drawn on from the last actual, its `join`, which is no part of its data.
function joined(chart, layer, values) {
  const x = positions(chart, layer);
  return layer.join ? { x: [dateOf(layer.join.x), ...x], y: [layer.join.y, ...values] } : { x, y: values };
}

const MARKS = {
  line(chart, layer) {
    const { y } = layer, line = { color: layer.colour, width: chart.small ? 1.5 : 2, dash: layer.dash };
    const alone = (index) => !Number.isFinite(y[index - 1]) && !Number.isFinite(y[index + 1]);
    const size = y.map((_, index) => (alone(index) || (layer.markers && y.length <= 30) ? 6 : 0));
    const trace = {
      x: positions(chart, layer), y, line, mode: size.some(Boolean) ? "lines+markers" : "lines", cliponaxis: false,
      marker: { size, color: layer.colour, opacity: 1, line: { width: 0 }, symbol: layer.symbol ?? "circle" },
      ...hover(y.map((value) => named(layer, shownOn(chart, value)))),
    };
    const { x: linkX, y: linkY } = joined(chart, layer, y);
    return layer.join ? [{ x: linkX.slice(0, 2), y: linkY.slice(0, 2), line, mode: "lines", hoverinfo: "skip" }, trace] : [trace];
  },
  band(chart, layer) {
    const edge = { mode: "lines", line: { width: 0, color: layer.colour } };
    const texts = layer.lower.map((low, index) => named(layer, _("{first} to {last}", { first: shownOn(chart, low), last: shownOn(chart, layer.upper[index]) })));
    const known = (values) => {
      const { x, y } = joined(chart, layer, values);
      return { x: x.filter((_, index) => Number.isFinite(y[index])), y: y.filter(Number.isFinite) };
    };
    const traces = [
      { ...known(layer.lower), ...edge, hoverinfo: "skip" },
      { ...known(layer.upper), ...edge, hoverinfo: "skip", fill: "tonexty", fillcolor: `${layer.colour}26` },
      { x: positions(chart, layer), y: layer.upper, ...edge, ...hover(texts) },
    ];
    // One period has no width to fill.
    if (traces[0].x.length === 1) traces.push({ x: [traces[0].x[0], traces[0].x[0]], y: [layer.lower[0], layer.upper[0]], mode: "lines", line: { width: 12, color: `${layer.colour}40` }, hoverinfo: "skip" });
    return traces;
  },
  rings(chart, layer) {
    const texts = layer.used.map((used) => (used == null ? layer.name : _("{change}; the fit used {value}", { change: layer.name, value: shownOn(chart, used) })));
    const marker = { size: chart.small || layer.x.length > 12 ? 5 : 9, symbol: "circle-open", color: layer.colour, line: { width: 1.5 } };
    return [{ x: positions(chart, layer), y: layer.y, mode: "markers", cliponaxis: false, marker, ...hover(texts) }];
  },
  bar(chart, layer) {
    const texts = layer.y.map((value) => written(value, chart.format));
    return [{
      type: "bar", orientation: "h", y: positions(chart, layer), x: layer.y, marker: { color: layer.colour },
      text: texts.map(asText), textposition: "outside", constraintext: "none", cliponaxis: false, textfont: { size: 11 },
      ...hover(texts.map((text, index) => `${layer.x[index]}, ${named(layer, text)}`)),
    }];
  },
  points(chart, layer) {
    const colours = layer.shade ? { color: layer.shade, colorscale: LOW_TO_HIGH, cmin: 0, cmax: 1 } : { color: layer.colour };
    const up = (value) => chart.y_labels?.[Math.round(value)] ?? written(value, chart.format);
    const across = (value) => (chart.x_type === "number" ? written(value, chart.format) : value);
    return [{
      x: positions(chart, layer), y: layer.y, mode: "markers", cliponaxis: false,
      marker: { size: layer.y.length > 100 ? 5 : 7, opacity: 0.65, symbol: layer.dash === "solid" ? "circle" : "diamond-open", ...colours },
      ...hover(layer.y.map((value, index) => layer.labels?.[index] ?? `${across(layer.x[index])}, ${up(value)}`)),
    }];
  },
  heatmap(chart, layer, width) {
    const texts = layer.cells.map((row) => row.map((value) => written(value, chart.format)));
    const colours = chart.centre == null
      ? { colorscale: [[0, "#f6f8fa"], [1, "#5ba3d0"]] }
      : { colorscale: [[0, "#5ba3d0"], [0.5, "#f8f8f6"], [1, "#ea9a5b"]], zmid: chart.centre };
    // Where the cells have no room for their numbers, a scale stands in.
    const widest = (labels, size) => Math.max(...labels.map((label) => textWidth(label, size)));
    const room = width - 40 - Math.min(widest(chart.y_labels, 12), LABEL_SHARE * width) - (chart.x_title ? 30 : 0);
    const numbered = room / chart.x.length >= widest(texts.flat(), 11) + 6, ends = extent(layer.cells.flat());
    const colorbar = { orientation: "h", thickness: 8, outlinewidth: 0, len: 0.8, tickvals: ends, ticktext: ends.map((end) => asText(written(end, chart.format))) };
    return [{
      type: "heatmap", z: layer.cells, ...colours, showscale: !numbered, colorbar, xgap: 1, ygap: 1, hoverongaps: false,
      text: texts.map((row) => row.map(asText)), textfont: { size: 11, color: NAMED_COLOURS.ink },
      texttemplate: numbered ? "%{text}" : "",
      hovertext: texts.map((row, down) => row.map((text, along) => asText(`${chart.y_labels[down]}, ${chart.x[along]}: ${text}`))),
      hovertemplate: "%{hovertext}<extra></extra>",
    }];
  },
};
