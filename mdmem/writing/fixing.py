"""Following renames: rewriting the paths in notes whose code has moved."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from mdmem.alerts.engine import alerts_of
from mdmem.files.endings import retyped
from mdmem.files.naming import EXTENSIONS
from mdmem.model.alerts import Alert
from mdmem.model.drafts import Changes, Written
from mdmem.model.errors import InvalidInputError
from mdmem.model.memory import Memory
from mdmem.model.remedies import Message
from mdmem.reader.reader import Reader
from mdmem.text.encoding import decode, with_line_feeds
from mdmem.ties.states import tie_states
from mdmem.workspace import real_path_inside
from mdmem.writing.disk import writing
from mdmem.writing.editing import edit, opened

# A file's name can hold anything, and this goes into markdown or YAML as it is.
_PLAIN_TEXT = re.compile(r"(?:[\w@%.+*/\\\[\]()-]|[: #](?=[\w:]))+")


class Fix(NamedTuple):
    """The note at `path` now names the code's new place."""

    path: str
    old: str
    new: str
    line: int = 1


def fix_moved_paths(reader: Reader, among: Collection[str] | None = None) -> tuple[list[Fix], list[str]]:
    """Fix the store's memories. Return what was fixed, and a warning for each file that could not be."""
    fixes: list[Fix] = []
    warnings: list[str] = []

    def with_new_paths(memory: Memory) -> Changes:
        statuses = tie_states(reader.checkout, memory.listed_files)
        return Changes(files=[each.tie._replace(path=each.moved_to or each.tie.path) for each in statuses])

    docs = [doc for doc in reader.current if not reader.is_included(doc)]
    docs = [doc for doc in docs if among is None or reader.rows[doc].path in among]
    alerts_of(reader).load(docs)
    for doc in docs:
        path = reader.rows[doc].path
        moved = (each for each in alerts_of(reader).ties(doc) if each.moved_to)
        moves = [Fix(path, e.tie.path, e.moved_to or "", reader.texts.line_of(doc, "files", e.tie.path)) for e in moved]
        try:
            # The text comes first, as rewriting the ties can shift its lines.
            if renamed := list(filter(is_renamed_path, alerts_of(reader).of(doc))):
                follow_renames(reader, path, renamed)
                fixes += fixes_of(path, renamed)
            if moves:
                edit(reader, path, with_new_paths)
                fixes += moves
        except InvalidInputError as error:
            warnings.append(Message(f"{path} was not fixed: ", error.message))
    return list(dict.fromkeys(fixes)), warnings


def fix_pages(reader: Reader, renamed: Mapping[str, Sequence[Alert]]) -> tuple[list[Fix], list[str]]:
    """Fix files outside the store, which only a user who names them may ask for. `renamed` has each one's alerts."""
    fixes: list[Fix] = []
    warnings: list[str] = []
    root = reader.workspace.root
    for path, alerts in renamed.items():
        try:
            if not path.lower().endswith(EXTENSIONS) or not (file := real_path_inside(root, root / path)):
                raise InvalidInputError("mdmem changes only markdown files within the repository.")
            with writing(reader.workspace) as disk:
                source = decode(file.read_bytes())
                disk.put(file, source.encode(with_replacements(source.text, alerts)))
            fixes += fixes_of(path, alerts)
        except InvalidInputError as error:
            warnings.append(Message(f"{path} was not fixed: ", error.message))
    return fixes, warnings


def fixes_of(path: str, alerts: Sequence[Alert]) -> list[Fix]:
    return [Fix(path, alert.subject, alert.replacement, alert.line) for alert in alerts]


def is_renamed_path(alert: Alert) -> bool:
    """Whether git saw the rename. A name's replacement is only a guess, and is left to a person."""
    return alert.rule in ("dead-mention", "changed-list") and bool(alert.replacement) and alert.certain


def follow_renames(reader: Reader, reference: str, alerts: Sequence[Alert]) -> Written:
    with opened(reader, reference) as file:
        file.refuse_if_broken()
        return file.save(with_replacements(file.source.text, alerts))


def with_replacements(text: str, alerts: Sequence[Alert]) -> str:
    """Put each alert's replacement in its place, a path's or a name's. Nothing else in the text changes."""
    lines = with_line_feeds(text).split("\n")
    for alert in sorted(set(alerts), key=lambda alert: -alert.column):
        line, start = "".join(lines[alert.line - 1 : alert.line]), alert.column - 1
        if not _PLAIN_TEXT.fullmatch(alert.replacement):
            raise InvalidInputError(f"`{alert.subject}` has no new name that is safe to write. Edit the memory.")
        if not line.startswith(alert.subject, start):
            raise InvalidInputError(f"line {alert.line} does not spell `{alert.subject}` there. Edit the memory.")
        lines[alert.line - 1] = line[:start] + alert.replacement + line[start + len(alert.subject) :]
    return retyped(text, "\n".join(lines))
