// A chart as a picture that stands alone: with its title, legend, unit and source.

const PICTURE = { width: 960, margin: 24 };

function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function keyOf({ mark, colour, dash, depth = 1 }, x, y) {
  if (mark === "line") return svgElement("path", { d: `M${x} ${y}h20`, stroke: colour, "stroke-width": 2.5, "stroke-dasharray": { dash: "6 3", dot: "2 3" }[dash] ?? "none" });
  if (mark === "rings" || mark === "points") return svgElement("circle", { cx: x + 10, cy: y, r: 4.5, stroke: colour, "stroke-width": 1.5, fill: mark === "points" && dash === "solid" ? colour : "none" });
  return svgElement("rect", { x, y: y - 6, width: 20, height: 12, fill: colour, opacity: mark === "band" ? 1 - 0.85 ** depth : 1 });
}

async function svgOf(chart, { title, notes, source }) {
  const { width, margin } = PICTURE, inner = width - 2 * margin, mirrored = document.dir === "rtl", parts = [];
  const place = (offset, size) => (mirrored ? width - margin - offset - size : margin + offset);
  let y = margin;
  const text = (line, offset, size, style) => svgElement("text", { x: place(offset, 0), y, "font-size": size, direction: mirrored ? "rtl" : "ltr", ...style }, line);
  function write(paragraph, size, style = { fill: MUTED }) {
    for (const line of paragraph ? wrapped(paragraph, 0.92 * inner, size) : []) {
      y += 1.5 * size;
      parts.push(text(line, 0, size, style));
    }
  }
  write(title, 20, { "font-weight": "bold" });
  write(notes, 13);

  const layers = layersOf(chart);
  let offset = Infinity;
  for (const layer of namedLayers(layers)) {
    const size = 26 + textWidth(layer.name, 13);
    if (offset + size > inner) [offset, y] = [0, y + 22];
    parts.push(keyOf(layer, place(offset, 20), y - 4), text(`\u2068${layer.name}\u2069`, offset + 26, 13, {}));
    offset += size + 18;
  }

  const layout = layoutOf({ ...chart, height: chart.x_type === "period" ? 420 : chart.height }, layers, inner);
  const drawn = await Plotly.toImage({ data: tracesOf(chart, layers, inner), layout }, { format: "svg", width: inner, height: layout.height, imageDataOnly: true });
  parts.push(svgElement("g", { transform: `translate(${margin} ${y + 10})` }, new DOMParser().parseFromString(drawn, "image/svg+xml").documentElement));
  y += layout.height + 14;
  write(source, 12);
  const size = { width, height: Math.ceil(y + margin) };
  const picture = svgElement("svg", { ...size, viewBox: `0 0 ${width} ${size.height}`, "font-family": FONT, fill: NAMED_COLOURS.ink }, svgElement("rect", { ...size, fill: "#fff" }), ...parts);
  return new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" });
}

// At twice the size, so that it stays sharp on a slide.
async function pngOf(chart, captions) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(await svgOf(chart, captions)) });
  await image.decode();
  const canvas = new OffscreenCanvas(2 * image.width, 2 * image.height);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}
