"""The alerts that a file's code raises, each at the line whose change raised it."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mdmem.alerts.engine import alerts_of
from mdmem.claims.spelling import is_distinctive
from mdmem.code.checkout import Checkout
from mdmem.code.code_file import CodeFile, pins_code
from mdmem.code.roles import is_code
from mdmem.editor.hunks import hunks_between
from mdmem.editor.model import CodeAlert, Span
from mdmem.history.history import history_of
from mdmem.model.alerts import Alert
from mdmem.model.results import Hit
from mdmem.reader.reader import Reader
from mdmem.reader.weak_ties import WeakTies
from mdmem.review.evidence import claim_of
from mdmem.review.triage import actions_for
from mdmem.ties.diff_excerpts import focus_of

_WORD = re.compile(r"--[a-z][\w-]*|\w+")
_MOST_NAMES = 200


class _EditedLines(NamedTuple):
    lines: range
    """In the file as it is now. Empty where lines were only removed."""
    removed: str
    added: str


class UncommittedChanges:
    """How a file differs from what is saved, and from what is committed."""

    def __init__(self, checkout: Checkout, source: CodeFile) -> None:
        self._source = source
        self._changes: list[_EditedLines] = []
        self._names: dict[tuple[str, ...], None] = {}
        committed = history_of(checkout).source_at(checkout.tip, source.path) if checkout.tip else None
        for old in filter(None, (checkout.saved_source(source.path), committed)):
            self._compare(old)

    def naming_docs(self, reader: Reader) -> list[int]:
        """The current memories that name what was changed or removed, which the file may no longer define."""
        names = list(self._names)[:_MOST_NAMES] if is_code(self._source.path) else []
        return sorted(
            filter(reader.snapshot.is_current, {each.doc for each in WeakTies(reader, []).naming_symbols(names)})
        )

    def alerts(self, reader: Reader, docs: Iterable[int]) -> Iterator[CodeAlert]:
        for doc in filter(alerts_of(reader).of, docs):
            hit = reader.hit(doc)
            # A name that a memory repeats has an alert for each time.
            for alert in {(each.rule, each.subject): each for each in reversed(hit.alerts)}.values():
                if (line := self._line_of(hit, alert)) is not None:
                    span, claim = Span.of_line(self._source.lines, line), claim_of(hit.memory, alert)
                    section = hit.memory.piece_at(alert.line)
                    shown = reader.hit(doc, (), section) if section else hit
                    yield CodeAlert(span, shown, alert, claim, tuple(actions_for(reader, doc, alert)))

    def _compare(self, old: CodeFile) -> None:
        new = self._source
        hunks = hunks_between(old.lines, new.lines)
        words = set(_WORD.findall("\n".join(new.lines))) if hunks else set()
        for hunk in hunks:
            removed = "\n".join(old.lines[hunk.old.start : hunk.old.stop])
            self._changes.append(_EditedLines(hunk.new, removed, "\n".join(new.lines[hunk.new.start : hunk.new.stop])))
            lost = (word for word in _WORD.findall(removed) if word not in words)
            self._names |= {(word,): None for word in lost if word.startswith("--") or is_distinctive(word)}
        changed = {line for hunk in hunks for line in hunk.old}
        for symbol in old.outline.symbols if changed else ():
            if any(not changed.isdisjoint(range(*block)) for block in symbol.blocks):
                self._names[symbol.names] = None

    def _line_of(self, hit: Hit, alert: Alert) -> int | None:
        """None if the alert is not about this file."""
        source, words = self._source, focus_of(alert)
        if alert.rule == "dead-mention":
            removing = [each for each in self._changes if _count(words, each.removed) > _count(words, each.added)]
            return self._line_in(removing[0], [alert.replacement]) if removing and not alert.commit else None
        ties = [each for each in hit.ties if alert.is_about(each) and (each.moved_to or each.tie.path) == source.path]
        if not ties and alert.path != source.path:
            return None
        found = source.find(ties[0].tie) if ties and pins_code(ties[0].tie) else None
        within = range(found.blocks[0][0], found.blocks[-1][1]) if found else range(len(source.lines))
        if ties and not found:
            words += re.findall(r"\w+$", ties[0].tie.symbol or "") or [ties[0].tie.start or ""]
        near = [each for each in self._changes if each.lines.start <= within.stop and within.start <= each.lines.stop]
        if near and not alert.commit:
            best = max(near, key=lambda each: (each.lines.start in within, _differences(words, each)))
            return min(max(self._line_in(best, words), within.start), within.stop - 1)
        # The value that the code has now is the last of the words.
        having = (line for word in words[:0:-1] for line in within if _count([word], source.lines[line]))
        return next(having, within.start) if alert.rule == "changed-value" else within.start

    def _line_in(self, change: _EditedLines, words: list[str]) -> int:
        """The line that gained one of the words. For a removal, the last line with text before it."""
        lines = self._source.lines
        gained = [word for word in words if not _count([word], change.removed)]
        filled = [line for line in change.lines if lines[line].strip()]
        before = (line for line in reversed(range(change.lines.start)) if lines[line].strip())
        return max(filled, key=lambda line: _count(gained, lines[line])) if filled else next(before, 0)


def _differences(words: list[str], change: _EditedLines) -> int:
    return sum(_count([word], change.removed) != _count([word], change.added) for word in words)


def _count(words: list[str], text: str) -> int:
    return sum(len(re.findall(rf"(?<!\w){re.escape(word)}(?!\w)", text)) for word in words if word)
