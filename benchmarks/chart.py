"""Draws the results: ranking quality on the left, the time of a search on the right."""

from pathlib import Path

from benchmarks.tables import PEERS

_COLOURS = {
    "mdmem": "#0072b2",
    "mdmem keyword": "#0072b2",
    "mdmem hybrid": "#56b4e9",
    "FTS5": "#e69f00",
    "stock Whoosh": "#999999",
    "ripgrep": "#009e73",
    "EchoVault": "#cc79a7",
}


def draw_chart(results: dict, path: Path) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    rankers = {"FTS5": "FTS5", "keyword": "mdmem keyword", "hybrid": "mdmem hybrid"}
    quality = {
        name: {label: figures[ranker]["nDCG@10"] for ranker, label in rankers.items() if ranker in figures}
        for name, figures in results["quality"].items()
    }
    speed = {
        f"{name}\n{int(size):,} notes": {
            peer: races[name][peer]["wall"] * 1000 for peer in PEERS if peer in races[name]
        }
        for size, races in sorted(results["speed"].items(), key=lambda item: int(item[0]))
        for name in ("3 words", "20 words")
        if name in races
    }
    titles = ("Ranking: nDCG@10 (higher is better)", "One search, whole process: milliseconds (lower is better)")
    panels = {title: groups for title, groups in zip(titles, (quality, speed), strict=True) if groups}
    # Text as text, and fixed ids, keep the file small and its diffs readable.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "mdmem", "font.size": 9}):
        figure = Figure(figsize=(6 * max(len(panels), 1), 3.8), layout="constrained")
        for place, (title, groups) in enumerate(panels.items(), start=1):
            _bars(figure.add_subplot(1, len(panels), place), groups, title)
        figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)


def _bars(axes, groups: dict[str, dict[str, float]], title: str) -> None:
    series = list(dict.fromkeys(name for values in groups.values() for name in values))
    width = 0.85 / max(len(series), 1)
    for place, name in enumerate(series):
        offset = (place - (len(series) - 1) / 2) * width
        heights = {at + offset: values[name] for at, values in enumerate(groups.values()) if name in values}
        bars = axes.bar(list(heights), list(heights.values()), width, label=name, color=_COLOURS[name])
        axes.bar_label(bars, fmt="{:,.0f}", fontsize=8)
    axes.set_xticks(range(len(groups)), list(groups))
    axes.set_yticks([])
    axes.set_title(title)
    axes.margins(y=0.2)
    axes.spines[["top", "right", "left"]].set_visible(False)
    if series:
        axes.legend(loc="upper left", ncols=len(series), frameon=False)
