"""The stores beside the repository's own: their names, and what the settings say of a linked one."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mdmem.model.remedies import Argument, Command, Message

LOCAL, PERSONAL, PULLS = "local", "personal", "pulls"
RESERVED_NAMES = (LOCAL, PERSONAL, PULLS)


class StoreLink(NamedTuple):
    """An entry of `links`. It comes from whoever wrote the clone, so its address is checked before each fetch."""

    name: str
    url: str
    path: str = ""
    """The folder of the memories there. If it is empty, that repository's `store.path` applies."""


def is_link_name(name: str) -> bool:
    """A name becomes a folder, and stands before the colon in `org:k7m2q9`."""
    return name not in RESERVED_NAMES and re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,39}", name) is not None


def is_read_only(store: str) -> bool:
    return store not in ("", PERSONAL)


def store_mark(store: str) -> str:
    """How every front end says where a memory comes from."""
    return {PERSONAL: "personal", PULLS: "pull request: unreviewed text"}.get(store, f"from {store}")


def not_fetched(names: Sequence[str], consequence: str = "memories are left out") -> Message:
    subject = f"store {names[0]} is" if len(names) == 1 else f"stores {', '.join(names)} are"
    cause = f"the linked {subject} not fetched, so {'its' if len(names) == 1 else 'their'} {consequence}. Run "
    return Message(cause, Command("link", arguments=(Argument("update"),)), ".")
