"""Moving a private memory into the repository, where teammates can review it.

A session extract becomes a log entry, in a folder that bears its author's name.
"""

import os
import posixpath
from dataclasses import replace

from mdmem.files.naming import file_name, slug
from mdmem.files.splice import retyped, splice
from mdmem.index.worktree import open_index
from mdmem.model.drafts import Written
from mdmem.model.errors import InvalidInputError
from mdmem.model.memory import Memory
from mdmem.reader.references import candidates
from mdmem.workspace import Workspace
from mdmem.writing.editing import opened, redacted_source


def promote(workspace: Workspace, reference: str) -> Written:
    with opened(workspace, reference) as file:
        memory = file.memory
        if not memory.private:
            raise InvalidInputError(f"{memory.id} is already shared, in {memory.path}. Only private memories move.")
        file.refuse_if_broken()
        # A hand-written file has its id from its path and its date from the disk, and the move would change both.
        values: dict[str, object] = {"id": memory.id, "created": memory.created}
        if unshared := _unshared_links(workspace, memory):
            values["supersedes"] = [link for link in memory.supersedes if link not in unshared]
            file.fields.warnings.append(
                f"it no longer supersedes {', '.join(unshared)}, which teammates cannot see. Archive or remove that."
            )
        folder = workspace.store
        if memory.type == "session":
            values["author"] = author = file.fields.line(_author(workspace))
            folder = posixpath.join(folder, "sessions", slug(author))
        text = splice(file.source.text, values)
        text = retyped(text, redacted_source(file.fields, text))
        name = file_name(file.fields.line(memory.title), memory.created, memory.id)
        path = posixpath.normpath(posixpath.join(folder, name))
        if file.disk.exists(path) and file.disk.read(path) != file.source.encode(text):
            raise InvalidInputError(f"{path} already exists with other content. Remove one of the two.")
        written = file.save(text, path)
        file.disk.remove(memory.path)
    warnings = (*written.warnings, *_parts_left_private(workspace, memory))
    return replace(written, memory=replace(written.memory, private=False), warnings=warnings)


def _unshared_links(workspace: Workspace, memory: Memory) -> list[str]:
    """Such a link would lead nowhere for others, and its comment would publish a private title."""
    if not memory.supersedes:
        return []
    with open_index(workspace) as snapshot:
        targets = {link: candidates(workspace, snapshot, link) for link in memory.supersedes}
        return [link for link, docs in targets.items() if all(snapshot.rows[doc].private for doc in docs)]


def _author(workspace: Workspace) -> str:
    """The name that a commit made now would carry."""
    configured = workspace.require_repo("Promoting").run("config", "user.name", ok=(0, 1)).decode(errors="replace")
    if not (name := (os.environ.get("GIT_AUTHOR_NAME") or configured).strip()):
        raise InvalidInputError(
            'a shared session names its author, and git has no name. Run `git config user.name "…"`.'
        )
    return name


def _parts_left_private(workspace: Workspace, memory: Memory) -> list[str]:
    if memory.type != "session" or not memory.session:
        return []
    with open_index(workspace) as snapshot:
        rows = [row for row in snapshot.rows.values() if row.type == "session" and row.session == memory.session]
    ids = ", ".join(row.id for row in sorted(rows, key=lambda row: row.created) if row.private)
    return [f"other extracts of this session stay private until you promote them too: {ids}."] if ids else []
