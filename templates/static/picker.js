// Choosing a series: by search, from the list, or from the table.

function filled(cell, value, format, missing) {
  if (format) cell.dataset.value = value ?? "";
  cell.textContent = value == null ? missing : format ? written(value, format) : value;
  return cell;
}

function startPicker(explorer) {
  const picker = explorer.querySelector("#series-picker"), search = explorer.querySelector("#series-search");
  const rows = [...document.querySelectorAll("#series-table tbody tr")];
  // So that "istanbul" finds İstanbul, and "mugla" Muğla.
  const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ı", "i");
  const names = SERIES.names.map(folded), options = SERIES.names.map((name, node) => new Option(name, node));

  function showFigures() {
    const box = explorer.querySelector("#series-figures");
    const chart = chartOf(explorer.querySelector("figure"), { scale: box.dataset.scale });
    const [headings, ...figures] = rowsOf({ ...chart, layers: chart.layers.filter((layer) => layer.mark !== "rings") });
    const formats = headings.map((heading) => (heading === SERIES.scales.period.actual.name ? "number" : "rounded"));
    const row = ([period, ...values]) => element("tr", {}, element("th", { scope: "row" }, period),
      ...values.map((value, index) => filled(element("td"), value, formats[index + 1], "")));
    const head = headings.map((heading, index) => element("th", { scope: "col", className: index ? "" : "text" }, heading));
    box.replaceChildren(element("table", {}, element("thead", {}, element("tr", {}, ...head)), element("tbody", {}, ...figures.map(row))));
  }

  // The table of all series shows the chosen model or what-if, and under any other choice the headline.
  function followChoice() {
    const { columns, choices } = JSON.parse(document.getElementById("series-choices").textContent);
    const chosen = choices[explorer.querySelector("[data-sets=show]").value] ?? choices["model:0"];
    if (!chosen) return;
    const table = document.getElementById("series-table"), headings = table.querySelectorAll("thead th");
    table.querySelector(".caption b").textContent = table.querySelector(".scroll").ariaLabel = chosen.title;
    columns.forEach((name, column) => chosen[name]?.forEach((value, node) => filled(rows[node].cells[column], value, headings[column].dataset.format, "–")));
    const sorted = table.querySelector("[aria-sort]");
    if (sorted) sortBy(sorted, sorted.ariaSort === "ascending");
  }

  function choose(node) {
    picker.value = node;
    picker.dispatchEvent(new Event("change", { bubbles: true }));
  }

  search.addEventListener("input", () => {
    const words = folded(search.value).split(/\s+/), chosen = picker.value;
    const matches = names.map((name) => words.every((word) => name.includes(word)));
    const found = options.filter((_, node) => matches[node]);
    rows.forEach((row, node) => (row.hidden = !matches[node]));
    explorer.querySelector("#series-found").textContent = search.value ? (found.length ? _("{count} series found", { count: found.length }) : _("No series found")) : "";
    explorer.classList.toggle("empty", !found.length);
    if (!found.length) return;
    picker.replaceChildren(...found);
    const exact = names.indexOf(folded(search.value.trim()));
    choose(exact >= 0 ? exact : matches[chosen] ? chosen : found[0].value);
  });
  rows.forEach((row, node) => {
    const onclick = () => {
      choose(node);
      explorer.scrollIntoView();
      picker.focus({ preventScroll: true });
    };
    row.cells[0].append(element("button", { type: "button", onclick }, ...row.cells[0].childNodes));
  });
  explorer.addEventListener("change", showFigures);
  if (document.getElementById("series-choices")) explorer.querySelector("[data-sets=show]")?.addEventListener("change", followChoice);
  picker.append(...options);
  showFigures();
}

if (document.getElementById("explorer")) startPicker(document.getElementById("explorer"));
