"""The whole text of memories' files, frontmatter included, for saying on which line something stands."""

from functools import lru_cache
from itertools import islice

from mdmem.files.sweep import read_memory_file
from mdmem.git.filters import Filters
from mdmem.git.trees import read_blobs
from mdmem.index.snapshot import Snapshot
from mdmem.model.memory import MAX_MEMORY_BYTES
from mdmem.text.encoding import decode, with_line_feeds
from mdmem.workspace import Workspace

_TEXTS_KEPT = 8


class FileTexts:
    def __init__(self, workspace: Workspace, snapshot: Snapshot) -> None:
        self._workspace, self._snapshot = workspace, snapshot
        self._blobs: dict[str, bytes] = {}
        self._filters: Filters | None = None
        self.of = lru_cache(_TEXTS_KEPT)(self._text)
        """A document's file, with line feeds and with its secrets hidden."""

    def raw(self, doc: int) -> bytes:
        row, repo = self._snapshot.rows[doc], self._workspace.repo
        if repo and row.key in self._snapshot.origins:
            if row.blob not in self._blobs:
                # Each call of git doubles the number of known texts, so that reading them all takes few calls.
                rows = (each for each in self._snapshot.rows.values() if each.key in self._snapshot.origins)
                unread = (each.blob for each in rows if each.blob not in self._blobs)
                wanted = [row.blob, *islice(unread, len(self._blobs))]
                self._blobs.update(zip(wanted, read_blobs(repo, wanted), strict=True))
            self._filters = self._filters or Filters(repo)
            stored = self._blobs[row.blob]
            return self._filters.text_of(row.path, row.blob, stored, MAX_MEMORY_BYTES) or stored
        if row.path in self._workspace.unsaved:
            return self._workspace.unsaved[row.path]
        try:
            return read_memory_file(self._workspace, row.path)[0]
        except FileNotFoundError:
            return b""

    def line_of(self, doc: int, key: str, *values: str | None) -> int:
        """The line under a frontmatter key that has the first of `values` to be there; else the key's own."""
        from mdmem.files.header import canonical_key, entries, find_header, split_lines

        lines = split_lines(self.of(doc))
        header = find_header(lines)
        listed = entries(lines, header) if header else []
        entry = next((each for each in listed if canonical_key(each.key) == key), None)
        searched = range(entry.start, entry.end) if entry else range(len(lines))
        found = (index for value in values if value for index in searched if value in lines[index])
        return next(found, entry.start if entry else 0) + 1

    def unredacted(self, doc: int) -> str:
        """Return the text with its secrets. Use it only to find them."""
        return with_line_feeds(decode(self.raw(doc)).text)

    def _text(self, doc: int) -> str:
        text = self.unredacted(doc)
        if "%%" not in text and not self._snapshot.document(doc).memory.has_secrets:
            return text
        from mdmem.files.redacted import redacted_text

        return redacted_text(text, self._workspace.config.redact_patterns)
