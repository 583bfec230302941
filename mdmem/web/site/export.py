"""The reading pages as a static site. Every link is relative, so that it works under any base path."""

import base64
import hashlib
import posixpath
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from importlib import resources
from pathlib import Path
from typing import NamedTuple

from markupsafe import escape

from mdmem.model.errors import NotFoundError
from mdmem.model.memory import Memory
from mdmem.model.validity import IN_FORCE
from mdmem.store import Store
from mdmem.text.secrets import REDACTED
from mdmem.web import code_pages, memory_page, overview_pages
from mdmem.web.addresses import IMAGE_TYPES, Addresses, Named, with_query
from mdmem.web.notes.diagrams import Diagrams
from mdmem.web.site.folder import SiteFolder
from mdmem.web.site.search_index import write_search_index
from mdmem.web.templating import Page, render

_PLAIN_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")


class Exported(NamedTuple):
    folder: str
    memories: int
    pages: int
    warnings: list[str]


class _SiteAddresses(Addresses):
    """Pages lie at the top or one folder down, and `up` leads from the page at hand to the top."""

    is_live = False

    def __init__(
        self, store: Store, memories: list[Memory], code: dict[str, bool], with_code: bool, diagrams: Diagrams
    ) -> None:
        super().__init__()
        self.up, self.shows_code, self.images = "", with_code, dict[str, bytes]()
        self._store, self._code, self._diagrams = store, code, diagrams
        first = {memory.id: memory.path for memory in sorted(memories, key=lambda each: each.path, reverse=True)}
        self._names = {
            memory.path: _file_name(memory.id if first[memory.id] == memory.path else memory.path)
            for memory in memories
        }

    def home(self) -> str:
        return f"{self.up}index.html"

    def static(self, name: str) -> str:
        return f"{self.up}static/{name}"

    def search(self, **parameters: object) -> str:
        return with_query(f"{self.up}search.html", **parameters)

    def decisions(self, status: str = "", page: int = 1) -> str:
        name = _file_name(f"status-{status}") if status else "index"
        return f"{self.up}decisions/{name}{_suffix(page)}"

    def memory(self, memory: Named, page: int = 1) -> str:
        return f"{self.up}memory/{self._names[memory.path]}.html"

    def code(self, path: str = "", page: int = 1, view: str = "", sort: str = "") -> str:
        """A folder also has its list of memories and, with the code, of gaps. A file's own page lists its memories."""
        if view not in ("", "memories", *(["gaps"] if self.shows_code else [])):
            return ""
        name = _file_name(f"/{path}") if path else "index"
        name = f"{view}.{name}" if view and self._code.get(path) else name
        return f"{self.up}code/{name}{_suffix(page)}" if path in self._code else ""

    def triage(self, page: int = 1, **filters: str) -> str:
        """A site has no queue. Its lists of memories show their alerts."""
        return self.code(filters["path"], view="memories") if filters.get("path") else self.search(stale=1)

    def diagram(self, source: str) -> str:
        svg = self._diagrams.svg(self._diagrams.key_of(source))
        return _embedded(svg) if svg else ""

    def image(self, path: str) -> str:
        suffix = posixpath.splitext(path)[1].lower()
        try:
            content = self._store.read_file(path)
        except NotFoundError:
            return ""
        if suffix == ".svg":
            return _embedded(content)
        self.images[name := f"images/{_short_hash(path)}{suffix}"] = content
        return self.up + name


def export(
    store: Store, folder: Path, *, with_code: bool, progress: Callable[[str, int, int], None], linked: bool = False
) -> Exported:
    target = SiteFolder(folder)
    with (
        store.reading(published=True, linked=linked) as published,
        tempfile.TemporaryDirectory() as scratch,
        closing(Diagrams()) as diagrams,
    ):
        site, found = Path(scratch), published.list(all=True, limit=sys.maxsize)
        memories, code = [hit.memory for hit in found], {"": True, **dict(_code_with_memories(published, ""))}
        with_secrets = [memory for memory in memories if memory.has_secrets]
        addresses, count = _SiteAddresses(published, memories, code, with_code, diagrams), 0
        warnings = dict.fromkeys([*found.warnings, *map(_secrets_warning, with_secrets)])
        for name, page in _pages(published, addresses, memories, code):
            warnings |= dict.fromkeys(page.values.get("warnings", ()))
            _write(
                site / name, _without_local_paths(render(page, published, addresses, warnings=()), store.root).encode()
            )
            count += 1
            progress("Exporting", min(count, len(memories)), len(memories))
        for name, content in addresses.images.items():
            _write(site / name, content)
        with resources.as_file(resources.files("mdmem.web") / "static") as static:
            shutil.copytree(static, site / "static")
        if memories:
            by_page = {addresses.memory(hit.memory).removeprefix(addresses.up): hit for hit in found}
            write_search_index(site, by_page, {each.path: published.marks(each.path) for each in memories})
        (site / ".nojekyll").touch()
        target.replace_with(site)
    return Exported(str(folder), len(memories), count, list(warnings))


def _secrets_warning(memory: Memory) -> str:
    return f"{memory.path} has a possible secret or private text. The site has {REDACTED} in its place."


def _pages(
    store: Store, to: _SiteAddresses, memories: list[Memory], code: dict[str, bool]
) -> Iterator[tuple[str, Page]]:
    def paged(address: Callable[[int], str], make: Callable[[int], Page]) -> Iterator[tuple[str, Page]]:
        first = make(1)
        for number in range(1, first.values["paging"].last + 1):
            yield address(number).removeprefix(to.up), first if number == 1 else make(number)

    yield to.home(), overview_pages.overview(store)
    yield to.search(), Page("site_search.html", {"is_empty": not memories})
    to.up, logs = "../", store.logs()
    for memory in memories:
        yield to.memory(memory).removeprefix(to.up), memory_page.memory(store, to, memory.path, logs=logs)
    for status in {"", IN_FORCE, *store.browse(type="decision", all=True, limit=0).facets.status} - {"current"}:
        yield from paged(partial(to.decisions, status), partial(overview_pages.decisions, store, status))
    for path, is_folder in code.items():
        show = code_pages.folder if is_folder else code_pages.file
        yield from paged(partial(to.code, path), partial(show, store, to, path))
        if is_folder:
            listing = partial(code_pages.details, store, path, "memories")
            yield from paged(partial(to.code, path, view="memories"), listing)
        if is_folder and to.shows_code:
            yield from paged(
                partial(to.code, path, view="gaps"), partial(code_pages.folder, store, to, path, view="gaps")
            )


def _code_with_memories(store: Store, folder: str) -> Iterator[tuple[str, bool]]:
    """Each path, and whether it is a folder."""
    for entry in store.code_map(folder).entries:
        if entry.memories and entry.is_folder:
            yield entry.path, True
            yield from _code_with_memories(store, entry.path)
        elif entry.memories:
            with suppress(NotFoundError):  # too large to show
                store.read_file(entry.path)
                yield entry.path, False


def _without_local_paths(html: str, root: Path) -> str:
    """A memory's text may quote a path of the machine that it was written on."""
    for place, short in ((root, "."), (Path.home(), "~")):
        if place.parent != place:
            html = re.sub(rf"(?<![\w.~-]){re.escape(escape(str(place)))}(?![\w-])", short, html)
    return html


def _file_name(name: str) -> str:
    """One that every host and file system takes, and that no other name shares."""
    if _PLAIN_NAME.fullmatch(name):
        return name
    return f"{re.sub(r'[^a-z0-9]+', '-', name.lower())[-60:].strip('-')}-{_short_hash(name)[:8]}".lstrip("-")


def _short_hash(text: str) -> str:
    return hashlib.sha256(ascii(text).encode()).hexdigest()[:16]


def _suffix(page: int) -> str:
    return f".{page}.html" if page > 1 else ".html"


def _embedded(svg: bytes) -> str:
    """As a file of its own, an SVG could run a script on the site's origin."""
    return f"data:{IMAGE_TYPES['.svg']};base64,{base64.b64encode(svg).decode()}"


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)
