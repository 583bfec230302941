"""Other tools mark the old record as replaced. Here the new one says what it replaces."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from mdmem.model.drafts import Draft


def link_reversals(drafts: list[Draft], reversals: Iterable[tuple[str, str]]) -> Iterator[Draft]:
    """Apply `reversals`, pairs of an old and a new id. A record whose successor is not imported is archived."""
    by_id = {draft.id: draft for draft in drafts}
    replaced: defaultdict[str, list[str]] = defaultdict(list)
    orphaned = set()
    for old, new in dict.fromkeys(reversals):
        if new not in by_id:
            orphaned.add(old)
        elif old in by_id and old != new:
            replaced[new].append(old)
    for draft in drafts:
        yield replace(draft, supersedes=replaced[draft.id], status="archived" if draft.id in orphaned else draft.status)
