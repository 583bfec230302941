"""From a link in a note (a wiki link, a citation or a relative link) to the memories that it leads to, and back."""

import posixpath
import re
from bisect import bisect_left
from functools import cached_property
from urllib.parse import unquote

from mdmem.cache import Cache
from mdmem.files.naming import EXTENSIONS, slug, stem
from mdmem.index.rows import Rows, docs_by_path
from mdmem.index.snapshot import Snapshot
from mdmem.model.memory import CITATION_PREFIX
from mdmem.reader.link_table import CITATION, LinkEntry, link_table
from mdmem.text.markdown import Link


class Links:
    def __init__(self, snapshot: Snapshot, cache: Cache) -> None:
        self._snapshot, self._rows, self._cache = snapshot, snapshot.rows, cache
        self._by_path = self._rows.derived(docs_by_path)

    @property
    def table(self) -> dict[int, LinkEntry]:
        return self._index.table

    def leading_to(self, doc: int) -> list[tuple[int, Link]]:
        """The links to `doc` in other memories, each with the memory that has it, by path and line."""
        own = self._rows[doc].id.lower()
        keys = {*self.table[doc].names, *(CITATION_PREFIX + own[: end + 1] for end in range(len(own)))}
        candidates = {each for key in keys for each in self._index.by_target.get(key, ()) if each[0] != doc}
        found = [each for each in candidates if self.resolve(self._rows[each[0]].path, each[1])[:1] == [doc]]
        return sorted(found, key=lambda each: (self._rows[each[0]].path, each[1].line, each[1].column))

    def rely_on_title(self, doc: int) -> bool:
        """Whether a wiki link would no longer lead to `doc` if its title changed."""
        title, names = slug(self._snapshot.document(doc).memory.title), self.table[doc].names
        wiki_links = (link for _, link in self.leading_to(doc) if link.kind in ("wiki", "embed"))
        return names.count(title) == 1 and any(title in _target_keys(link) for link in wiki_links)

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
        start, ids = start.lower(), self._rows.derived(_sorted_ids)
        return [doc for _, doc in ids[bisect_left(ids, (start, -1)) : bisect_left(ids, (f"{start}\uffff", -1))]]

    def named(self, source: str, target: str) -> list[int]:
        """By file name, and then by id, title or alias. Of namesakes, the one in the named or the nearest folder."""
        name = _wiki_name(target)
        if not name:
            return [self._by_path[source]] if source in self._by_path else []
        # A slash is part of a Logseq page's name, and a folder in Obsidian.
        found = self._index.by_name.get(slug(name)) or self._index.by_name.get(slug(posixpath.basename(name)), {})

        def order(doc: int) -> tuple[bool, bool, int, str]:
            path = self._rows[doc].path
            is_spelled = f"/{path.rpartition('.')[0]}".casefold().endswith(f"/{name.lstrip('./')}".casefold())
            return not is_spelled, not found[doc], -len(posixpath.commonprefix([source, path]).split("/")), path

        return sorted(found, key=order)

    @cached_property
    def _index(self) -> "_LinkIndex":
        index = self._rows.derived(_LinkIndex)
        if not index.table:
            index.table = link_table(self._snapshot, self._cache)
        return index


class _LinkIndex:
    """Lives as long as the rows. Its first user fills `table`, which takes an open snapshot."""

    def __init__(self, _: Rows) -> None:
        self.table: dict[int, LinkEntry] = {}

    @cached_property
    def by_name(self) -> dict[str, dict[int, bool]]:
        """With each document, whether the name is its file's."""
        found: dict[str, dict[int, bool]] = {}
        for doc, entry in self.table.items():
            for name in entry.names:
                found.setdefault(name, {})[doc] = name == entry.names[-1]
        return found

    @cached_property
    def by_target(self) -> dict[str, list[tuple[int, Link]]]:
        """Each link, under the names by which it may find a memory."""
        found: dict[str, list[tuple[int, Link]]] = {}
        for doc, entry in self.table.items():
            for link in map(Link._make, entry.links):
                for key in _target_keys(link):
                    found.setdefault(key, []).append((doc, link))
        return found


def _sorted_ids(rows: Rows) -> list[tuple[str, int]]:
    return sorted((row.id.lower(), doc) for doc, row in rows.items())


def _wiki_name(target: str) -> str:
    name = re.split(r"[#^]", target)[0].strip()
    return name.rpartition(".")[0] if name.lower().endswith(EXTENSIONS) else name


def _target_keys(link: Link) -> set[str]:
    if found := CITATION.match(link.target):
        return {found[0].lower()}
    if link.kind in ("wiki", "embed"):
        name = _wiki_name(link.target)
        return {slug(name), slug(posixpath.basename(name))}
    return {slug(stem(path)) for path in linked_paths("", link.target)[:1]}


def linked_paths(source: str, target: str) -> list[str]:
    """The repository paths that a link's target can mean: beside `source`, then from the top. None for a URL."""
    target = unquote(re.split(r"[#?]", target)[0])
    if not target or ":" in target or target.startswith("//"):
        return []
    return [posixpath.normpath(posixpath.join(posixpath.dirname(source), target)).lstrip("/"), target]
