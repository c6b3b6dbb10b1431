// A pointer on a plot: hovering reads values, a click moves the replay, and a drag zooms.

const MOST_READINGS = 12;
const SHORTEST_DRAG = 6; // [px]

function swatch(look) {
  const d = look.startsWith("points") ? "M9 5h0" : "M2 5h14";
  const path = drawing("path", { class: `series ${look} ${d.endsWith("h0") ? "dots" : ""}`, d });
  return drawing("svg", { class: "swatch", viewBox: "0 0 18 10" }, path);
}

function nearestPoint(plot, { x, style }, share) {
  if (style === "steps") return Math.max(countUpTo(x, plot.x.valueAt(share)) - 1, 0);
  const distance = (i) => Math.abs(plot.x.share(x[i]) - share);
  return x.reduce((best, _, i) => (distance(i) < distance(best) ? i : best), 0);
}

function readings(plot, share) {
  const { isTimed, xLabel, xUnit } = plot.record;
  const shown = plot.shownSeries.filter(({ x }) => x.length).slice(-MOST_READINGS);
  const points = shown.map((series) => nearestPoint(plot, series, share));
  const rows = shown.map(({ look, title, y }, i) =>
    element(
      "div",
      {},
      swatch(look),
      element("span", {}, title),
      element("b", {}, formatNumber(y[points[i]], 5)),
    ),
  );
  const x = formatNumber(shown.at(-1)?.x[points.at(-1)], 5);
  return [
    element("div", "at", isTimed ? `${x} s` : `${xLabel ?? ""} ${x} ${shownUnit(xUnit)}`),
    ...rows,
  ];
}

function followPointer(plot) {
  const band = element("div", { class: "band", hidden: "" });
  const tip = element("div", { class: "tip", hidden: "" });
  let pressedAt = null; // a share of the width

  function shareOf({ clientX }) {
    const { left, width } = plot.box;
    return clamp((clientX - plot.area.getBoundingClientRect().left - left) / width, 0, 1);
  }

  function pointermove(event) {
    if (!plot.box) return;
    const { left, width, height } = plot.box;
    const share = shareOf(event);
    const other = pressedAt ?? share;
    Object.assign(band.style, {
      left: `${left + Math.min(share, other) * width}px`,
      width: `${Math.abs(share - other) * width}px`,
      height: `${height}px`,
    });
    band.hidden = tip.hidden = false;
    tip.replaceChildren(...readings(plot, share));
    const beside = left + share * width + (share < 0.5 ? 12 : -12 - tip.offsetWidth);
    tip.style.left = `${clamp(beside, 0, Math.max(plot.area.clientWidth - tip.offsetWidth, 0))}px`;
  }

  function pointerdown(event) {
    if (!plot.box || event.button) return;
    pressedAt = shareOf(event);
    plot.area.setPointerCapture(event.pointerId);
  }

  function pointerup(event) {
    if (pressedAt === null) return;
    const ends = [pressedAt, shareOf(event)].sort((a, b) => a - b);
    const range = ends.map((share) => plot.x.valueAt(share));
    pointerleave();
    if ((ends[1] - ends[0]) * plot.box.width >= SHORTEST_DRAG) plot.grid.zoomTo(plot, range);
    else if (plot.record.isTimed) plot.grid.clock.seek(range[0]);
  }

  function pointerleave() {
    pressedAt = null;
    band.hidden = tip.hidden = true;
  }

  const dblclick = () => plot.grid.zoomTo(plot, null);
  const listeners = { pointermove, pointerdown, pointerup, pointerleave, dblclick };
  fill(plot.area, { ...listeners, pointercancel: pointerleave }, [band, tip]);
}
