"""Refusing to change a memory that belongs to another repository, and saying where that can be done."""

from mdmem.files.copies import link_copy
from mdmem.git.addresses import shown_address
from mdmem.model.errors import InvalidInputError
from mdmem.model.memory import Memory
from mdmem.model.remedies import Argument, Command, Message
from mdmem.model.stores import PULLS, is_read_only
from mdmem.reader.reader import Reader


def refuse_if_read_only(reader: Reader, memory: Memory) -> None:
    if not is_read_only(memory.store):
        return
    if memory.store == PULLS:
        promoting = Command("promote", memory.id)
        raise InvalidInputError(Message(f"{memory.id} is a pull request. Draft a memory from it with ", promoting, "."))
    workspace = reader.workspace
    link = next(each for each in workspace.config.links if each.name == memory.store)
    copy = link_copy(workspace, link)
    path = memory.path.removeprefix(f"{workspace.relative(copy.folder)}/") if copy else memory.path
    raise InvalidInputError(
        Message(
            f"{memory.id} belongs to the linked store {link.name}, and is read-only here. Change {path} in "
            f"{shown_address(link.url)}, and then run ",
            Command("link", arguments=(Argument("update"),)),
            ". To replace it for this repository only, use ",
            Command("add", arguments=(Argument("supersedes", memory.id),)),
            ".",
        )
    )
