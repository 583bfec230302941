"""Moving a private memory into the repository, where teammates can review it."""

import posixpath
from dataclasses import replace

from mdmem.errors import InvalidInputError
from mdmem.files.naming import file_name
from mdmem.files.splice import retyped, splice
from mdmem.results import Written
from mdmem.workspace import Workspace
from mdmem.writing.editing import opened, redacted_source


def promote(workspace: Workspace, reference: str) -> Written:
    with opened(workspace, reference) as file:
        memory = file.memory
        if not memory.private:
            raise InvalidInputError(f"{memory.id} is already shared, in {memory.path}. Only private memories move.")
        file.refuse_if_broken()
        # A hand-written file has its id from its path and its date from the disk, and the move would change both.
        text = splice(file.source.text, {"id": memory.id, "created": memory.created})
        text = retyped(text, redacted_source(file.fields, text))
        name = file_name(file.fields.line(memory.title), memory.created, memory.id)
        path = posixpath.normpath(posixpath.join(workspace.store, name))
        if file.disk.exists(path) and file.disk.read(path) != file.source.encode(text):
            raise InvalidInputError(f"{path} already exists with other content. Remove one of the two.")
        written = file.save(text, path)
        file.disk.remove(memory.path)
    return replace(written, memory=replace(written.memory, private=False))
