// A table that sorts by a click on a heading.

function compareCells(a, b) {
  if (a?.value !== undefined && b?.value !== undefined)
    return (a.value > b.value) - (a.value < b.value);
  if (a?.value !== undefined || b?.value !== undefined) return a?.value === undefined ? 1 : -1;
  return (a?.text ?? "").localeCompare(b?.text ?? "", "en", { numeric: true });
}

function tableView({ title, headings, parts }) {
  const width = Math.max(headings.length, 1);
  const isNumeric = headings.map((_, column) =>
    parts.some((cell, i) => i % width === column && cell.text === undefined),
  );
  const alignment = (column) => (isNumeric[column] ? "number" : "");
  const rows = [];
  for (let start = 0; start < parts.length; start += width) {
    const cells = parts.slice(start, start + width);
    const shown = cells.map(({ text, value, tone }, column) =>
      element("td", `${alignment(column)} ${tone ?? ""}`, text ?? formatNumber(value)),
    );
    rows.push({ cells, view: element("tr", {}, shown) });
  }
  const body = element(
    "tbody",
    {},
    rows.map((row) => row.view),
  );

  // Clicks go through rising, falling and the order as written.
  function sortBy(column) {
    const order =
      { ascending: "descending", descending: "none" }[heads[column].ariaSort] ?? "ascending";
    heads.forEach((head, i) => (head.ariaSort = i === column ? order : "none"));
    const sign = { ascending: 1, descending: -1, none: 0 }[order];
    for (const row of [...rows].sort(
      (a, b) => sign * compareCells(a.cells[column], b.cells[column]),
    ))
      body.append(row.view);
  }

  const heads = headings.map((heading, column) =>
    element("th", alignment(column), element("button", { click: () => sortBy(column) }, heading)),
  );
  const table = element("table", {}, element("thead", {}, element("tr", {}, heads)), body);
  return card("table", title, element("div", "scroller", table));
}
