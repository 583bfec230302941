"""Which memory replaced which."""

import heapq
import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

from mdmem.files.naming import stem
from mdmem.index.rows import Rows, docs_by_id, docs_by_path
from mdmem.model.ids import SHORT_LENGTH


class Lineage:
    """`successors` and `predecessors` hold direct links; `dangling` the references that name no memory."""

    def __init__(self, rows: Rows) -> None:
        self._rows = rows
        self.successors: dict[int, list[int]] = {}
        self.predecessors: dict[int, list[int]] = {}
        self.dangling: list[tuple[int, str]] = []
        for doc in sorted(rows.keys() & rows.table.linking, key=lambda doc: rows[doc].path):
            # A record that was turned down replaces nothing.
            for reference in rows[doc].supersedes if rows[doc].status != "rejected" else ():
                for old in self._targets(doc, reference):
                    self._link(old, doc)
            for reference in rows[doc].superseded_by:
                for new in self._targets(doc, reference):
                    self._link(doc, new)

    def later(self, doc: int) -> set[int]:
        """All that replace `doc`, directly or through others. It holds `doc` itself only if the links form a cycle."""
        return _reached(doc, self.successors)

    def chain(self, doc: int) -> list[int]:
        """`doc` with all that it replaced and all that replaced it, each before its successors, the oldest first."""
        docs = {doc, *self.later(doc), *_reached(doc, self.predecessors)}
        waiting = {each: len(docs.intersection(self.predecessors.get(each, ()))) for each in docs}

        def age(each: int) -> tuple[float, str, int]:
            return self._rows[each].created, self._rows[each].path, each

        ready, chain = sorted(age(each) for each in docs if not waiting[each]), []
        while ready:
            chain.append(heapq.heappop(ready)[-1])
            for new in docs.intersection(self.successors.get(chain[-1], ())):
                waiting[new] -= 1
                if not waiting[new]:
                    heapq.heappush(ready, age(new))
        # What is left lies in or behind a cycle.
        return chain + sorted(docs.difference(chain), key=age)

    def current(self, doc: int) -> list[int]:
        """The ends of the chains that start at `doc`, newest first; archived ones only if there is no other."""
        ends = self._ends.get(doc, ())
        live = [end for end in ends if self._rows[end].status != "archived"]
        return sorted(live or ends, key=lambda end: (-self._rows[end].created, self._rows[end].path))

    def is_superseded(self, doc: int) -> bool:
        return self._rows[doc].status == "superseded" or (doc in self.successors and bool(self.current(doc)))

    @cached_property
    def _ends(self) -> dict[int, set[int]]:
        """Walking back from each end takes a long chain once, where walking forward would take it for every link."""
        found: dict[int, set[int]] = {}
        for end in self.predecessors.keys() - self.successors.keys():
            for old in _reached(end, self.predecessors):
                found.setdefault(old, set()).add(end)
        return found

    def _link(self, old: int, new: int) -> None:
        if new not in self.successors.setdefault(old, []):
            self.successors[old].append(new)
            self.predecessors.setdefault(new, []).append(old)

    def _targets(self, doc: int, reference: str) -> list[int]:
        found = self._by_id.get(reference.lower()) or self._by_place(doc, reference) or self._by_prefix(reference)
        if not found:
            self.dangling.append((doc, reference))
        return found

    def _by_place(self, doc: int, reference: str) -> list[int]:
        """A path from the repository or from the file, a bare name, or the number of a record in the same folder."""
        folder = posixpath.dirname(self._rows[doc].path)
        beside = posixpath.normpath(posixpath.join(folder, reference))
        for path in (beside, reference.lstrip("/"), f"{beside}.md"):
            if path in (by_path := self._rows.derived(docs_by_path)):
                return [by_path[path]]
        number = re.fullmatch(r"(?:ADR[-_ ]?)?(\d{1,5})", reference, re.IGNORECASE)
        numbered = self._by_number.get((folder, int(number[1])), []) if number else []
        return numbered if len(numbered) == 1 else []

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
        found = defaultdict(list)
        for doc, row in self._rows.items():
            if number := re.match(r"(?:adr[-_]?)?(\d{1,5})(?!\d|-\d\d-)", stem(row.path), re.IGNORECASE):
                found[posixpath.dirname(row.path), int(number[1])].append(doc)
        return found


def _reached(start: int, links: Mapping[int, list[int]]) -> set[int]:
    seen, waiting = set[int](), [start]
    while waiting:
        unseen = [each for each in links.get(waiting.pop(), ()) if each not in seen]
        seen.update(unseen)
        waiting += unseen
    return seen
