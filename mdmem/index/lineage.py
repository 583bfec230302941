"""Which memory replaced which, and so what holds. `model/validity.py` has the rules for one memory and one link."""

import heapq
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from mdmem.files.naming import split_anchor, stem
from mdmem.index.rows import Rows, docs_by_id, docs_by_path, docs_in_store
from mdmem.model.ids import SHORT_LENGTH, derived_id
from mdmem.model.validity import Replacement, effect_of, lapse_of


class SectionLink(NamedTuple):
    """`by` says that it supersedes one section of a note, which it names as `reference`."""

    by: int
    reference: str
    anchor: str


class Lineage:
    """`successors` and `predecessors` hold the direct links that have taken effect.

    `later_links` and `earlier_links` also hold proposals and private replacements, and `dangling` the references that
    name no memory. `moved` gives each former path of a memory its present one.
    """

    def __init__(self, rows: Rows, moved: Mapping[str, str] | None = None) -> None:
        self._rows, self._moved = rows, moved or {}
        self._with_moves: Lineage | None = None
        self.successors: dict[int, list[int]] = {}
        self.predecessors: dict[int, list[int]] = {}
        self.later_links: dict[int, list[int]] = {}
        self.earlier_links: dict[int, list[int]] = {}
        self.dangling: list[tuple[int, str]] = []
        self.section_links: dict[int, list[SectionLink]] = {}
        """By the note that has the section. The note itself is not superseded by them."""
        for doc in sorted(rows.keys() & rows.table.linking, key=lambda doc: rows[doc].path):
            # A record that was turned down replaces nothing.
            for reference in rows[doc].supersedes if rows[doc].status != "rejected" else ():
                note, anchor = split_anchor(reference)
                for old in self._targets(doc, note, reference):
                    if anchor:
                        self.section_links.setdefault(old, []).append(SectionLink(doc, reference, anchor))
                    else:
                        self._link(old, doc)
            for reference in rows[doc].superseded_by:
                for new in self._targets(doc, split_anchor(reference)[0], reference):
                    self._link(doc, new)

    def with_moves(self, moved_paths: Callable[[], Mapping[str, str]]) -> "Lineage":
        """The same, where a reference also finds a file that has moved. It is worked out once."""
        self._with_moves = self._with_moves or Lineage(self._rows, moved_paths())
        return self._with_moves

    def later(self, doc: int) -> set[int]:
        """All that would replace `doc`, directly or through others. It holds `doc` only if the links form a cycle."""
        return _reached(doc, self.later_links)

    def are_linked(self, one: int, other: int) -> bool:
        """Whether either says that it supersedes the other, or a section of it."""
        return any(
            new in self.later_links.get(old, ()) or any(link.by == new for link in self.section_links.get(old, ()))
            for old, new in ((one, other), (other, one))
        )

    def chain(self, doc: int) -> list[int]:
        """`doc` with all that it replaced and all that replaced it, each before its successors, the oldest first."""
        docs = {doc, *self.later(doc), *_reached(doc, self.earlier_links)}
        waiting = {each: len(docs.intersection(self.earlier_links.get(each, ()))) for each in docs}

        def age(each: int) -> tuple[float, str, int]:
            return self._rows[each].created, self._rows[each].path, each

        ready, chain = sorted(age(each) for each in docs if not waiting[each]), []
        while ready:
            chain.append(heapq.heappop(ready)[-1])
            for new in docs.intersection(self.later_links.get(chain[-1], ())):
                waiting[new] -= 1
                if not waiting[new]:
                    heapq.heappush(ready, age(new))
        # What is left lies in or behind a cycle.
        return chain + sorted(docs.difference(chain), key=age)

    def current(self, doc: int) -> list[int]:
        """What holds in place of `doc`, newest first: those ends of its chains that have not lapsed themselves."""
        return self._newest_first(end for end in self._ends.get(doc, ()) if not lapse_of(self._rows[end]))

    def replacements(self, doc: int) -> tuple[Replacement, ...]:
        """Those that would replace `doc` and do not hold in its place: proposed, private, or lapsed with none left."""
        rows = self._rows
        if doc not in self.later_links:
            return ()
        states = {} if self.current(doc) else {end: lapse_of(rows[end]) for end in self._ends.get(doc, ())}
        waiting = [new for new in self.later_links[doc] if new not in self.successors.get(doc, ())]
        for new in (end for each in waiting for end in self._ends.get(each, [each]) if not lapse_of(rows[end])):
            states[new] = "private" if effect_of(rows[new], rows[doc]) == "private" else "proposed"
        return tuple(Replacement(rows[new].id, rows[new].path, states[new]) for new in self._newest_first(states))

    def is_superseded(self, doc: int) -> bool:
        return self._rows[doc].status == "superseded" or (doc in self.successors and doc in self._ends)

    def _newest_first(self, docs: Iterable[int]) -> list[int]:
        return sorted(docs, key=lambda doc: (-self._rows[doc].created, self._rows[doc].path))

    @cached_property
    def _ends(self) -> dict[int, set[int]]:
        """Map each memory to the ends of its chains. Walking backwards from the ends visits a long chain only once."""
        found: dict[int, set[int]] = {}
        for end in self.predecessors.keys() - self.successors.keys():
            for old in _reached(end, self.predecessors):
                found.setdefault(old, set()).add(end)
        return found

    def _link(self, old: int, new: int) -> None:
        if new in self.later_links.setdefault(old, []):
            return
        self.later_links[old].append(new)
        self.earlier_links.setdefault(new, []).append(old)
        if effect_of(self._rows[new], self._rows[old]) == "replaces":
            self.successors.setdefault(old, []).append(new)
            self.predecessors.setdefault(new, []).append(old)

    def _targets(self, doc: int, reference: str, written: str) -> list[int]:
        found = (
            self._by_id.get(reference.lower())
            or docs_in_store(self._rows, reference)
            or self._by_place(doc, reference)
            or self._by_prefix(reference)
            or self._by_former_id.get(reference.lower(), [])
        )
        if not found:
            self.dangling.append((doc, written))
        return found

    def _by_place(self, doc: int, reference: str) -> list[int]:
        """A path from the repository or from the file, a bare name, or the number of a record in the same folder.

        Either file may have moved since the reference was written.
        """
        by_path, own = self._rows.derived(docs_by_path), self._rows[doc].path
        folders = [posixpath.dirname(path) for path in (own, *self._former_paths.get(own, ()))]
        for beside in (posixpath.normpath(posixpath.join(folder, reference)) for folder in folders):
            for path in (beside, reference.lstrip("/"), f"{beside}.md"):
                if (present := path if path in by_path else self._moved.get(path)) in by_path:
                    return [by_path[present]]
        number = re.fullmatch(r"(?:ADR[-_ ]?)?(\d{1,5})", reference, re.IGNORECASE)
        numbered = (self._by_number.get((folder, int(number[1])), []) for folder in folders) if number else ()
        return next((docs for docs in numbered if len(docs) == 1), [])

    @cached_property
    def _former_paths(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for old, new in self._moved.items():
            found[new].append(old)
        return found

    @cached_property
    def _by_former_id(self) -> dict[str, list[int]]:
        """A file without an `id` has one that is derived from its path."""
        by_path = self._rows.derived(docs_by_path)
        return {derived_id(old): [by_path[new]] for old, new in self._moved.items() if new in by_path}

    def _by_prefix(self, reference: str) -> list[int]:
        start = reference.lower()
        ids = [each for each in self._by_short_id.get(start[:SHORT_LENGTH], ()) if each.startswith(start)]
        return self._by_id[ids[0]] if len(ids) == 1 else []

    @property
    def _by_id(self) -> dict[str, list[int]]:
        return self._rows.derived(docs_by_id)

    @cached_property
    def _by_short_id(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for memory_id in self._by_id:
            found[memory_id[:SHORT_LENGTH]].append(memory_id)
        return found

    @cached_property
    def _by_number(self) -> dict[tuple[str, int], list[int]]:
        found: dict[tuple[str, int], list[int]] = defaultdict(list)
        for doc, row in self._rows.items():
            for path in (row.path, *self._former_paths.get(row.path, ())):
                number = re.match(r"(?:adr[-_]?)?(\d{1,5})(?!\d|-\d\d-)", stem(path), re.IGNORECASE)
                if number and doc not in found[place := (posixpath.dirname(path), int(number[1]))]:
                    found[place].append(doc)
        return found


def _reached(start: int, links: Mapping[int, list[int]]) -> set[int]:
    seen, waiting = set[int](), [start]
    while waiting:
        unseen = [each for each in links.get(waiting.pop(), ()) if each not in seen]
        seen.update(unseen)
        waiting += unseen
    return seen
