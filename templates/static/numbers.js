// Numbers as tourcast/report/numbers.py writes them, in LOCALE and with its SUFFIXES.
const writers = new Map();

// A text in the report's language, with its parameters filled in.
const _ = (english, parameters = {}) => (WORDS[english] ?? english).replace(/\{(\w+)\}/g, (whole, name) => parameters[name]);

function writer(decimals, style = "decimal") {
  const key = style + decimals;
  if (!writers.has(key)) {
    writers.set(key, new Intl.NumberFormat(LOCALE, {
      style, minimumFractionDigits: decimals, maximumFractionDigits: decimals,
      numberingSystem: "latn", useGrouping: "always", roundingMode: "halfEven",
    }));
  }
  return writers.get(key);
}

function fixed(value, decimals, style) {
  const text = writer(decimals, style).format(Math.abs(value)).replaceAll("\u200e", "");
  return (value < 0 && /[1-9]/.test(text) ? "−" : "") + text;
}

function decimalMark() {
  return writer(1).formatToParts(0.5).find((part) => part.type === "decimal").value;
}

const FORMATS = {
  number(value) {
    const size = Math.abs(value);
    if (size >= 99.95 || Number.isInteger(value) || size < 1e-9) return fixed(value, 0);
    return fixed(value, Math.min(2 - Math.floor(Math.log10(size.toPrecision(3))), 9));
  },
  rounded: (value) => FORMATS.number(Number(value.toPrecision(3))),
  signed: (value) => (value > 0 ? "+" : "") + FORMATS.number(value),
  short(value) {
    const rounded = Number(value.toPrecision(3));
    const [size, suffix] = SUFFIXES.find(([size]) => Math.abs(rounded) >= size) ?? [];
    return suffix ? suffix.replace("{number}", FORMATS.number(rounded / size)) : FORMATS.number(rounded);
  },
  score(value) {
    const size = Math.abs(value);
    return size >= 1e6 ? FORMATS.short(value) : size >= 0.1 && size < 10 ? fixed(value, 3) : FORMATS.number(value);
  },
  percent(fraction) {
    const size = Math.abs(100 * fraction);
    return fixed(fraction, size >= 9.95 || Number.isInteger(Number(size.toFixed(9))) ? 0 : 1, "percent");
  },
  change: (fraction) => (fraction >= 5e-4 ? "+" : "") + FORMATS.percent(fraction),
};

function written(value, format = "short") {
  return Number.isFinite(value) ? (FORMATS[format] ?? FORMATS.short)(value) : "–";
}
