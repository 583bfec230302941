"""Memories that an editor holds and has not saved. They are laid over one snapshot, and never reach the index."""

from mdmem.files.sweep import is_memory_path
from mdmem.git.trees import blob_id
from mdmem.index.document import make_document, make_row
from mdmem.index.snapshot import Snapshot
from mdmem.index.source import parsed_content
from mdmem.model.dates import UNDATED, now
from mdmem.workspace import Workspace


def take_in_unsaved(workspace: Workspace, snapshot: Snapshot) -> None:
    entries = []
    for path, content in workspace.unsaved.items():
        private = workspace.is_private(path)
        if not (private or is_memory_path(workspace, path)):
            continue
        found, problems = parsed_content(path, content, workspace.config.redact_patterns, private=private)
        snapshot.problems = sorted([*(each for each in snapshot.problems if each.path != path), *problems])
        for entry in found:
            document, _ = make_document(entry.memory, entry.titled)
            row = make_row(path, blob_id(content), entry, [document], dated=entry.memory.created != UNDATED)
            entries.append((row if row.dated else row.dated_at(now().isoformat()), document))
    if entries:
        snapshot.put_unsaved(entries)
