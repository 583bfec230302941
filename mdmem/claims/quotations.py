"""A heading that is quoted beside its page, as in: see "Rolling back" in `ops.md`. The owner is the page."""

import re
from collections.abc import Iterator

from mdmem.claims.kind import Kind
from mdmem.claims.model import Claim
from mdmem.claims.note import Note

_QUOTED = re.compile(r"""(?<!\w)["“]([A-Z][^"“”\n]{6,80}?)[,.]?["”]""")
_PAGE = re.compile(r"[\w./-]*\w\.mdx?\b")


def read(note: Note) -> Iterator[Claim | None]:
    for passage in note.passages:
        for found in _QUOTED.finditer(passage.prose.text) if passage.prose and ".md" in passage.block.text else ():
            word = note.in_prose(passage, found.start(1), passage.block.text[found.start(1) : found.end(1)])
            before, after = word.around
            for page in _PAGE.findall(before)[-1:] or _PAGE.findall(after)[:1]:
                yield note.claim(word, "quotation", word.text, page)


KIND = Kind(read)
