"""Turning what a reader found into the drafts of a session's extract."""

import marshal
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from mdmem.model.drafts import Draft
from mdmem.model.ids import derived_id
from mdmem.model.memory import Tie
from mdmem.sessions.changes import FileChanges, shorten
from mdmem.sessions.jsonstream import CUT_MARK
from mdmem.sessions.places import Places
from mdmem.sessions.transcript import Edited, Event, Failed, Session, Utterance, read_time
from mdmem.text.secrets.tags import find_open_tags
from mdmem.text.turns import Turn, clean_text, write_body

# Together, and with the explanations, these keep a part within the limits of a memory and of its frontmatter.
PART_BYTES = 700 * 1024
_PART_FILES = 300
_PART_PATH_BYTES = 24 * 1024
_LONGEST_PATH = 1024
_HEADING_BYTES = 40
_TITLE_BYTES = 100
_LABEL_BYTES = 200
_SPOOL_BYTES = 8 * 1024 * 1024


class _Part(NamedTuple):
    body: str
    paths: list[str]
    started: str


class Extractor:
    """Text is redacted a turn at a time, before it is shortened or split, either of which could disguise a secret."""

    def __init__(self, places: Places, redact: Callable[[str], str]) -> None:
        self._places = places
        self._redact = redact
        self.gaps: Counter[str] = Counter()
        """What was left out, and how often."""

    def drafts(self, session: Session, events: Iterable[Event], fallback_time: datetime) -> Iterator[Draft]:
        """One draft, or several for a long session; none if nobody said anything."""
        self._opening: dict[str, Turn] = {}
        # The title can come last, so the parts wait for it, on disk if they are many.
        with tempfile.SpooledTemporaryFile(_SPOOL_BYTES) as spool:
            sizes = [spool.write(marshal.dumps(tuple(part))) for part in self._parts(session, events)]
            spool.seek(0)
            if not self._opening:
                return
            opening = self._opening.get("user") or self._opening["agent"]
            start = shorten(_before_open_tag(opening.text), _TITLE_BYTES)
            title = self._label(session.title, _LABEL_BYTES) or start or "Session"
            session_id = self._label(session.id, _LABEL_BYTES) or derived_id(f"{opening.time} {opening.text}")
            branch = self._label(session.branch, _LABEL_BYTES)
            time = session.started
            for number, size in enumerate(sizes, 1):
                part = _Part(*marshal.loads(spool.read(size)))
                time = (time if number == 1 else None) or read_time(part.started) or time or fallback_time
                yield Draft(
                    id=extract_id(session.source, session_id, number),
                    title=title if number == 1 else f"{title} (part {number})",
                    type="session",
                    created=time,
                    source=session.source,
                    session=session_id,
                    files=[Tie(path) for path in part.paths],
                    body=part.body,
                    private=True,
                    extra=({"branch": branch} if branch else {}) | ({"part": number} if number > 1 else {}),
                )

    def _label(self, text: str, size: int) -> str:
        return shorten(_before_open_tag(self._redact(clean_text(text))), size)

    def _parts(self, session: Session, events: Iterable[Event]) -> Iterator[_Part]:
        changes = FileChanges()
        turns: list[Turn] = []
        size = 0
        for event in events:
            if isinstance(event, Failed):
                changes.failed(event.call)
            elif isinstance(event, Edited):
                if path := self._project_path(event.path, session.folders):
                    changes.edited(path, event.call, event.explained)
            elif text := self._text(event, changes):
                for piece in _pieces(text):
                    cost = _cost(piece)
                    if turns and size + cost > PART_BYTES:
                        yield from _finish(turns, self._explained(changes))
                        turns, size = [], 0
                    size += cost
                    if event.continues and turns and turns[-1].role == event.role:
                        turns[-1] = turns[-1]._replace(text=f"{turns[-1].text}\n\n{piece}")
                    else:
                        turns.append(Turn(event.role, event.time, piece))
                    self._opening.setdefault(event.role, turns[-1])
        yield from _finish(turns, self._explained(changes))

    def _explained(self, changes: FileChanges) -> dict[str, str]:
        """Redact each explanation again, since joining lines can put a secret next to the word that reveals it."""
        return {path: self._redact(why) for path, why in changes.take().items()}

    def _text(self, said: Utterance, changes: FileChanges) -> str:
        if CUT_MARK in said.text:
            self.gaps["messages cut after 4 million characters"] += 1
        text = clean_text(self._redact(clean_text(said.text)))
        if said.role == "user":
            changes.prompted()
        elif text:
            changes.replied(_before_open_tag(text))
        return text

    def _project_path(self, path: str, folders: Sequence[str]) -> str | None:
        folder = next(filter(self._places.holds, folders), folders[0] if folders else "")
        inside = self._places.relative(path, folder)
        if not inside and not folder:
            inside = self._places.likely_tail(path)
        if not inside or len(inside) > _LONGEST_PATH or not inside.isprintable():
            self.gaps["changes to files outside the project left out"] += 1
            return None
        return self._redact(inside)


def extract_id(source: str, session: str, part: int = 1) -> str:
    return derived_id(f"session {source} {session} {part}")


def _before_open_tag(text: str) -> str:
    """The turn keeps what follows an unclosed `<private>`. No title or explanation copies it away from its tag."""
    return text[: tags[0].start] if (tags := find_open_tags(text)) else text


def _cost(text: str) -> int:
    """The most that `text` can take in a body, with its heading and its escapes."""
    return len(text.encode()) + text.count("## ") + _HEADING_BYTES


def _pieces(text: str) -> Iterator[str]:
    """`text`, split between lines or words if it is too long for one part."""
    most = PART_BYTES // 5
    while len(text) > PART_BYTES or _cost(text) > PART_BYTES:
        ends = (text.rfind(gap, most // 2, most) for gap in "\n ")
        end = next((end for end in ends if end > 0), most)
        yield text[:end]
        text = ("<private>" if find_open_tags(text[:end]) else "") + text[end:]
    yield text


def _finish(turns: list[Turn], files: dict[str, str]) -> Iterator[_Part]:
    """The part for these turns, and further ones if its frontmatter cannot list all the files."""
    started = next((turn.time.isoformat() for turn in turns if turn.time), "")
    listed: dict[str, str] = {}
    size = 0
    for path, explanation in files.items():
        if len(listed) == _PART_FILES or size > _PART_PATH_BYTES:
            yield _Part(write_body(turns, listed), list(listed), started)
            turns, listed, size = [], {}, 0
        listed[path] = explanation
        size += len(path.encode())
    yield _Part(write_body(turns, listed), list(listed), started)
