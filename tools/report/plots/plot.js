// One plot of series, as SVG.

const COLOR_COUNT = 8;
const ROUND_OFF = 1e-13;
const CHARACTER_WIDTH = 7; // [px] of a tick's label

function readSeries(record) {
  let color = -1;
  return partsOf(record, "series").map((series) => {
    if (!series.isMuted && (!series.sharesColor || color < 0)) color++;
    const { x, y } = stock.trace[series.trace];
    const paint = series.isMuted ? "muted" : `color${color % COLOR_COUNT}`;
    return { ...series, x: unpack(x), y: unpack(y), look: `${series.style} ${paint}` };
  });
}

// A stroke of no length has round caps, which make it a dot.
function seriesPath({ x, y, style }, toX, toY, asDots) {
  let path = "";
  let isJoined = false;
  for (let i = 0; i < x.length; i++) {
    const [across, down] = [toX(x[i]), toY(y[i])];
    if (Number.isNaN(down)) isJoined = false;
    else if (!isJoined || asDots) path += `M${across} ${down}h0`;
    else path += style === "steps" ? `H${across}V${down}` : `L${across} ${down}`;
    isJoined = !Number.isNaN(down);
  }
  const last = x.length - 1;
  if (style === "steps" && isJoined && last > 0) path += `H${toX(2 * x[last] - x[last - 1])}`;
  return path;
}

function axisTitle(label, unit) {
  return [label, shownUnit(unit) && `[${shownUnit(unit)}]`].filter(Boolean).join(" ");
}

class Plot {
  zoom = null; // the range of x that is shown

  constructor(record, grid) {
    this.record = record;
    this.grid = grid;
    this.series = readSeries(record);
    this.svg = drawing("svg", { role: "img", "aria-label": record.title });
    this.cursor = element("div", { class: "cursor", hidden: "" });
    this.area = element("div", "area", this.svg, this.cursor);
    const quantity = element("span", "unit", axisTitle(record.yLabel, record.yUnit));
    const heading = element("h3", { title: record.title }, record.title, quantity);
    this.view = element("div", `card plot ${record.isWide ? "wide" : ""}`, heading, this.area);
    followPointer(this);
  }

  get shownSeries() {
    return this.series.filter((series) => !this.grid.hiddenNames.has(series.title));
  }

  // A level that is far from the data is left out, so that it does not flatten them.
  #fitScales() {
    const across = [Infinity, -Infinity];
    const up = [Infinity, -Infinity];
    const [from, to] = this.zoom ?? [-Infinity, Infinity];
    for (const { x, y } of this.shownSeries)
      for (let i = 0; i < x.length; i++) {
        extend(across, x[i]);
        if ((x[i + 1] ?? x[i]) >= from && (x[i - 1] ?? x[i]) <= to) extend(up, y[i]);
      }
    this.isEmpty = up[0] > up[1];
    const { xIsLog, yIsLog } = this.record;
    if (this.record.isTimed && !yIsLog && up.every((y) => Math.abs(y) < ROUND_OFF)) up.fill(0); // or noise would look like motion
    const hasDots = this.series.some(({ style }) => style === "marked" || style === "points");
    this.x = new Scale(this.zoom ?? across, xIsLog, hasDots && !this.zoom ? 0.02 : 0);
    this.y = new Scale(up, yIsLog, 0.07);
  }

  #axes(box, xTicks, yTicks, xTitle) {
    const bottom = box.top + box.height;
    const rules = yTicks.flatMap(({ value, label }) => {
      const y = Math.round(bottom - this.y.share(value) * box.height) + 0.5;
      return [
        drawing("path", {
          class: value ? "rule" : "rule zero",
          d: `M${box.left} ${y}h${box.width}`,
        }),
        drawing("text", { x: box.left - 6, y: y + 3.5, "text-anchor": "end" }, label),
      ];
    });
    const marks = xTicks.flatMap(({ value, label }) => {
      const x = Math.round(box.left + this.x.share(value) * box.width) + 0.5;
      const overhang = Math.max(
        x + (label.length * CHARACTER_WIDTH) / 2 - this.area.clientWidth,
        0,
      );
      return [
        drawing("path", { class: "rule", d: `M${x} ${box.top}V${bottom + 3}` }),
        drawing("text", { x: x - overhang, y: bottom + 16, "text-anchor": "middle" }, label),
      ];
    });
    const middle = { x: box.left + box.width / 2, "text-anchor": "middle" };
    return [
      ...rules,
      ...marks,
      drawing("text", { ...middle, y: bottom + 32 }, xTitle),
      drawing("text", { ...middle, y: box.height / 2 }, this.isEmpty && "nothing to show"),
    ];
  }

  #marks({ width, height }) {
    const pixels = (share, length) => Math.round(clamp(share, -1e3, 1e3) * length * 10) / 10;
    const toX = (value) => pixels(this.x.share(value), width);
    const toY = (value) => pixels(1 - this.y.share(value), height);
    const byDepth = this.shownSeries.sort((a, b) => !a.isMuted - !b.isMuted);
    return byDepth.flatMap((series) => {
      const spacing = width / series.x.length;
      const path = (look, asDots) =>
        drawing("path", {
          class: `series ${series.look} ${look}`,
          d: seriesPath(series, toX, toY, asDots),
        });
      const hasDots = series.style === "marked" ? spacing > 4 : series.x.length === 1;
      if (series.style === "points") return path(spacing > 4 ? "dots" : "fine dots", true);
      return hasDots ? [path("", false), path("dots", true)] : path("", false);
    });
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.area;
    if (!width) return;
    this.#fitScales();
    const { xLabel, xUnit, isTimed } = this.record;
    const xTitle = isTimed ? "" : axisTitle(xLabel, xUnit);
    const yTicks = this.y.ticks(height / 38);
    const left = 8 + CHARACTER_WIDTH * Math.max(4, ...yTicks.map(({ label }) => label.length));
    const box = {
      left,
      top: 4,
      width: Math.max(width - left - 4, 1),
      height: height - (xTitle ? 42 : 24),
    };
    const counts = !isTimed && this.series.every(({ x }) => x.every(Number.isInteger));
    const most = counts && !this.x.isLog ? this.x.high - this.x.low : Infinity;
    const xTicks = this.x.ticks(clamp(most, 1, Math.max(box.width / 62, 2)));
    if (isTimed && xTicks.length) xTicks.at(-1).label += " s";
    this.box = box;
    const inner = { x: box.left, y: box.top, width: box.width, height: box.height };
    this.svg.replaceChildren(
      ...this.#axes(box, xTicks, yTicks, xTitle),
      drawing("svg", inner, this.#marks(box)),
    );
    this.cursor.style.height = `${box.height}px`;
    this.showTime();
  }

  showTime() {
    if (!this.box || !this.record.isTimed) return;
    const share = this.x.share(this.grid.clock.time);
    this.cursor.hidden = !(share >= 0 && share <= 1.0001);
    this.cursor.style.transform = `translateX(${this.box.left + share * this.box.width}px)`;
  }
}
