"""From a link in a note (a wiki link, a citation or a relative link) to the memories that it leads to."""

import posixpath
import re
from bisect import bisect_left
from functools import cached_property
from urllib.parse import unquote

from mdmem.files.naming import EXTENSIONS, slug, stem
from mdmem.index.snapshot import Snapshot
from mdmem.model.memory import CITATION_PREFIX
from mdmem.text.markdown import Link

CITATION = re.compile(rf"{CITATION_PREFIX}(\w[\w.:-]*\w)")


class Links:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._rows = snapshot, snapshot.rows

    def resolve(self, source: str, link: Link) -> list[int]:
        """The documents that a link in the file `source` can mean, the likeliest first."""
        if found := CITATION.match(link.target):
            return self.cited(found[1])
        if link.kind in ("wiki", "embed"):
            return self.named(source, link.target)
        paths = linked_paths(source, link.target)
        return [self._by_path[path] for path in paths if path in self._by_path][:1]

    def cited(self, start: str) -> list[int]:
        """Those whose id starts so."""
        start, ids = start.lower(), self._ids
        return [doc for _, doc in ids[bisect_left(ids, (start, -1)) : bisect_left(ids, (f"{start}\uffff", -1))]]

    def named(self, source: str, target: str) -> list[int]:
        """By file name, and then by id, title or alias. Of namesakes, the one in the named or the nearest folder."""
        name = re.split(r"[#^]", target)[0].strip()
        name = name.rpartition(".")[0] if name.lower().endswith(EXTENSIONS) else name
        if not name:
            return [self._by_path[source]] if source in self._by_path else []
        # A slash is part of a Logseq page's name, and a folder in Obsidian.
        found = self._by_name.get(slug(name)) or self._by_name.get(slug(posixpath.basename(name)), {})

        def order(doc: int) -> tuple[bool, bool, int, str]:
            path = self._rows[doc].path
            is_spelled = f"/{path.rpartition('.')[0]}".casefold().endswith(f"/{name.lstrip('./')}".casefold())
            return not is_spelled, not found[doc], -len(posixpath.commonprefix([source, path]).split("/")), path

        return sorted(found, key=order)

    @cached_property
    def _ids(self) -> list[tuple[str, int]]:
        return sorted((row.id.lower(), doc) for doc, row in self._rows.items())

    @cached_property
    def _by_path(self) -> dict[str, int]:
        return {row.path: doc for doc, row in self._rows.items()}

    @cached_property
    def _by_name(self) -> dict[str, dict[int, bool]]:
        """With each document, whether the name is its file's."""
        found: dict[str, dict[int, bool]] = {}
        for doc in self._rows:
            memory = self._snapshot.document(doc).memory
            for name in filter(None, (memory.id, memory.title, str(memory.extra.get("name", "")), *memory.aliases)):
                found.setdefault(slug(name), {})[doc] = False
            found.setdefault(slug(stem(memory.path)), {})[doc] = True
        return found


def linked_paths(source: str, target: str) -> list[str]:
    """The repository paths that a link's target can mean: beside `source`, then from the top. None for a URL."""
    target = unquote(re.split(r"[#?]", target)[0])
    if not target or ":" in target or target.startswith("//"):
        return []
    return [posixpath.normpath(posixpath.join(posixpath.dirname(source), target)).lstrip("/"), target]
