"""Links from one memory to another that lead nowhere."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import unquote

from mdmem.checks.findings import Finding
from mdmem.checks.scan import Scan
from mdmem.files.naming import slug, stem
from mdmem.files.sweep import is_memory_path
from mdmem.model.memory import CITATION_PREFIX
from mdmem.reader.reader import Reader
from mdmem.text.markdown import Link, Markdown

_CITATION = re.compile(rf"{CITATION_PREFIX}(\w[\w.:-]*\w)")


def find(scan: Scan) -> Iterator[Finding]:
    targets = _Targets(scan.reader)
    for doc in scan.current:
        memory = scan.reader.snapshot.document(doc).memory
        if "[" not in memory.body and CITATION_PREFIX not in memory.body:
            continue
        columns: dict[tuple[int, str], int] = {}
        for line, column, link in targets.broken(doc, Markdown(memory.body)):
            columns.setdefault((line, link), column)
        for (line, link), column in columns.items():
            message = f"broken link: {link} leads to no shared memory. Correct it or remove it."
            yield Finding(memory.path, memory.body_line + line, "warning", message, link, column + 1)


class _Targets:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._ids = sorted(row.id.lower() for row in reader.rows.values())

    def broken(self, doc: int, markdown: Markdown) -> Iterator[tuple[int, int, str]]:
        """The line, column and text of each."""
        for prose in markdown.prose:
            for found in _CITATION.finditer(prose.text):
                if not self._starts_an_id(found[1].lower()):
                    yield *prose.position(found.start()), found[0]
        for link in markdown.links:
            # A reference is reported where it is defined.
            if link.kind != "reference" and self._is_broken(doc, link):
                yield link.line, link.column, f"[[{link.target}]]" if link.kind == "wiki" else link.target

    def _is_broken(self, doc: int, link: Link) -> bool:
        if found := _CITATION.match(link.target):
            return not self._starts_an_id(found[1].lower())
        # An included file's other links follow the rules of whatever tool it was written for.
        if self._reader.is_included(doc) or link.kind in ("embed", "autolink"):
            return False
        if link.kind != "wiki":
            return self._is_lost_file(self._reader.rows[doc].path, link.target)
        name = posixpath.basename(link.target.partition("#")[0]).removesuffix(".md")
        # `[[1, 2]]` is a list of lists.
        return "," not in name and slug(name) not in self._names

    def _starts_an_id(self, prefix: str) -> bool:
        at = bisect_left(self._ids, prefix)
        return at < len(self._ids) and self._ids[at].startswith(prefix)

    def _is_lost_file(self, source: str, target: str) -> bool:
        target = unquote(target.partition("#")[0])
        if not target or ":" in target or target.startswith("//"):
            return False
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(source), target)).lstrip("/")
        exists = any(map(self._reader.checkout.is_file, (beside, target)))
        return not exists and is_memory_path(self._reader.workspace, beside)

    @cached_property
    def _names(self) -> set[str]:
        memories = (self._reader.snapshot.document(doc).memory for doc in self._reader.rows)
        return {
            slug(name)
            for memory in memories
            for name in (memory.id, memory.title, stem(memory.path), str(memory.extra.get("name", "")))
        }
