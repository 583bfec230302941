"""Where each page is. The server's are here; an exported site has its own."""

import re
from collections.abc import Callable
from typing import Protocol
from urllib.parse import quote, urlencode

LINES_A_PAGE = 1000
IMAGE_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".avif": "image/avif",
    ".svg": "image/svg+xml",
}


class Named(Protocol):
    """A memory, or a `Brief` of one."""

    @property
    def id(self) -> str: ...

    @property
    def path(self) -> str: ...


class Addresses:
    """An empty address means that there is no such page, and so no link."""

    is_live = True
    shows_code = True

    def __init__(self, root: str = "", here: str = "", key_of_diagram: Callable[[str], str] = lambda _: "") -> None:
        self.root = root
        """What every address of the server starts with. `access.py` says why."""
        self.here = here
        """The page at hand, below the root. A form leads back to it."""
        self._key_of_diagram = key_of_diagram

    def home(self) -> str:
        return f"{self.root}/"

    def static(self, name: str) -> str:
        return f"{self.root}/static/{name}"

    def search(self, **parameters: object) -> str:
        return with_query(f"{self.root}/search", **parameters)

    def decisions(self, status: str = "", page: int = 1) -> str:
        return with_query(f"{self.root}/decisions", status=status, page=page if page > 1 else "")

    def memory(self, memory: Named, page: int = 1) -> str:
        # A browser would read an id such as `..` as a step in the path.
        name = memory.id if memory.id[0].isalnum() and "/" not in memory.id else memory.path
        return with_query(f"{self.root}/memory/{quoted(name)}", page=page if page > 1 else "")

    def code(self, path: str = "", page: int = 1, view: str = "", sort: str = "") -> str:
        address = f"{self.root}/code/{quoted(path)}".removesuffix("/")
        return with_query(address, view=view, sort=sort, page=page if page > 1 else "")

    def line(self, path: str, line: int) -> str:
        if not (line and self.shows_code):
            return self.code(path)
        address = self.code(path, (line - 1) // LINES_A_PAGE + 1)
        return address and f"{address}#L{line}"

    def triage(self, page: int = 1, **filters: str) -> str:
        return with_query(f"{self.root}/triage", **filters, page=page if page > 1 else "")

    def new(self, **fields: str) -> str:
        return with_query(f"{self.root}/new", **fields)

    def edit(self, memory: Named, **parameters: str) -> str:
        # In a linked worktree, a private memory's path starts with `..`, which a browser would resolve.
        return with_query(f"{self.root}/edit", path=memory.path, **parameters)

    def diagram(self, source: str) -> str:
        key = self._key_of_diagram(source)
        return key and f"{self.root}/diagram/{key}.svg"

    def image(self, path: str) -> str:
        return f"{self.root}/image/{quoted(path)}"


def heading_id(anchor: str) -> str:
    """With a prefix, so that no heading takes the id of a part of the page."""
    return "h-" + re.sub(r"[^\w -]", "", anchor.strip().lower()).replace(" ", "-")


def with_query(address: str, /, **parameters: object) -> str:
    query = urlencode({name: value for name, value in parameters.items() if value}, doseq=True, errors="replace")
    return f"{address}?{query}" if query else address


def quoted(path: str) -> str:
    return quote(path, errors="surrogateescape")
