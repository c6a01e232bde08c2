// Charts of the report's series, from the data that tourcast/report/chart_data.py packs.

const { numbers: PACKED, index: SERIES } = JSON.parse(document.getElementById("chart-data").textContent) ?? {};

// Decodes one node's part of a track and nothing else, so that opening a large report costs little.
function valuesOf(track, node) {
  const size = SERIES.precision, start = (node * SERIES.width + track.offset) * size;
  const text = atob(PACKED.slice(Math.floor(start / 3) * 4, Math.ceil((start + track.length * size) / 3) * 4));
  const bytes = new DataView(Uint8Array.from(text, (letter) => letter.charCodeAt(0)).buffer, start % 3);
  const read = (index) => (size === 8 ? bytes.getFloat64(8 * index, true) : Number(bytes.getFloat32(4 * index, true).toPrecision(7)));
  return Array.from({ length: track.length }, (_, index) => read(index)).map((value) => (Number.isFinite(value) ? value : null));
}

function periodName(ordinal, perYear) {
  const year = Math.floor(ordinal / perYear), part = (ordinal % perYear) + 1;
  if (perYear === 1 && SERIES.year_starts > 1) return `${year}/${String(year + 1).slice(2)}`;
  return perYear === 1 ? `${year}` : perYear === 4 ? `${year}-Q${part}` : `${year}-${String(part).padStart(2, "0")}`;
}

function seriesChart(chart) {
  const node = Number(chart.node), [show, position] = chart.show.split(":");
  const scale = (show !== "shock" && SERIES.scales[chart.scale]) || SERIES.scales.period, perYear = scale.per_year;

  // Decades of history would squeeze the forecast into a corner.
  const future = scale.models[0].point, afterActuals = scale.actual.first + valuesOf(scale.actual, node).findLastIndex(Number.isFinite) + 1;
  const recent = afterActuals - Math.max(3 * future.length, perYear === 1 ? 20 : 6 * perYear);
  const from = chart.history === "all" || show === "fitted" ? 0 : show === "shock" ? Math.min(recent, scale.without[position].first - 3 * perYear) : recent;

  function line(name, track, style) {
    const y = valuesOf(track, node), first = Math.max(y.findIndex(Number.isFinite), from - track.first, 0), stop = y.findLastIndex(Number.isFinite) + 1;
    const x = y.map((_, index) => periodName(track.first + index, perYear));
    return { name, x: x.slice(first, stop), y: y.slice(first, stop), ...style };
  }
  const actual = line("Actual", scale.actual, { colour: "ink" });
  function joinTo(track) {
    const x = periodName(track.first - 1, perYear), y = actual.y[actual.x.indexOf(x)];
    return Number.isFinite(y) && Number.isFinite(valuesOf(track, node)[0]) ? { x, y } : null;
  }
  const ahead = (name, track, style) => line(name, track, { join: joinTo(track), ...style });

  function fan(model, name, colour) {
    const ranges = chart.small || show === "what_if" ? model.ranges.slice(0, 1) : model.ranges;
    const bands = ranges.map(([lower, upper], index) => {
      const { x, y } = line("", lower);
      return { name: `${written(SERIES.levels[index] / 100, "percent")} range`, mark: "band", depth: ranges.length - index, x, lower: y, upper: line("", upper).y, colour, join: joinTo(lower) };
    });
    return [ahead(name, model.point, { colour }), ...bands];
  }
  const model = scale.models[position], headline = scale.models[0];
  const layers = {
    model: () => [
      ...fan(model, scale.models.length > 1 ? `Forecast (${model.name})` : "Forecast", 0),
      ...(model === headline && scale.unadjusted ? [ahead("Unadjusted", scale.unadjusted, { colour: "grey", dash: "dash" })] : []),
    ],
    fitted: () => [...(model.fitted ? [line("Estimated", model.fitted, { colour: 1, dash: "dot" })] : []), ahead("Forecast", model.point, { colour: 0 })],
    models: () => scale.models.map(({ name, point }, colour) => ahead(name, point, { colour })),
    what_if: () => [ahead("Baseline", scale.what_ifs[position].baseline, { colour: 0, dash: "dash" }), ...fan(scale.what_ifs[position], "What if", 1)],
    shock: () => [ahead("Forecast", headline.point, { colour: 0 }), ahead("Without the shock", scale.without[position], { colour: 1, dash: "dash" })],
  }[show]();
  const overlays = scale.overlays.map(({ name, track }, index) => line(name, track, { colour: 2 + index, dash: "dot", markers: true, symbol: "diamond" }));

  // A period is drawn at its first day, so a window reaches half a period to either side.
  const own = SERIES.scales.period, half = 6 / perYear + (perYear === 1 && own.per_year > 1 ? SERIES.year_starts - 1 : 0);
  const edge = (ordinal) => Date.UTC(2000, 0, 1) + ((12 * ordinal) / own.per_year - 24000 - half) * 2.629746e9;
  const { first, length } = own.models[0].point;
  return {
    ...chart, mark: "line", x_type: "period", x_title: "Period", series: SERIES.names[node],
    layers: [actual, ...layers, ...(show === "shock" ? [] : overlays)].filter((layer) => layer.x.length),
    shades: SERIES.shocks.filter((shock) => shock.touched[node]).map(({ name, first, last }) => ({ name, from: edge(first), to: edge(last + 1) })),
    untested: show === "model" && model === headline && SERIES.tested < length ? edge(first + SERIES.tested) : undefined,
  };
}
