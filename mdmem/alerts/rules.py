"""The table of the rules that compare claims with the code, and running them for the notes that need it."""

from collections.abc import Iterator

from mdmem.alerts import (
    broken_links,
    changed_counts,
    changed_excerpts,
    changed_lists,
    changed_trees,
    changed_values,
    changed_versions,
    dead_mentions,
    lost_dependencies,
    lost_headings,
    unknown_mentions,
)
from mdmem.alerts.inquiry import Inquiry
from mdmem.alerts.notes import NoteFile, NoteResult
from mdmem.code.checkout import Checkout

RULES = (
    changed_values.find,
    changed_counts.find,
    changed_excerpts.find,
    dead_mentions.find,
    changed_versions.find,
    lost_dependencies.find,
    lost_headings.find,
    broken_links.find,
    changed_trees.find,
    changed_lists.find,
    unknown_mentions.find,
)
"""Each adds its alerts to the inquiry's results. Of two alerts at one place, the earlier rule's is kept."""

# With little time, a few notes at once get their answers sooner than all at once.
_NOTES_IN_A_HURRY = 200


def judge_claims(checkout: Checkout, results: dict[NoteFile, NoteResult], project: str) -> Iterator[NoteFile]:
    """Fill in the results, and yield each note whose result is complete. Raises OutOfTimeError."""
    notes = list(results)
    size = _NOTES_IN_A_HURRY if checkout.budget.timeout else len(notes)
    for first in range(0, len(notes), size):
        inquiry = Inquiry(checkout, {note: results[note] for note in notes[first : first + size]}, project)
        for rule in RULES:
            rule(inquiry)
        inquiry.count_claims()
        yield from inquiry.results
