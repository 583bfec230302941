"""Drafts of new memories. The protocol cannot ask for text, so it is typed into a scratch file, as for a commit."""

import os
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from mdmem.model.drafts import Written
from mdmem.model.keywords import DraftFields
from mdmem.render.terminal import one_line
from mdmem.store import Store
from mdmem.text.encoding import decode, with_line_feeds

_HELP = re.compile(r"(?m)^<!-- mdmem: .*-->$")


@dataclass
class DraftFile:
    """`memory` is the path of what it was recorded as. A later save edits that."""

    file: Path
    place: Path
    fields: DraftFields
    taken: bytes
    """The content that was last acted on."""
    memory: str = ""
    is_recorded: bool = True
    """False while the file has words that no memory has."""

    @classmethod
    def create(cls, place: Path, fields: DraftFields, about: str) -> "DraftFile":
        help_ = f"Write the fact after the #, and the reason below it. Saving records the memory, {one_line(about)}."
        content = f"# \n\n\n\n<!-- mdmem: {help_} -->\n".encode()
        file = Path(tempfile.mkdtemp(prefix="mdmem-"), "NEW_MEMORY.md")
        file.write_bytes(content)
        return cls(file, place, fields, content)

    def take(self) -> tuple[str, str] | None:
        """The title and the body, if the file was saved with new text."""
        try:
            content = self.file.read_bytes()
        except OSError:
            return None
        if content == self.taken:
            return None
        self.taken = content
        first, _, body = _HELP.sub("", with_line_feeds(decode(content).text)).strip().partition("\n")
        title, body = re.sub(r"^#+(?: |$)", "", first).strip(), body.strip()
        self.is_recorded = not (title or body)
        return None if self.is_recorded else (title, body)

    def record(self, title: str, body: str, store: Store) -> Written:
        written = (
            store.edit(self.memory, title=title, body=body) if self.memory else store.add(title, body, **self.fields)
        )
        self.memory, self.is_recorded = written.memory.path, True
        return written

    def discard(self) -> None:
        if self.is_recorded:
            self.file.unlink(missing_ok=True)
            if not os.listdir(self.file.parent):
                self.file.parent.rmdir()
