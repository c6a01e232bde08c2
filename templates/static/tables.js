// Sorting a table by a column. What is missing goes last either way.

const COLLATOR = new Intl.Collator(undefined, { numeric: true });

function sortBy(heading) {
  const table = heading.closest("table"), isText = heading.classList.contains("text");
  const ascending = heading.ariaSort ? heading.ariaSort === "descending" : isText;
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
