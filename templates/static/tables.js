// Sorting a table by a column, and copying it.

const COLLATOR = new Intl.Collator(undefined, { numeric: true });

// What is missing goes last either way.
function sortBy(heading, ascending) {
  const table = heading.closest("table"), isText = heading.classList.contains("text");
  ascending ??= heading.ariaSort ? heading.ariaSort === "descending" : isText;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = ascending ? "ascending" : "descending";
  const keyed = [...table.tBodies[0].rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, key: isText ? cell.textContent : parseFloat(cell.dataset.value) };
  });
  const order = (one, other) => (ascending ? 1 : -1) * (isText ? COLLATOR.compare(one, other) : one - other);
  keyed.sort((one, other) => Number.isNaN(one.key) - Number.isNaN(other.key) || order(one.key, other.key) || 0);
  table.tBodies[0].append(...keyed.map(({ row }) => row));
}

for (const heading of document.querySelectorAll("table[data-sortable] thead th")) {
  heading.append(element("button", { type: "button", onclick: () => sortBy(heading) }, ...heading.childNodes));
}

// A number as it is shown, but as a spreadsheet reads one: with a plain minus, no separators and no "M". Its decimal
// mark is that of the reader's own system, which the spreadsheet shares.
function copied(cell) {
  const text = cell.textContent.replace(/\s+/g, " ").trim(), value = parseFloat(cell.dataset.value);
  if (Number.isNaN(value)) return cell.tagName === "TD" && text === "–" ? "" : inert(text).replace(/^".*/, (all) => `"${all.replaceAll('"', '""')}"`);
  const [whole, decimals = ""] = text.match(/\d[\d.,\s’]*/)[0].split(decimalMark()), isPercent = text.includes("%");
  const digits = Math.min(Math.max((whole + decimals).replace(/\D/g, "").replace(/^0+/, "").length, 1), 15);
  const shown = Number(`${whole.replace(/\D/g, "")}.${decimals.replace(/\D/g, "")}0`) * (value < 0 ? -1 : 1) || 0;
  const number = /[\p{L}×]/u.test(text) ? Number((value * (isPercent ? 100 : 1)).toPrecision(Math.max(digits, 3))) : shown;
  return number.toLocaleString(undefined, { useGrouping: false, maximumSignificantDigits: 15, numberingSystem: "latn" }).replace("−", "-").replace(/\p{Cf}/gu, "") + (isPercent ? "%" : "");
}

// The older command, since the clipboard's own interface needs a permission that a file on disk may not get.
function copy(table, button) {
  const rows = [...table.querySelectorAll("tr:not([hidden])")].map((row) => [...row.cells].map(copied).join("\t"));
  document.addEventListener("copy", (event) => {
    event.clipboardData.setData("text/plain", `${rows.join("\n")}\n`);
    event.preventDefault();
  }, { once: true });
  if (!document.execCommand("copy")) return;
  button.textContent = _("Copied");
  setTimeout(() => (button.textContent = _("Copy table")), 1500);
}

for (const table of document.querySelectorAll(".table")) {
  const button = element("button", { type: "button", className: "tool copy", onclick: () => copy(table, button) }, _("Copy table"));
  table.append(element("footer", {}, button));
}
