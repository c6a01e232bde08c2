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

// The values of one series that a model's fit did not take as given: its rows of changes.csv.
function changesOf(model, node, scale, actual) {
  const given = new Map(actual.x.map((period, index) => [period, actual.y[index]]));
  return SERIES.changes[model].map(({ name, reason, starts, ordinals, used }) => {
    const own = (values) => values.slice(starts[node], starts[node + 1]);
    const marks = own(ordinals).map((ordinal, index) => ({ x: scale.periods[ordinal - scale.first], used: own(used)[index] })).filter(({ x }) => x >= actual.x[0]);
    return {
      name, mark: "rings", colour: reason === "stray" ? 1 : reason === "shock" ? "grey" : 3,
      x: marks.map(({ x }) => x), y: marks.map(({ x, used }) => given.get(x) ?? used), used: marks.map(({ used }) => used),
    };
  });
}

// One node's chart, from the descriptions of tourcast/report/series_charts.py.
function seriesChart(chart) {
  const node = Number(chart.node), own = SERIES.scales.period;
  const scale = SERIES.scales[chart.scale]?.shows[chart.show] ? SERIES.scales[chart.scale] : own, show = scale.shows[chart.show];
  const past = valuesOf(scale.actual.y, node), begins = scale.actual.y.first + past.findIndex(Number.isFinite);
  const recent = show.from ?? scale.actual.y.first + past.findLastIndex(Number.isFinite) + 1 - scale.recent;
  const from = chart.history === "all" ? 0 : recent;

  function resolved(layer) {
    const track = layer.y ?? layer.lower, values = valuesOf(track, node);
    const first = Math.max(values.findIndex(Number.isFinite), from - track.first, 0), stop = values.findLastIndex(Number.isFinite) + 1;
    const lines = ["y", "lower", "upper"].filter((part) => layer[part]).map((part) => [part, valuesOf(layer[part], node).slice(first, stop)]);
    const periods = scale.periods.slice(track.first - 1 - scale.first), before = past[track.first - 1 - scale.actual.y.first];
    const join = layer.joined && first === 0 && Number.isFinite(before) ? { x: periods[0], y: before } : null;
    return { ...layer, ...Object.fromEntries(lines), x: periods.slice(first + 1, stop + 1), join };
  }
  const actual = resolved(scale.actual), layers = show.layers.filter((layer) => !(chart.small && layer.is_detail)).map(resolved);
  const changes = show.model != null && scale === own ? changesOf(show.model, node, scale, actual) : [];

  // A period is drawn at its first day, so a window reaches half a period to either side.
  const months = 6 / scale.per_year + (scale === own ? 0 : SERIES.year_starts - 1), edge = (period) => Date.parse(dateOf(period)) - months * 2.629746e9;
  return {
    ...chart, mark: "line", x_type: "period", x_title: _("Period"), series: SERIES.names[node], times: SERIES.unit.times, unit: SERIES.unit.name,
    choice: show.label, step: scale === own ? "" : _("by year"), has_earlier: begins < recent,
    layers: [actual, ...changes, ...layers].filter((layer) => layer.x.length),
    shades: SERIES.shocks.filter((shock) => shock.touched[node]).map(({ name, from, until }) => ({ name, from: edge(from), to: edge(until) })),
    untested: show.untested ? edge(show.untested) : undefined,
  };
}
