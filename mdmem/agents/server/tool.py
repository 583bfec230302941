"""What a tool is, apart from the protocol."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, NamedTuple

from mdmem.agents.server.arguments import Parameter
from mdmem.store import Store


class Call(NamedTuple):
    store: Store
    client: str
    max_tokens: int
    first_commit: str = ""
    """What was checked out as the server, and so the session, began."""
    began: datetime | None = None


class Tool(NamedTuple):
    """`run` gets the arguments that were given, in their declared types, and returns the reply."""

    name: str
    description: str
    parameters: tuple[Parameter, ...]
    run: Callable[[Call, dict[str, Any]], str]
    writes: bool = False
