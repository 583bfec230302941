"""Where each page is. The server's are here; an exported site has its own."""

import re
from typing import Protocol
from urllib.parse import quote, urlencode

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
    """A memory, or a brief of one."""

    @property
    def id(self) -> str: ...

    @property
    def path(self) -> str: ...


class Addresses:
    """An empty address means that there is no such page, and so no link."""

    is_live = True
    shows_code = True

    def __init__(self, root: str = "") -> None:
        self.root = root
        """What every address of the server starts with. The guard says why."""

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

    def code(self, path: str = "", page: int = 1) -> str:
        return with_query(f"{self.root}/code/{quoted(path)}".removesuffix("/"), page=page if page > 1 else "")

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
