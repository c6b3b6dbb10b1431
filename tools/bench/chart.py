"""A chart of the headline comparisons, from whichever of them have run."""

from pathlib import Path

FASTER, SLOWER = "#2a7ab0", "#c8642a"

_panels: dict[str, dict[str, float]] = {}


def add(title: str, speedups: dict[str, float]) -> None:
    """A panel. A speed-up is the peer's time over ours, so that under 1 is a loss."""
    _panels[title] = speedups


def save(path: Path, caption: str) -> bool:
    """Returns whether there was anything to draw."""
    if not _panels:
        return False
    from matplotlib.figure import Figure

    heights = [len(speedups) + 1 for speedups in _panels.values()]
    figure = Figure(figsize=(7.5, 0.5 + 0.3 * sum(heights)), layout="constrained")
    grid = figure.subplots(len(_panels), squeeze=False, sharex=True, height_ratios=heights)
    for axes, (title, speedups) in zip(grid[:, 0], _panels.items(), strict=True):
        ratios = list(speedups.values())
        colours = [FASTER if ratio >= 1 else SLOWER for ratio in ratios]
        bars = axes.barh(list(speedups), [ratio - 1 for ratio in ratios], left=1, color=colours)
        axes.bar_label(bars, [f"{ratio:.2f}" for ratio in ratios], padding=3)
        axes.axvline(1, color="black", linewidth=0.8)
        axes.set_title(title, loc="left", fontsize="medium")
        axes.invert_yaxis()
        axes.spines[["top", "right"]].set_visible(False)
    everything = [ratio for speedups in _panels.values() for ratio in speedups.values()]
    axes.set_xscale("log", base=2)
    axes.set_xlim(min(0.5, 0.7 * min(everything)), 1.4 * max(1, *everything))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set_xlabel(f"the peer's time over pullback's\n{caption}")
    figure.savefig(path, dpi=110)
    return True
