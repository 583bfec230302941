"""Moving a private or a personal memory into the repository, where teammates can review it.

A session extract becomes a log entry, in a folder that bears its author's name.
"""

import os
import posixpath
from dataclasses import replace

from mdmem.files.compose import Commented
from mdmem.files.endings import retyped
from mdmem.files.lists import with_references
from mdmem.files.naming import file_name, slug
from mdmem.files.splice import splice
from mdmem.model.drafts import Written
from mdmem.model.errors import InvalidInputError
from mdmem.model.memory import Memory
from mdmem.reader.reader import Reader
from mdmem.writing.editing import opened
from mdmem.writing.redacting import redacted_file


def promote(reader: Reader, reference: str) -> Written:
    with opened(reader, reference) as file:
        memory = file.memory
        if not memory.private:
            cause = f"{memory.id} is already shared, in {memory.path}."
            raise InvalidInputError(f"{cause} Only private and personal memories move.")
        file.refuse_if_broken()
        file.fields.private = False
        # Before any key is added, so that a refusal names the line as it stands in the file.
        text = retyped(file.source.text, redacted_file(file.fields, file.source.text, memory.path))
        # A hand-written file has its id from its path and its date from the disk, and the move would change both.
        values: dict[str, object] = {"id": memory.id, "created": memory.created}
        if unshared := _unshared_links(reader, memory):
            links = [Commented(link, "") for link in memory.supersedes if link not in unshared]
            values["supersedes"] = with_references(file.header, links)
            file.fields.warnings.append(
                f"it no longer supersedes {', '.join(unshared)}, which teammates cannot see. Archive or remove that."
            )
        folder = reader.workspace.store
        if memory.type == "session":
            values["author"] = author = file.fields.line(_author(reader))
            folder = posixpath.join(folder, "sessions", slug(author))
        text = splice(text, values)
        name = file_name(file.fields.without_secrets(memory.title), memory.created, memory.id)
        path = posixpath.normpath(posixpath.join(folder, name))
        if file.disk.exists(path) and file.disk.read(path) != file.source.encode(text):
            raise InvalidInputError(f"{path} already exists with other content. Remove one of the two.")
        written = file.save(text, path)
        file.disk.remove(memory.path)
    warnings = (*written.warnings, *_parts_left_private(reader, memory))
    return replace(written, memory=replace(written.memory, private=False), warnings=warnings)


def _unshared_links(reader: Reader, memory: Memory) -> list[str]:
    """Return the `supersedes` entries that name private memories. Sharing one would publish a private title."""
    if not memory.supersedes:
        return []
    targets = {link: reader.references.candidates(link) for link in memory.supersedes}
    return [link for link, docs in targets.items() if all(reader.rows[doc].private for doc in docs)]


def _author(reader: Reader) -> str:
    """The name that a commit made now would carry."""
    configured = (
        reader.workspace.require_repo("Promoting").run("config", "user.name", ok=(0, 1)).decode(errors="replace")
    )
    if not (name := (os.environ.get("GIT_AUTHOR_NAME") or configured).strip()):
        raise InvalidInputError(
            'a shared session names its author, and git has no name. Run `git config user.name "…"`.'
        )
    return name


def _parts_left_private(reader: Reader, memory: Memory) -> list[str]:
    if memory.type != "session" or not memory.session:
        return []
    rows = [row for row in reader.rows.values() if row.type == "session" and row.session == memory.session]
    ids = ", ".join(
        row.id for row in sorted(rows, key=lambda row: row.created) if row.private and row.path != memory.path
    )
    return [f"other extracts of this session stay private until you promote them too: {ids}."] if ids else []
