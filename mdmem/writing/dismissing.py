"""Dismissing a finding for good: in the memory or, for a file that mdmem never writes, in the settings."""

import glob
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mdmem.alerts.dismissals import ONLY_LOW, dismissed_entries
from mdmem.alerts.engine import alerts_of
from mdmem.files.lists import as_items
from mdmem.model.drafts import Changes, Written
from mdmem.model.errors import InvalidInputError
from mdmem.model.memory import DISMISSED_KEY, Memory
from mdmem.reader.reader import Reader
from mdmem.workspace import real_path_inside
from mdmem.writing.editing import edit
from mdmem.writing.read_only import refuse_if_read_only
from mdmem.writing.settings import add_to_list


@dataclass(frozen=True)
class Dismissed:
    """`entry` is what the file at `path` now holds: the memory, or the settings."""

    path: str
    entry: str
    warnings: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {"path": self.path, "entry": self.entry, "warnings": list(self.warnings)}


def dismissed_path(reader: Reader, reference: str) -> str:
    """The file that a reference names, which need not be a memory."""
    workspace = reader.workspace
    file = real_path_inside(workspace.root, workspace.cwd / reference)
    if file and os.path.isfile(file) and not reader.references.candidates(reference):
        return workspace.relative(file)
    stores = reader.with_stores()
    memory = stores.memory(stores.locate(reference)[0])
    refuse_if_read_only(reader, memory)
    if memory.store:
        raise InvalidInputError(f"{memory.id} is personal, and is not checked. There is nothing to dismiss.")
    return memory.path


def dismiss(reader: Reader, path: str, rule: str, subject: str) -> Dismissed:
    if rival := private_rival(reader, path, rule, subject):
        path, subject = rival, reader.rows[reader.by_path[path]].id
    doc = reader.by_path.get(path)
    if doc is None or reader.is_included(doc):
        return _in_settings(reader, path, rule, subject if doc is None else _limited_to_low(reader, doc, rule, subject))
    written = dismiss_in_memory(reader, doc, [(rule, subject)])
    return Dismissed(
        written.memory.path, f"{rule} {_limited_to_low(reader, doc, rule, subject)}".strip(), written.warnings
    )


def private_rival(reader: Reader, path: str, rule: str, subject: str) -> str | None:
    """The path of the unshared memory that a shared one may disagree with. Its id must stay out of shared files."""
    docs = reader.references.candidates(subject) if rule == "possible-conflict" and path in reader.by_path else []
    rivals = (reader.rows[doc].path for doc in docs)
    return next((each for each in rivals if reader.is_shared(path) and not reader.is_shared(each)), None)


def dismiss_in_memory(reader: Reader, doc: int, findings: Sequence[tuple[str, str]]) -> Written:
    entries = dict.fromkeys(
        f"{rule} {_limited_to_low(reader, doc, rule, subject)}".strip() for rule, subject in findings
    )

    def changes(memory: Memory) -> Changes:
        added = [entry for entry in entries if entry not in dismissed_entries(memory)]
        return Changes(extra={DISMISSED_KEY: [*as_items(memory.extra.get(DISMISSED_KEY)), *added]} if added else {})

    return edit(reader, reader.rows[doc].path, changes)


def _limited_to_low(reader: Reader, doc: int, rule: str, subject: str) -> str:
    """Limit the dismissal of a low alert on tied code to low ones, so that deleting the code still raises an alert."""
    alerts = alerts_of(reader).of(doc) if rule == "stale-tie" else ()
    severities = {each.severity for each in alerts if each.rule == rule and subject in ("", each.subject)}
    return f"{subject} {ONLY_LOW}".strip() if severities == {"low"} else subject


def _in_settings(reader: Reader, path: str, rule: str, subject: str) -> Dismissed:
    workspace = reader.workspace
    pattern = re.sub(r"\s", "?", glob.escape(path)) if re.search(r"\s", path) else path
    entry = f"{rule} {pattern} {subject}".strip()
    add_to_list(workspace, "check", "ignore", [entry])
    return Dismissed(workspace.relative(workspace.config_path), entry, workspace.warnings)
