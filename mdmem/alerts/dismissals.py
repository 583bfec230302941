"""Findings that someone has waved away for good: in a memory's `dismissed` key, by a comment, or by a setting."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mdmem.model.alerts import Severity
from mdmem.model.memory import DISMISSED_KEY, Memory

ANY = "*"
ONLY_LOW = "(low)"
"""At the end of a dismissal, this leaves high alerts alone: code that merely changed may yet be deleted."""

_COMMENT = re.compile(r"(?<!`)<!--[ \t]*mdmem-ignore(-file)?((?:[ \t][^\n]{0,300}?)?)[ \t]*-->")


class Dismissal(NamedTuple):
    rule: str
    subject: str
    lines: range | None = None
    only_low: bool = False

    def covers(self, rule: str, subject: str, line: int, severity: Severity) -> bool:
        in_place = self.lines is None or line in self.lines
        return (
            self.rule in (ANY, rule)
            and self.subject in ("", subject)
            and in_place
            and (severity == "low" or not self.only_low)
        )


def dismissals_of(memory: Memory, settings: tuple[str, ...]) -> list[Dismissal]:
    return [
        *map(_read, dismissed_entries(memory)),
        *in_comments(memory.body, memory.body_line),
        *in_settings(memory.path, settings),
    ]


def dismissed_entries(memory: Memory) -> list[str]:
    """Each is `RULE` or `RULE SUBJECT`."""
    value = memory.extra.get(DISMISSED_KEY, [])
    entries = value if isinstance(value, list) else [value]
    # `- dead-mention: name` is a natural way to write it, and YAML reads that as a mapping.
    pairs = (f"{rule} {subject}" for each in entries if isinstance(each, dict) for rule, subject in each.items())
    return [*(each for each in entries if isinstance(each, str) and each.strip()), *pairs]


def in_settings(path: str, settings: tuple[str, ...]) -> Iterator[Dismissal]:
    """Each is `RULE`, `RULE PATH` or `RULE PATH SUBJECT`. In a path, `?` can stand for a space."""
    for setting in settings:
        from mdmem.code.paths import covers

        rule, pattern, subject = (*setting.removesuffix(ONLY_LOW).strip().split(maxsplit=2), "", "", "")[:3]
        if rule and covers(pattern or ".", path):
            yield Dismissal(rule, subject, only_low=setting.endswith(ONLY_LOW))


def in_comments(text: str, first_line: int = 1) -> Iterator[Dismissal]:
    """A comment covers its own line. On a line by itself, it covers the text that follows, up to a blank line."""
    if "mdmem-ignore" not in text:
        return
    lines = text.split("\n")
    for index, line in enumerate(lines):
        for comment in _COMMENT.finditer(line):
            end = index + 1
            if line.strip() == comment[0]:
                end = next((at for at in range(end, len(lines)) if lines[at].strip()), end)
                end = next((at for at in range(end, len(lines)) if not lines[at].strip()), len(lines))
            covered = None if comment[1] else range(first_line + index, first_line + end)
            yield _read(comment[2])._replace(lines=covered)


def _read(entry: str) -> Dismissal:
    rule, subject = (*entry.strip().removesuffix(ONLY_LOW).strip().split(maxsplit=1), "", "")[:2]
    return Dismissal(rule.rstrip(":") or ANY, subject.strip("`"), only_low=entry.strip().endswith(ONLY_LOW))
