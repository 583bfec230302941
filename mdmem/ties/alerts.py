"""The states of memories' ties, and the alerts that they raise.

This runs for every hit of every search. A verdict is cached under all that it was worked out from, so git and the
parsers are needed only after something has changed.
"""

import hashlib
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from mdmem.cache import digest
from mdmem.code.checkout import Checkout
from mdmem.code.code_file import pins_code
from mdmem.code.languages.table import related_suffixes
from mdmem.code.paths import inside_path
from mdmem.model.alerts import Alert
from mdmem.model.memory import Memory, TieStatus
from mdmem.ties.states import history_signature, tie_states


class Note(NamedTuple):
    memory: Memory
    content: bytes
    """Its file, to say where a claim stands and whether it is committed."""


class Judgement(NamedTuple):
    status: TieStatus
    alert: Alert | None = None
    pending: bool = False
    """Time ran out, so the alert is low for now, and a whole file may have changed unseen."""


def needs_judging(checkout: Checkout, status: TieStatus) -> bool:
    """False where the state says it all: for a hash that matches, a folder, or code that was not checked."""
    tie = status.tie
    if status.state == "unchanged":
        return not tie.hash if pins_code(tie) else checkout.is_file(tie.path)
    return status.state in ("changed", "moved", "missing")


def judge_ties(checkout: Checkout, notes: Sequence[Note], seconds: float | None = None) -> list[list[Judgement]]:
    """For each note, one judgement a tie. `seconds` limits the wait for git's history."""
    statuses = iter(tie_states(checkout, [tie for note in notes for tie in note.memory.files]))
    judgements = [[Judgement(next(statuses)) for _ in note.memory.files] for note in notes]

    @cache
    def signature_of_code(path: str, missing: bool) -> str:
        if missing:
            return checkout.signature(related_suffixes(path))
        source = checkout.source(inside_path(path) or "")
        sources = filter(None, (source, checkout.saved_source(path)))
        return "".join(hashlib.sha256(each.content).hexdigest() for each in sources)

    pages: dict[int, dict[str, Any]] = {}
    unknown: dict[tuple[int, int], str] = {}
    history = history_signature(checkout)
    for index, note in enumerate(notes):
        asked = [(place, each.status) for place, each in enumerate(judgements[index])]
        asked = [(place, status) for place, status in asked if needs_judging(checkout, status)]
        kept = checkout.cache.get(*_page_of(note, history)) if asked else {}
        pages[index] = {}
        for place, status in asked:
            key = digest(status, signature_of_code(status.moved_to or status.tie.path, status.state == "missing"))
            if key in kept:
                state, cosmetic, alert = pages[index][key] = kept[key]
                known = status._replace(state=state).with_cosmetic(cosmetic)
                judgements[index][place] = Judgement(known, Alert(*alert) if alert else None)
            else:
                unknown[index, place] = key
    if unknown:
        from mdmem.ties.judging import judged

        cases = [(notes[index], judgements[index][place].status) for index, place in unknown]
        for ((index, place), key), found in zip(unknown.items(), judged(checkout, cases, seconds), strict=True):
            judgements[index][place] = found
            if not found.pending:
                pages[index][key] = (found.status.state, found.status.cosmetic, found.alert and tuple(found.alert))
        for index in {index for index, _ in unknown}:
            checkout.cache.put(*_page_of(notes[index], history), pages[index])
    return judgements


def _page_of(note: Note, history: str) -> tuple[str, str]:
    return f"alerts of {note.memory.path}", digest(hashlib.sha256(note.content).hexdigest(), history)
