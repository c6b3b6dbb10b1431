// Values with their standard errors. Bars are in parts of each value, so that rows compare.

// The value to the second digit of its error.
function formatEstimate(value, error) {
  const places = Math.floor(Math.log10(Math.abs(value))) - Math.floor(Math.log10(error));
  return formatNumber(value, Number.isFinite(places) ? clamp(places + 2, 1, 8) : 4);
}

function estimateSize({ value, error, start }) {
  return Math.abs(value) || Math.abs(start) || error || 1;
}

// The share of a value that half the track stands for.
function estimateReach(estimates) {
  const shares = estimates.flatMap((row) =>
    [Math.abs(row.start - row.value), 2 * row.error].map((length) => length / estimateSize(row)),
  );
  const most = shares.filter(Number.isFinite).reduce((a, b) => Math.max(a, b), 1e-3);
  return Math.min(roundStep(most), 1);
}

function estimateTrack(row, reach) {
  const percent = (length) => clamp((50 * length) / (reach * estimateSize(row)), -50, 50);
  const mark = (kind, offset, half) => {
    const made = element("span", kind);
    made.style.left = `${50 + offset - half}%`;
    if (half) made.style.width = `${2 * half}%`;
    return Number.isNaN(offset + half) ? null : made;
  };
  const start = percent(row.start - row.value);
  const isFree = row.error === Infinity;
  return element(
    "div",
    "track",
    isFree
      ? mark("free", 0, 50)
      : [mark("twice", 0, percent(2 * row.error)), mark("once", 0, percent(row.error))],
    mark(Math.abs(start) === 50 ? "start beyond" : "start", start, 0),
    Number.isFinite(row.value) && mark("fitted", 0, 0),
  );
}

function estimatesView({ title, parts }) {
  const reach = estimateReach(parts);
  const hasStarts = parts.some(({ start }) => start !== undefined);
  const rows = parts.map((row) =>
    element(
      "tr",
      row.tone ?? "",
      element("td", "name", row.title, row.remark && element("span", "remark", row.remark)),
      element("td", "number", element("b", {}, formatEstimate(row.value, row.error))),
      element("td", "error", row.error !== undefined && `\u00b1 ${formatNumber(row.error, 2)}`),
      element("td", "faint", shownUnit(row.unit)),
      hasStarts && element("td", "number faint", formatNumber(row.start)),
      element("td", "bars", estimateTrack(row, reach)),
    ),
  );
  const limit = `${formatNumber(100 * reach)}%`;
  const ruler = [MINUS + limit, "value", `+${limit}`].map((text) => element("span", {}, text));
  const heads = [
    element("th", {}, "Name"),
    element("th", "number", "Value"),
    element("th", { colspan: 2 }, "Standard error"),
    hasStarts && element("th", "number", "Start"),
    element("th", "bars", element("div", "ruler", ruler)),
  ];
  const table = element(
    "table",
    {},
    element("thead", {}, element("tr", {}, heads)),
    element("tbody", {}, rows),
  );
  const key = `Bars span one and two standard errors.${hasStarts ? " A ring marks the start." : ""}`;
  return card(
    "table estimates",
    title,
    element("div", "scroller", table),
    element("p", "caption", key),
  );
}
