"""When a note's claims were written, also those that no commit has yet."""

import os
import time
from collections.abc import Collection, Iterator

from mdmem.alerts.notes import NoteFile
from mdmem.claims.model import Claim
from mdmem.code.checkout import Checkout
from mdmem.history.authorship import Authorship, NoteVersion, Place
from mdmem.history.history import history_of

_MOST_COMMITS_OF_A_DRAFT = 50


def commits_of(checkout: Checkout, note: NoteFile, claims: Collection[Claim]) -> dict[Claim, tuple[str, ...]]:
    """Return the commits at which each claim was written or reworded, oldest first."""
    known = _committed(checkout, note, claims)
    drafted = tuple(_draft_commits(checkout, note)) if any(each not in known for each in claims) else ()
    return {claim: known.get(claim, drafted) for claim in claims}


def _committed(checkout: Checkout, note: NoteFile, claims: Collection[Claim]) -> dict[Claim, tuple[str, ...]]:
    """Return the commits of the claims that git has. The others are left out."""
    history, authorship = history_of(checkout), checkout.derived(Authorship)
    places = {claim: Place(claim.text, claim.line - 1, claim.column - 1) for claim in claims}
    last = next(history.edits(note.path), None) if _is_committed(checkout, note) else None
    key = ("written", note.path, note.version, last and last.commit)
    known = {Place._make(place): commits for place, commits in history.answers.get(key, {}).items()}
    if unknown := set(places.values()) - known.keys():
        checkout.budget.step()
        is_private = note.memory and note.memory.private
        known |= {} if is_private else authorship.commits(NoteVersion(note.path, note.read()), unknown)
        if last and not authorship.lacks_versions:
            history.answers[key] = {tuple(place): commits for place, commits in known.items()}
    return {claim: known[place] for claim, place in places.items() if place in known}


def _is_committed(checkout: Checkout, note: NoteFile) -> bool:
    # Asking git takes milliseconds in a folder of thousands of notes.
    tip = checkout.tip or ""
    kept = checkout.cache.table("committed notes", tip)
    return kept.remember(note.path, lambda: bool(history_of(checkout).blob_at(tip, note.path)))


def _draft_commits(checkout: Checkout, note: NoteFile) -> Iterator[str]:
    """Words that no commit has were written at some time between the memory's creation and its last saving."""
    try:
        saved = time.time() if note.path in checkout.unsaved else os.stat(checkout.root / note.path).st_mtime
    except OSError:
        saved = time.time()
    memory, history = note.memory, history_of(checkout)
    # Times are kept in whole seconds, so a commit of the very same second may have come before or after.
    created = memory.created.timestamp() - memory.private if memory and not _is_committed(checkout, note) else saved
    commits = history.commits_during(min(created, saved), saved)
    yield from dict.fromkeys([*commits[:_MOST_COMMITS_OF_A_DRAFT], *commits[-1:], history.commits[0]])
