"""Shortening a diff without losing the lines that an alert is about."""

import re
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import islice

from mdmem.model.alerts import Alert

GAP = "…"
REST = "… the rest is left out"

_COUNTERPART_WITHIN = 40


def focus_of(alert: Alert) -> list[str]:
    """Return the words by which the alert's lines can be told: its subject first, and its new value last."""
    subject = alert.subject.removesuffix("()").strip("=").rpartition(".")[2] if alert.rule == "dead-mention" else ""
    old = re.match(r"[\d.]*\d", alert.old)
    values = (
        (old[0] if old else alert.old, alert.symbol, alert.label, alert.new) if alert.rule == "changed-value" else ()
    )
    return [word.strip('"') for word in (subject or alert.subject, *values) if word.strip('"')]


def lines_that_matter(diff: Sequence[str], focus: Collection[str], most: int) -> list[str]:
    """At most `most` lines: the changes that have a word of `focus`, or else the first changes. Gaps are marked."""
    if len(diff) <= most:
        return list(diff)
    changed = [index for index, line in enumerate(diff) if line.startswith(("+", "-"))]
    words = [re.compile(rf"(?<!\w){re.escape(word)}(?!\w)") for word in focus]
    focused = list(islice((index for word in words for index in changed if word.search(diff[index], 1)), most))
    wanted = [each for index in focused for each in (index, *_counterpart(diff, index))] or changed
    around = (index + step for index in wanted for step in (-1, 1) if 0 <= index + step < len(diff))
    kept = sorted(list(dict.fromkeys((*wanted, *around)))[:most])
    lines: list[str] = []
    for previous, index in zip([-1, *kept], kept, strict=False):
        is_gap = any(not line.startswith("@@") for line in diff[previous + 1 : index])
        lines += [GAP, diff[index]] if is_gap else diff[previous + 1 : index + 1]
    return [*lines, REST] if not kept or kept[-1] < len(diff) - 1 else lines


def _counterpart(diff: Sequence[str], index: int) -> Iterator[int]:
    """The line that this one replaced, or that replaced it."""
    sign, text = "+" if diff[index][0] == "-" else "-", diff[index][1:200]
    near = range(max(index - _COUNTERPART_WITHIN, 0), min(index + _COUNTERPART_WITHIN, len(diff)))
    ratios = {at: SequenceMatcher(None, text, diff[at][1:200]).ratio() for at in near if diff[at].startswith(sign)}
    if ratios and ratios[best := max(ratios, key=lambda at: (ratios[at], -abs(at - index)))] >= 0.5:
        yield best
