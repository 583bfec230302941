"""The signs that a line may be wrong, each with its weight and its reason.

The weights follow how much oftener maintainers corrected lines with the sign than lines without it, on the corrections
benchmark. A sign only orders the queue, so a word list costs no false alarm here.
"""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from mdmem.audit.lines import Line
from mdmem.claims.spelling import is_distinctive, is_placeholder
from mdmem.text.english import NUMBER_WORDS

_PLAN = re.compile(
    r"(?i)\b(?:planned|pending|missing|not yet|to be \w+ed|coming soon|future|for now|currently|current|today|still"
    r"|TODO|experimental|will be|unimplemented|not implemented|nothing)\b"
)
_ABSOLUTE = re.compile(r"(?i)\b(?:only|always|never|no|not|limited|all|every|requires?)\b")
_NUMBER = re.compile(rf"(?i)(?<![\w.#/-])(?<!^)~?v?\d[\d.,]*\b|\b(?:{'|'.join(list(NUMBER_WORDS)[3:])})\b")
_ENUMERATION = re.compile(r"(?:[^,.;]{2,30}(?:,| /) ){2,}")
_PROPER = re.compile(r"(?<=[\w,:(*|] )\**([A-Z][\w-]+)|^[-*|\d.]+ \*\*([\w-]+)")
_MOST_NAMED = 3


class Sign(NamedTuple):
    weight: float
    reason: Callable[[Line, Collection[str]], str]
    """Given a line and the words that the code lacks, returns the reason, or "" if the line has no such sign."""


def doubtful_words(line: Line) -> list[str]:
    """Return the names that the code should have if the line is right: marked as code, or written like a product's."""
    marked = " ".join(re.findall(r"`([^`]+)`", line.text))
    proper = {word for found in _PROPER.findall(line.text) for word in found}
    is_code = bool(line.passage and not line.passage.prose)
    code = re.sub(r""""[^"]* [^"]*"|'[^']* [^']*'|(?:#|//) .*""", "", line.text) if is_code else marked
    names = (each for each in line.terms if each in proper or each in code or is_distinctive(each))
    return [each for each in names if not is_placeholder(each)]


def _named(words: Collection[str], rest: str) -> str:
    return f"{', '.join(f'`{each}`' for each in list(dict.fromkeys(words))[:_MOST_NAMED])} {rest}" if words else ""


def _alerts(severity: str) -> Callable[[Line, Collection[str]], str]:
    return lambda line, _: "; ".join(each.message for each in line.alerts if each.severity == severity)


def _words(pattern: re.Pattern[str], reason: str, *, in_code: bool = False) -> Callable[[Line, Collection[str]], str]:
    def find(line: Line, _: Collection[str]) -> str:
        found = pattern.search(line.text) if in_code or (line.passage and line.passage.prose) else None
        return reason.format(found[0].strip()) if found else ""

    return find


def _kinds(reason: str, *kinds: str) -> Callable[[Line, Collection[str]], str]:
    return lambda line, _: reason if any(each.kind in kinds for each in line.claims) else ""


def _untraced(line: Line, lacking: Collection[str]) -> str:
    return (
        ""
        if line.alerts
        else _named([each for each in doubtful_words(line) if each in lacking], "is nowhere in the code")
    )


def _absent(line: Line, lacking: Collection[str]) -> str:
    texts = [each.text for each in line.absent if not is_placeholder(each.text) and each.kind != "stem"]
    return "" if line.alerts else _named(texts, "was not found as it is written")


SIGNS = (
    Sign(20, _alerts("high")),
    Sign(15, _alerts("low")),
    Sign(0.4, _untraced),
    Sign(0.6, _absent),
    Sign(1.2, _words(_PLAN, 'it tells of a state that passes: "{}"')),
    Sign(0.2, _words(_ABSOLUTE, 'it allows no exception: "{}"')),
    Sign(0.3, _words(_NUMBER, "it states a number: {}")),
    Sign(0.7, _words(_ENUMERATION, "it lists things, and there may be more or fewer")),
    Sign(1.0, _kinds("it states a count", "count")),
    Sign(0.8, _kinds("it is an item of a list", "item")),
    Sign(0.3, _kinds("it gives a command or a flag", "argument", "flag", "script")),
    Sign(0.5, _kinds("it describes code that it names", "name", "member", "attribute", "path", "setting")),
    Sign(0.7, _kinds("it is part of an example", "example")),
    Sign(0.6, lambda line, _: "it is a statement in prose" if line.passage and line.passage.prose else ""),
    Sign(0.2, lambda line, _: "it makes many points" if len(line.terms) > 12 else ""),
)
