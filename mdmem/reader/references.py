"""From what a user calls a memory (an id, the start of one, a citation, a path, a session id) to its documents."""

import os
import re

from mdmem.files.naming import EXTENSIONS, may_be_a_note, split_anchor
from mdmem.index.rows import docs_by_id, docs_by_path, docs_in_store
from mdmem.index.snapshot import Snapshot
from mdmem.model.errors import InvalidInputError, NotFoundError
from mdmem.model.ids import SHORT_LENGTH, could_start_an_id
from mdmem.model.memory import CITATION_PREFIX, Memory
from mdmem.model.remedies import Command, Message
from mdmem.model.sections import NoteSection, line_range
from mdmem.workspace import Workspace

_MOST_LISTED = 10
_SHORTEST_CODE = 4
_PUNCTUATION = "\"'`()[]<>,.;:!?"


class References:
    def __init__(self, workspace: Workspace, snapshot: Snapshot) -> None:
        self._workspace, self._snapshot, self._rows = workspace, snapshot, snapshot.rows

    def resolve(self, reference: str) -> int:
        """The one document that `reference` names, for what acts on whole files."""
        doc, section = self.locate(reference)
        if section:
            note = split_anchor(str(reference))[0]
            raise InvalidInputError(
                f"{reference} names one section, and this acts on the whole note. Name it as {note}."
            )
        return doc

    def locate(self, reference: str) -> tuple[int, NoteSection | None]:
        """The one document that `reference` names, and the section of it if there is `#anchor` at its end."""
        note, anchor = split_anchor(str(reference))  # an API caller may well pass a `Path`
        doc = self._note(note)
        if not anchor:
            return doc, None
        memory = self._snapshot.document(doc).memory
        if section := section_of(memory, anchor):
            return doc, section
        from difflib import get_close_matches

        anchors = [each.anchor for each in memory.headings]
        listed = ", ".join(f"#{each}" for each in get_close_matches(anchor, anchors, _MOST_LISTED, cutoff=0))
        remedy = f"The nearest: {listed}." if listed else "It has no headings. Name lines, as in #L10-L20."
        raise NotFoundError(f"{memory.path} has no section #{anchor}. {remedy}")

    def _note(self, reference: str) -> int:
        docs = self.candidates(reference)
        if len(docs) == 1:
            return docs[0]
        if not docs:
            for problem in self._snapshot.problems:
                if problem.path == reference:
                    raise NotFoundError(str(problem))
            remedy = Message("Find it with ", Command("search"), ".")
            raise NotFoundError(Message(f"no memory has the id or path {reference!r}. ", remedy))
        rows = sorted((self._rows[doc] for doc in docs), key=lambda row: row.path)
        listed = "".join(f"\n  {row.id}  {row.path}" for row in rows[:_MOST_LISTED])
        raise NotFoundError(f"{reference!r} names {len(docs)} memories. Give more of the id, or the path:{listed}")

    def candidates(self, reference: str) -> list[int]:
        """The documents that `reference` can mean, by the first reading that finds any."""
        reference = split_anchor(reference)[0]
        wanted = reference.strip().removeprefix(CITATION_PREFIX).lower()
        if not wanted:
            return []
        by_id = self._rows.derived(docs_by_id)
        return (
            by_id.get(wanted)
            or docs_in_store(self._rows, wanted)
            or self._by_path(reference)
            or self._own_first([doc for each, docs in by_id.items() if each.startswith(wanted) for doc in docs])
            or self._by_session(wanted)
        )

    def cited_in(self, text: str) -> dict[int, NoteSection | None]:
        """The memories and sections that a query names. A plain word must not be mistaken for a hand-written id."""
        found: dict[int, NoteSection | None] = {}
        ids = self._rows.table.ids
        for piece in text.split():
            citation = re.search(rf"{CITATION_PREFIX}([\w.:#-]+)", piece) if CITATION_PREFIX in piece else None
            word, anchor = split_anchor((citation[1] if citation else piece).strip(_PUNCTUATION))
            start = f"\n{word.lower()}"
            is_whole = not (citation or could_start_an_id(word.lower()))
            is_id = (_is_coded(word) and f"{start}\n" in ids) if is_whole else start in ids
            if is_id or ("/" in word and word.lower().endswith(EXTENSIONS)):
                docs = self.candidates(word)
                for doc in docs if len({self._rows[doc].id for doc in docs}) == 1 else ():
                    found.setdefault(doc, section_of(self._snapshot.document(doc).memory, anchor) if anchor else None)
        return found

    def _by_path(self, reference: str) -> list[int]:
        """`path:line`, as hits print it, and a bare file name count too."""
        typed = re.sub(r":\d+$", "", reference.strip())
        if not may_be_a_note(typed) or "\0" in typed:
            return []
        workspace, docs = self._workspace, self._rows.derived(docs_by_path)
        places = (workspace.cwd / typed, workspace.root / typed)
        for place in (*places, *(place.parent.resolve() / place.name for place in places)):
            if (path := workspace.relative(place)) in docs:
                return [docs[path]]
        ending = "/" + os.path.normpath(typed).replace("\\", "/")
        return self._own_first([doc for path, doc in docs.items() if path.endswith(ending)])

    def _own_first(self, docs: list[int]) -> list[int]:
        """Prefer the repository's own memories, so that linking a store does not make a short name ambiguous."""
        return [doc for doc in docs if not self._rows[doc].store] or docs

    def _by_session(self, wanted: str) -> list[int]:
        """A long session is several extracts; its id names the first."""
        sessions: dict[str, list[int]] = {}
        for doc, row in self._rows.items():
            if row.type == "session" and len(wanted) >= SHORT_LENGTH and row.session.lower().startswith(wanted):
                sessions.setdefault(row.session, []).append(doc)

        def order(doc: int) -> tuple[bool, bool, str]:
            row = self._rows[doc]
            return "part" in self._snapshot.document(doc).memory.extra, not row.private, row.path

        return [min(parts, key=order) for parts in sessions.values()]


def section_of(memory: Memory, anchor: str) -> NoteSection | None:
    """A heading's section with its subsections, or a range of lines as GitHub writes it."""
    if (section := memory.section_named(anchor)) or not (lines := re.fullmatch(r"L(\d{1,9})(?:-L?(\d{1,9}))?", anchor)):
        return section
    first = max(int(lines[1]), memory.body_line)
    last = min(int(lines[2] or lines[1]), memory.body_line + memory.body.rstrip("\n").count("\n"))
    return NoteSection("", line_range(first, last), first, last, first) if first <= last else None


def _is_coded(word: str) -> bool:
    """Tell whether a word can only be an id, as `ADR-7` and `20260301` can. `cache` and `404` may be words."""
    return not word.isalpha() and len(word) >= (SHORT_LENGTH if word.isdigit() else _SHORTEST_CODE)
