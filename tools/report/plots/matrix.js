// A square matrix with entries from -1 to 1, as coloured cells.

const LONGEST_LABEL = 34; // [characters]

function matrixView({ title, labels, entries, count }) {
  const values = unpack(entries);
  const size = labels.length;
  const cell = clamp(Math.floor(720 / size), 14, 46); // [px]
  const short = labels.map((label) =>
    label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1)}\u2026` : label,
  );
  const left = 34 + CHARACTER_WIDTH * Math.max(...short.map((label) => label.length));
  const top = 18;
  const marks = short.flatMap((label, i) => {
    const middle = (i + 0.5) * cell;
    const isNumbered = cell >= 17 || i % 2 === 0;
    return [
      drawing(
        "text",
        { class: "name", x: left - 26, y: top + middle + 4, "text-anchor": "end" },
        label,
      ),
      drawing("text", { x: left - 6, y: top + middle + 4, "text-anchor": "end" }, `${i + 1}`),
      isNumbered &&
        drawing("text", { x: left + middle, y: top - 6, "text-anchor": "middle" }, `${i + 1}`),
    ];
  });
  values.forEach((value, at) => {
    const [row, column] = [Math.floor(at / size), at % size];
    const [x, y] = [left + column * cell, top + row * cell];
    const isBlank = row === column || !Number.isFinite(value);
    const text = Number.isFinite(value) ? typeset(value.toFixed(2)) : DASH;
    const box = { x, y, width: cell - 1, height: cell - 1, rx: 2 };
    const strength = isBlank ? 1 : 0.04 + 0.96 * Math.min(Math.abs(value), 1) ** 1.5;
    const paint = {
      class: isBlank ? "blank" : value < 0 ? "negative" : "positive",
      opacity: strength,
    };
    const hint = drawing("title", {}, `${labels[row]}\n${labels[column]}\n${formatNumber(value)}`);
    marks.push(drawing("rect", { ...box, ...paint }, hint));
    if (cell < 36 || row === column) return;
    const place = { x: x + cell / 2, y: y + cell / 2 + 3, "text-anchor": "middle" };
    marks.push(
      drawing(
        "text",
        { ...place, class: strength > 0.6 && !isBlank ? "entry strong" : "entry" },
        text,
      ),
    );
  });
  const picture = drawing("svg", { width: left + size * cell, height: top + size * cell }, marks);
  const choice = count > size && `The ${size} of ${count} rows with the strongest entries.`;
  const key = element(
    "p",
    "caption",
    `${MINUS}1`,
    element("span", "ramp"),
    "+1",
    element("span", {}, choice),
  );
  return card("matrix", title, element("div", "sideways", picture), key);
}
