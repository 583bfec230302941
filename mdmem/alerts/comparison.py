"""What a change to code means for a memory. Nothing here asks git."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from mdmem.alerts.contradictions import Contradiction, contradictions, lost_words
from mdmem.claims.statements import Statements
from mdmem.code.checkout import Checkout
from mdmem.code.code_file import CodeFile, pins_code
from mdmem.code.languages.table import MARKDOWN
from mdmem.code.occurrences import MAX_PARSED_BYTES
from mdmem.code.tokens.contents import RETURN, Facts
from mdmem.code.tokens.excerpts import tokens_in
from mdmem.code.tokens.model import Token, same_behaviour
from mdmem.model.alerts import Alert, AlertRule, Event, Severity
from mdmem.model.memory import Tie
from mdmem.text.secrets import REDACTED
from mdmem.ties.new_names import new_name

Level = Literal["cosmetic", "slight", "low", "high"]

_LONGEST_SHOWN = 60
_MOST_HELPERS = 20
_MOST_ALERTS = 10
_WORD = re.compile(r"\w+")
_EXCERPTS_IN_MEMORY = 64


class Comparison(NamedTuple):
    """A `cosmetic` change cannot alter behaviour. A `slight` one is an ordinary edit to a wholly tied file."""

    level: Level
    alerts: list[Alert] = []  # noqa: RUF012


def compare(statements: Statements, tie: Tie, old: CodeFile, new: CodeFile | None) -> Comparison:
    """Judge how the tie's code went from `old` to `new`, which is None if the file is gone.

    The tie need have no hash. A move between files is for the caller to report. Pass an alert through `redacted`
    before it is shown.
    """

    def plain(severity: Severity, event: Event, **more: str) -> Comparison:
        return Comparison(severity, [about_tie(statements, tie, severity, event)._replace(**more)])  # type: ignore[arg-type]

    if new is None:
        return plain("high", "missing")
    if not pins_code(tie) and not all(map(_can_be_compared_whole, (old, new))):
        return Comparison("slight")
    before, after = (_excerpt(each, tie if pins_code(tie) else Tie(each.path)) for each in (old, new))
    if after is None:
        renamed = new_name(tie, old, new)
        return plain("low", "missing", replacement=f"{new.path}#{renamed}") if renamed else plain("high", "missing")
    if before is None:
        return plain("low", "not compared")
    if not pins_code(tie):
        defined = () if old.language == MARKDOWN else old.outline.last_names
        if found := _high(statements, tie, contradictions(statements, before, after, defined), new):
            return found
        level = _extent_of_change(before, after)
        return plain("low", "rewritten", path=new.path) if level == "low" else Comparison(level)
    extended, is_prose = _with_helpers(before, after, new), new.language in (None, MARKDOWN)
    if found := _high(statements, tie, contradictions(statements, before, extended, () if is_prose else None), new):
        return found
    if same_behaviour(list(before.tokens), list(after.tokens)):
        return Comparison("cosmetic")
    lost = () if is_prose else lost_words(statements, before, extended)
    return _high(statements, tie, lost, new) or plain("low", "changed", path=new.path)


def about_tie(statements: Statements, tie: Tie, severity: Severity, event: Event) -> Alert:
    """Return an alert that doubts the tie, and no one sentence."""
    line, column = statements.position_of_tie(tie)
    return Alert("stale-tie", severity, line, column, tie.label, event, path=tie.path, tie=tie.label)


def redacted(alert: Alert, checkout: Checkout, source: CodeFile | None) -> Alert:
    """Hide the new value unless the redacted file shows it too, and only then cut it to length."""
    if not (alert.new and source):
        return alert
    shown, value = checkout.quoted_lines(source), alert.new.strip('"')
    if shown != source.lines:
        # A string's escapes and line breaks are spelled otherwise in the file, so its words are looked for.
        real, redacted = (Counter(_WORD.findall("\n".join(lines))) for lines in (source.lines, shown))
        if not shown or any(not real[word] or redacted[word] < real[word] for word in _WORD.findall(value)):
            return alert._replace(new=REDACTED, label=alert.label if shown else "")
    return alert._replace(new=_cut(alert.new))


def _can_be_compared_whole(source: CodeFile) -> bool:
    """The tokens of a file of ten megabytes would take minutes and gigabytes."""
    return len(source.content) <= MAX_PARSED_BYTES and source.is_text and not source.is_minified


@lru_cache(_EXCERPTS_IN_MEMORY)
def _excerpt(source: CodeFile, tie: Tie) -> Facts | None:
    if not pins_code(tie):
        return Facts(tokens_in(source, [(0, len(source.lines))]))
    found = source.find(tie)
    if found is None:
        return None
    symbols = source.outline.matching(tie.symbol) if tie.symbol else []
    names = next((symbol.names for symbol in symbols if symbol.blocks == found.blocks), ())
    return Facts(tokens_in(source, found.blocks, names))


@lru_cache(_EXCERPTS_IN_MEMORY)
def _extent_of_change(before: Facts, after: Facts) -> Level:
    """A file that only grew still has all that the memory was about."""
    if same_behaviour(list(before.tokens), list(after.tokens)):
        return "cosmetic"
    sides = [[token.text for token in side.tokens if token.runs and token.kind != "syntax"] for side in (before, after)]
    old, new = (Counter(pairwise(side)) for side in sides)
    return "low" if 2 * (old & new).total() < old.total() else "slight"


def _with_helpers(before: Facts, after: Facts, new: CodeFile) -> Facts:
    """What was moved into a constant or a helper of the same file is not removed."""
    fresh = [name for name, roles in after.roles.items() if name not in before.roles and "code" in roles]
    helpers = [each for name in fresh for each in new.outline.matching(name)] if new.language != MARKDOWN else []
    extra = [
        token._replace(role="code") if token.role == "interface" else token
        for each in helpers[:_MOST_HELPERS]
        for token in tokens_in(new, each.blocks, each.names)
    ]
    return Facts([*after.tokens, *extra]) if extra else after


def _high(statements: Statements, tie: Tie, found: Iterable[Contradiction], new: CodeFile) -> Comparison | None:
    alerts: dict[str, Alert] = {}
    for each in found:
        if each.claim.text not in alerts:
            alerts[each.claim.text] = _alert(statements, tie, each, new)
        if len(alerts) == _MOST_ALERTS:
            break
    return Comparison("high", list(alerts.values())) if alerts else None


def _alert(statements: Statements, tie: Tie, found: Contradiction, new: CodeFile) -> Alert:
    stated, old, now, label = found
    rule: AlertRule = "changed-value" if old or stated.values else "stale-tie"
    event: Event = "word lost" if label else "name lost" if not old else "value changed" if now else "value lost"
    if now and (now.label == RETURN or (now.is_adjacent and new.language != MARKDOWN)):
        label = now.label
    return Alert(
        rule,
        "high",
        *statements.position(stated),
        stated.text,
        event,
        path=new.path,
        old=_cut(f'"{stated.text}"' if old and old.token.kind == "string" and not stated.values else stated.text),
        new=_spelled(now.token) if now else "",
        label=label,
        symbol=tie.symbol or "",
        tie=tie.label,
    )


def _spelled(token: Token) -> str:
    text = " ".join(token.text.split()) if token.value is None else str(token.value)
    return f'"{text}"' if token.kind == "string" else text


def _cut(text: str) -> str:
    quote = '"' if text.endswith('"') else ""
    return text if len(text) <= _LONGEST_SHOWN + 2 else f"{text[: _LONGEST_SHOWN + len(quote)]}…{quote}"
