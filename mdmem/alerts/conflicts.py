"""Current memories that seem to disagree. Which one is right is for a person to say."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from mdmem.index.document import IN_TITLE
from mdmem.index.snapshot import Snapshot
from mdmem.index.statements import Statement, read_statement
from mdmem.model.memory import Memory
from mdmem.workspace import Workspace

# These tell what happened or what is to be done, and so set no rule.
_EVENT_TYPES = ("bugfix", "change", "refactor", "checkpoint", "task", "handoff", "diagram", "session", "prompt")
_MOST_CONFLICTS = 3
_MOST_COMPARED = 30
_SHARED_SUBJECT = 0.75
_NEAREST = 10
# Each title of a subject is compared with all the others.
_read_title = lru_cache(4096)(read_statement)


class Conflicts:
    def __init__(self, workspace: Workspace, snapshot: Snapshot) -> None:
        self._workspace, self._snapshot = workspace, snapshot

    def of(self, doc: int) -> list[int]:
        """Those whose titles have the very same subject. This is cheap and rarely wrong, so it can raise an alert."""
        snapshot = self._snapshot
        sharing = snapshot.rows.table.same_subject.get(snapshot.rows[doc].subject, ())
        others = list(islice(filter(snapshot.rows.__contains__, sharing), _MOST_COMPARED))
        if not others or not snapshot.is_current(doc):
            return []
        memory = snapshot.document(doc).memory
        own = _read_title(memory.title)
        rivals = self._rivals(memory, [each for each in others if not snapshot.lineage.are_linked(doc, each)])
        return [each for each, other in rivals if own.disagrees_with(_read_title(other.title))][:_MOST_CONFLICTS]

    def of_new(self, memory: Memory, similar: list[int]) -> list[int]:
        """A wider look, for a memory that is being written: at first sentences, at near subjects, and by meaning."""
        own = _statements(memory)
        terms = {term for statement in own for term in statement.subject}
        found = [
            doc
            for doc, other in self._rivals(memory, [*similar, *self._sharing_most(terms)])
            if any(one.disagrees_with(two) and _share_a_subject(one, two) for one in own for two in _statements(other))
        ]
        if self._workspace.default_mode != "keyword":
            found += self._by_meaning(memory)
        return list(dict.fromkeys(found))[:_MOST_CONFLICTS]

    def _by_meaning(self, memory: Memory) -> list[int]:
        from mdmem.reader.vectors import nearest_docs, open_semantic_index
        from mdmem.semantic.model import ModelError
        from mdmem.semantic.subjects import same_subject

        own = read_statement(memory.title)
        try:
            index = open_semantic_index(self._workspace, for_search=True)
            docs = [doc for doc in self._snapshot.rows if self._snapshot.is_current(doc)]
            rivals = self._rivals(memory, nearest_docs(index, self._snapshot, docs, memory.title, _NEAREST))
            return [
                doc
                for doc, other in ((doc, read_statement(other.title)) for doc, other in rivals)
                if own.has_subject and other.has_subject and own.disagrees_with(other)
                if same_subject(index, list(own.subject.values()), list(other.subject.values()))
            ]
        except ModelError:
            # A search says why the model cannot be used. A write should not fail, or nag, over it.
            return []

    def _rivals(self, memory: Memory, docs: list[int]) -> Iterator[tuple[int, Memory]]:
        """Those of `docs` that are current rules for the same project and code."""
        for doc in () if memory.type in _EVENT_TYPES else dict.fromkeys(docs):
            row = self._snapshot.rows[doc]
            if row.path != memory.path and row.type not in _EVENT_TYPES and self._snapshot.is_current(doc):
                other = self._snapshot.document(doc).memory
                if other.id not in memory.supersedes and not _apply_apart(memory, other):
                    yield doc, other

    def _sharing_most(self, terms: set[str]) -> list[int]:
        counts: dict[int, int] = {}
        for term in terms:
            for doc, weight in self._snapshot.postings(term).items():
                counts[doc] = counts.get(doc, 0) + (2 if weight & IN_TITLE else 1)
        return sorted(counts, key=lambda doc: (-counts[doc], self._snapshot.rows[doc].path))[:_MOST_COMPARED]


def _statements(memory: Memory) -> list[Statement]:
    opening = re.split(r"(?<=[.!?;])\s", memory.description or memory.sections.get("what", ""), maxsplit=1)[0]
    return [each for each in map(read_statement, (memory.title, opening)) if each.has_subject]


def _share_a_subject(one: Statement, other: Statement) -> bool:
    """One may say a little more than the other. If each has a word of its own, they are about two things."""
    smaller, larger = sorted((set(one.subject), set(other.subject)), key=len)
    return smaller <= larger and 2 * len(smaller) / (len(smaller) + len(larger)) >= _SHARED_SUBJECT


def _apply_apart(one: Memory, other: Memory) -> bool:
    paths = [{tie.path for tie in memory.files} for memory in (one, other)]
    labels = ((one.project, other.project), (one.domain.partition("/")[0], other.domain.partition("/")[0]))
    return any(ours and theirs and ours != theirs for ours, theirs in labels) or (
        all(paths) and not paths[0] & paths[1]
    )
