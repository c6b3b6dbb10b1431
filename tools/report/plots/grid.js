// Plots that follow each other: they share a legend if they can, and timed ones share their zoom.

const FIRST_PLOTS = 12; // of many; the rest are built on request
const LONGEST_LEGEND = 24;

function legendEntries(plot) {
  const named = plot.series.filter(({ title }) => title);
  return [...new Map(named.map(({ title, look }) => [title, look]))].slice(0, LONGEST_LEGEND);
}

class PlotGrid {
  plots = [];
  hiddenNames = new Set();
  #switches = [];

  constructor(records, { clock, signal }) {
    this.clock = clock;
    this.legend = element("div", "legend");
    this.unzoom = element(
      "button",
      { class: "toggle", hidden: "", click: () => this.#unzoomAll() },
      "Zoom out",
    );
    this.cells = element("div", `plots of${Math.min(records.filter((r) => !r.isWide).length, 5)}`);
    this.view = element(
      "div",
      "grid",
      element("div", "above", this.legend, this.unzoom),
      this.cells,
    );
    this.sizes = new ResizeObserver((changes) => {
      const changed = new Set(changes.map(({ target }) => target));
      for (const plot of this.plots) if (changed.has(plot.area)) plot.draw();
    });
    signal.addEventListener("abort", () => this.sizes.disconnect());
    clock.listen(() => this.plots.forEach((plot) => plot.showTime()), signal);

    const first = records.length > 1.5 * FIRST_PLOTS ? FIRST_PLOTS : records.length;
    this.#add(records.slice(0, first));
    const click = () => (more.remove(), this.#add(records.slice(first)));
    const more = element("button", { class: "toggle more", click }, `Show all ${records.length}`);
    if (first < records.length) this.view.append(more);
  }

  #add(records) {
    const added = records.map((record) => new Plot(record, this));
    const lists = added.map(legendEntries);
    const all = lists.flat();
    const shared = new Map(all);
    const agree = all.every(([title, look]) => shared.get(title) === look);
    const longest = Math.max(...lists.map((list) => list.length));
    const isShared = added.length > 1 && agree && shared.size === longest;
    if (isShared && longest > 1 && !this.plots.length)
      this.legend.append(...this.#legendOf([...shared]));
    added.forEach((plot, i) => {
      if (!isShared && lists[i].length > 1)
        plot.view.append(element("div", "legend", this.#legendOf(lists[i])));
      this.plots.push(plot);
      this.cells.append(plot.view);
      this.sizes.observe(plot.area);
    });
  }

  #legendOf(entries) {
    return entries.map(([title, look]) => {
      const attributes = { "aria-pressed": true, click: () => this.#flip(title) };
      const button = element("button", attributes, swatch(look), title);
      this.#switches.push({ title, button });
      return button;
    });
  }

  #flip(name) {
    if (!this.hiddenNames.delete(name)) this.hiddenNames.add(name);
    for (const { title, button } of this.#switches)
      button.setAttribute("aria-pressed", !this.hiddenNames.has(title));
    for (const plot of this.plots) plot.draw();
  }

  #unzoomAll() {
    for (const plot of this.plots) if (plot.zoom) this.zoomTo(plot, null);
  }

  zoomTo(origin, range) {
    for (const plot of this.plots) {
      if (plot !== origin && !(plot.record.isTimed && origin.record.isTimed)) continue;
      plot.zoom = range;
      plot.draw();
    }
    this.unzoom.hidden = !this.plots.some((plot) => plot.zoom);
  }
}
