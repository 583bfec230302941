"""An index with one document for each thing a user asked, made from the sessions when prompts are first searched."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from mdmem.files.conventions import opening_line
from mdmem.index.catalog import Signature
from mdmem.index.document import NewDocument
from mdmem.index.refresh import refresh
from mdmem.index.snapshot import Snapshot
from mdmem.index.source import Content, Source, SourceFile
from mdmem.model.query import PROMPT_TYPE
from mdmem.text.sections import find_parts, parse_needed
from mdmem.text.turns import read_turns
from mdmem.workspace import Workspace

_TITLE_WIDTH = 80


def open_prompts(workspace: Workspace, sessions: Snapshot) -> Snapshot:
    """A prompt has its session's id and path, and its own time and line."""
    snapshot = refresh(workspace, "revision-prompts" if sessions.origins else "prompts", _Prompts(sessions))
    snapshot.origins = sessions.origins
    # A forked session repeats its parent's turns, and a grown one those of its promoted extract.
    retired = {
        row.path
        for doc, row in sessions.rows.items()
        if row.status == "archived" or sessions.lineage.is_superseded(doc)
    }
    first: dict[tuple[float, int], int] = {}
    for doc, row in sorted(snapshot.rows.items(), key=lambda item: (item[1].path in retired, item[1].path)):
        first.setdefault((row.created, row.wording), doc)
    snapshot.hide(snapshot.rows.keys() - set(first.values()))
    return snapshot


class _Prompts(Source):
    def __init__(self, sessions: Snapshot) -> None:
        self.sessions = sessions
        self.docs = {row.key: doc for doc, row in sessions.rows.items() if row.type == "session"}

    def listing(self) -> Mapping[str, Signature]:
        return {key: self.sessions.rows[doc].blob for key, doc in self.docs.items()}

    def read(self, keys: Sequence[str]) -> Iterator[SourceFile]:
        for key in keys:
            blob = self.sessions.rows[self.docs[key]].blob
            yield SourceFile(key, blob, blob, partial(self._content, self.docs[key]))

    def _content(self, doc: int) -> Content:
        session = self.sessions.memory(doc)
        prompts = (
            replace(
                session,
                type=PROMPT_TYPE,
                title=textwrap.wrap(" ".join(turn.text[: 4 * _TITLE_WIDTH].split()) or "prompt", _TITLE_WIDTH)[0],
                description="",
                created=turn.time or session.created,
                body=turn.text,
                body_line=session.body_line + turn.line,
                supersedes=(),
                extra={},
                parts=find_parts(markdown := parse_needed(turn.text)),
                opening_line=opening_line(markdown),
            )
            for turn in read_turns(session.body)
            if turn.role == "user"
        )
        return [NewDocument(prompt) for prompt in prompts], []
