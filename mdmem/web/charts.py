"""The geometry of the two charts: the chart of activity, and a chain of reversals."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from mdmem.recall.connections import ChainNode

ROW_HEIGHT = 60
"""Of a memory in a chain. The browser stretches the drawing to the rows’ real height."""
_RAIL, _DOT, _WIDEST_ARC = 30, 9, 28
_FEWEST_DAYS, _MOST_YEARS = 29, 30


class Bar(NamedTuple):
    label: str
    memories: int
    decisions: int


class Chart(NamedTuple):
    unit: str
    bars: list[Bar]


class _Scale(NamedTuple):
    unit: str
    most_days: int
    label: Callable[[date], str]


_SCALES = (
    _Scale("day", 45, lambda day: f"{day.day} {day:%b %Y}"),
    _Scale("week", 300, lambda day: f"{(monday := day - timedelta(day.weekday())).day} {monday:%b %Y}"),
    _Scale("month", 365 * 7, lambda day: f"{day:%b %Y}"),
    _Scale("year", 366 * _MOST_YEARS, lambda day: f"{day:%Y}"),
)


def activity_chart(memories: Mapping[str, int], decisions: Mapping[str, int]) -> Chart:
    """From counts by day. It runs from the first memory to today, in the finest unit that fits."""
    today = date.today()
    first = date.fromisoformat(min(memories, default=today.isoformat()))
    span = min(max((today - first).days, _FEWEST_DAYS), _SCALES[-1].most_days)
    scale = next(scale for scale in _SCALES if span <= scale.most_days)
    totals, decided = Counter[str](), Counter[str]()
    for day in (today - timedelta(back) for back in range(span, -1, -1)):
        label = scale.label(day)
        totals[label] += memories.get(day.isoformat(), 0)
        decided[label] += decisions.get(day.isoformat(), 0)
    return Chart(scale.unit, [Bar(label, count, decided[label]) for label, count in totals.items()])


def chain_arrows(chain: Sequence[ChainNode]) -> list[str]:
    """An SVG path from each memory to the one that replaced it: straight to a neighbour, and in an arc past others."""
    rows = {node.memory.path: index for index, node in enumerate(chain)}
    arrows = []
    for new, node in enumerate(chain):
        for old in map(rows.__getitem__, node.replaces):
            start, end = ((row + 0.5) * ROW_HEIGHT for row in (old, new))
            if new == old + 1:
                arrows.append(f"M{_RAIL} {start + _DOT}V{end - _DOT}")
            else:
                side, bend = _RAIL - _DOT, _RAIL - _DOT - min(10 * abs(new - old), _WIDEST_ARC)
                arrows.append(f"M{side} {start}C{bend} {start} {bend} {end} {side} {end}")
    return arrows
