"""The results as markdown tables."""

from collections.abc import Iterable, Sequence

from benchmarks.metrics import METRICS
from benchmarks.quality import BANDS
from benchmarks.speed import BARE, STOCK

PEERS = ("mdmem", STOCK, "FTS5", "ripgrep", "EchoVault")
# Each is a race, and two of its contenders.
_RATIOS = (
    ("3 words", "mdmem", STOCK),
    ("3 words", "EchoVault", STOCK),
    ("3 words", BARE, STOCK),
    ("20 words", "mdmem", STOCK),
    ("ten tied hits", "mdmem", STOCK),
    ("prompt hook, alone", "mdmem", STOCK),
    ("prompt hook, beside a server", "mdmem", STOCK),
    ("a later search in one process", "mdmem", STOCK),
    ("full build", "mdmem", STOCK),
    ("3 words", "mdmem deep", "mdmem"),
    ("one file changed", "mdmem", "unchanged"),
    ("a thousand session extracts", "mdmem", "no extracts"),
    ("hybrid search", "mdmem", "keyword mode"),
)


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
    return table(["set", "ranking", *METRICS], metrics) + "\n" + table(["mode", "set", *band_names], bands)


def speed_tables(speed: dict) -> str:
    by_size = dict(sorted((int(size), races) for size, races in speed.items()))
    times = (
        [
            name,
            f"{size:,}",
            *(_wall_and_cpu(race[peer]) if peer in race else "" for peer in PEERS),
            f"{race['mdmem']['megabytes']:.0f} MB" if "megabytes" in race["mdmem"] else "",
        ]
        for size, races in by_size.items()
        for name, race in races.items()
    )
    ratios = (
        [f"{name}: {ours} ÷ {other}", *(_ratio(races.get(name, {}), ours, other) for races in by_size.values())]
        for name, ours, other in _RATIOS
    )
    return "\n".join(
        (
            table(["wall time (CPU time)", "notes", *PEERS, "mdmem's peak memory"], times),
            table(["ratio of wall time (of CPU time)", *(f"{size:,} notes" for size in by_size)], ratios),
        )
    )


def _ratio(race: dict, ours: str, other: str) -> str:
    if ours not in race or other not in race:
        return ""
    return f"{race[ours]['wall'] / race[other]['wall']:.2f} ({race[ours]['cpu'] / race[other]['cpu']:.2f})"


def _wall_and_cpu(figures: dict) -> str:
    wall, cpu = figures["wall"], figures["cpu"]
    return f"{wall:.1f} ({cpu:.1f}) s" if wall >= 2 else f"{wall * 1000:,.0f} ({cpu * 1000:,.0f}) ms"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])
