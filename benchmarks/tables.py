"""The results as markdown tables."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from benchmarks.metrics import METRICS
from benchmarks.quality import BANDS
from benchmarks.speed import BARE, STOCK

PEERS = ("mdmem", STOCK, "FTS5", "ripgrep")
# Each is a race, two of its contenders, and the highest ratio allowed between them by the number of notes.
_RATIOS = (
    ("3 words", "mdmem", STOCK, {1000: 0.45, 10_000: 0.5}),
    ("3 words", BARE, STOCK, {}),
    ("20 words", "mdmem", STOCK, {10_000: 0.2}),
    ("ten tied hits", "mdmem", STOCK, {1000: 0.45, 10_000: 0.5}),
    ("3 words", "mdmem deep", "mdmem", {1000: 1.3, 10_000: 1.3}),
    ("one file changed", "mdmem", "unchanged", {10_000: 3}),
    ("a thousand session extracts", "mdmem", "no extracts", {1000: 1.2}),
    ("full build", "mdmem", STOCK, {10_000: 0.35}),
    ("hybrid search", "mdmem", "keyword mode", {}),
)
_GROWTH = {"3 words": 5, "full build": 11}
_MEGABYTES_AT_10_000 = {"3 words": 70, "20 words": 70, "full build": 250}


def quality_tables(quality: dict) -> str:
    rankers = list(dict.fromkeys(ranker for figures in quality.values() for ranker in figures))
    metrics = (
        [name, ranker, *(f"{figures[metric]:.1f}" for metric in METRICS)]
        for name, by_ranker in quality.items()
        for ranker, figures in by_ranker.items()
    )
    bands = []
    for ranker in rankers[1:]:
        counts = {name: figures[ranker]["bands"] for name, figures in quality.items() if ranker in figures}
        total = {band: [sum(each[band][at] for each in counts.values()) for at in (0, 1)] for band in BANDS}
        for name, each in [*counts.items(), ("all", total)]:
            bands.append([ranker, name, *(f"{right / n:.0%} of {n}" if n else "none" for right, n in each.values())])
    band_names = [f"{band} (from {lowest})" if lowest else band for band, lowest in BANDS.items()]
    return _table(["set", "ranking", *METRICS], metrics) + "\n" + _table(["mode", "set", *band_names], bands)


def speed_tables(speed: dict) -> str:
    by_size = dict(sorted((int(size), races) for size, races in speed.items()))
    times = (
        [name, f"{size:,}", *(_duration(race[peer]["wall"]) if peer in race else "" for peer in PEERS)]
        for size, races in by_size.items()
        for name, race in races.items()
    )
    header = ["measure", "notes", "result", "by CPU time", "target", "met"]
    return _table(["wall time", "notes", *PEERS], times) + "\n" + _table(header, _against_targets(by_size))


def _against_targets(by_size: dict) -> Iterator[list[str]]:
    for name, ours, other, targets in _RATIOS:
        for size, races in by_size.items():
            if name in races:
                label = f"{name}: {ours} ÷ {other}"
                yield [label, f"{size:,}", *_ratio(races[name][ours], races[name][other], targets.get(size))]
    for name, target in _GROWTH.items():
        for small, large in pairwise(by_size):
            if large == 10 * small and name in by_size[small] and name in by_size[large]:
                ratio = _ratio(by_size[large][name]["mdmem"], by_size[small][name]["mdmem"], target)
                yield [f"{name}: ten times the notes", f"{large:,}", *ratio]
    for name, target in _MEGABYTES_AT_10_000.items():
        if name in by_size.get(10_000, {}):
            peak = by_size[10_000][name]["mdmem"]["megabytes"]
            yield [f"{name}: peak memory", "10,000", f"{peak:.0f} MB", "", f"≤ {target} MB", _met(peak, target)]


def _ratio(ours: dict, other: dict, target: float | None) -> list[str]:
    wall, cpu = ours["wall"] / other["wall"], ours["cpu"] / other["cpu"]
    return [f"{wall:.2f}", f"{cpu:.2f}", *([f"≤ {target}", _met(wall, target)] if target else ["", ""])]


def _met(value: float, target: float) -> str:
    return "yes" if value <= target else "**no**"


def _duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 2 else f"{seconds * 1000:,.0f} ms"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])
