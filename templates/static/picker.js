// Choosing a series: by search, from the list, or from the table.

function startPicker(explorer) {
  const picker = explorer.querySelector("#series-picker"), search = explorer.querySelector("#series-search");
  const rows = [...document.querySelectorAll("#series-table tbody tr")];
  // So that "istanbul" finds İstanbul, and "mugla" Muğla.
  const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ı", "i");
  const names = SERIES.names.map(folded), options = SERIES.names.map((name, node) => new Option(name, node));

  function showFigures() {
    const box = explorer.querySelector("#series-figures");
    const [headings, ...figures] = rowsOf(chartOf(explorer.querySelector("figure"), { scale: box.dataset.scale }));
    const row = ([period, ...values]) => element("tr", {}, element("th", { scope: "row" }, period),
      ...values.map((value) => element("td", {}, value == null ? "" : written(value, "number"))));
    const head = headings.map((heading, index) => element("th", { scope: "col", className: index ? "" : "text" }, heading));
    box.replaceChildren(element("table", {}, element("thead", {}, element("tr", {}, ...head)), element("tbody", {}, ...figures.map(row))));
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
    explorer.querySelector("#series-found").textContent = search.value ? `${found.length || "No"} series found` : "";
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
  picker.append(...options);
  showFigures();
}

if (document.getElementById("explorer")) startPicker(document.getElementById("explorer"));
