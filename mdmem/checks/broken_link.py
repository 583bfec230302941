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
from mdmem.text.markdown import prose_lines

_CODE = re.compile(r"``[^\n]{1,300}?``|`[^`]*+`")
_CITATION = re.compile(rf"{CITATION_PREFIX}(\w[\w.:-]*\w)")
_TARGET = re.compile(r"(?:\]\(|^ {0,3}\[[^\]^]++\]: *+)(?:<([^<>]++)>|((?:[^\s()]|\([^\s()]*+\)){1,500}+))")
_WIKI_LINK = re.compile(r"(?<![!\w])\[\[(\w[^\[\]|#,]{0,200}+)(?:[|#][^\[\]]{0,200}+)?\]\]")


def find(scan: Scan) -> Iterator[Finding]:
    targets = _Targets(scan.reader)
    for doc in scan.current:
        memory = scan.reader.snapshot.document(doc).memory
        for index, line in prose_lines(memory.body.split("\n")):
            if "[" in line or CITATION_PREFIX in line:
                for link in dict.fromkeys(targets.broken(doc, _CODE.sub("", line))):
                    message = f"broken link: {link} leads to no shared memory. Correct it or remove it."
                    yield Finding(memory.path, memory.body_line + index, "warning", message, link)


class _Targets:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._ids = sorted(row.id.lower() for row in reader.rows.values())

    def broken(self, doc: int, line: str) -> Iterator[str]:
        yield from (found[0] for found in _CITATION.finditer(line) if not self._starts_an_id(found[1].lower()))
        # An included file's other links follow the rules of whatever tool it was written for.
        if self._reader.is_included(doc):
            return
        for found in _TARGET.finditer(line):
            if self._is_lost_file(self._reader.rows[doc].path, target := found[1] or found[2]):
                yield target
        for found in _WIKI_LINK.finditer(line):
            if slug(posixpath.basename(found[1]).removesuffix(".md")) not in self._names:
                yield found[0]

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
