"""Packages that a note names, as in "tests run with Jest". Any word may be one, so the caller says which to find."""

import re
from collections.abc import Collection, Iterator

from mdmem.claims.model import Claim
from mdmem.claims.note import Note, Word


def read(note: Note, packages: Collection[str]) -> Iterator[Claim]:
    """`packages` are in lower case."""
    named = re.compile(rf"(?i)(?<![\w.@-])(?:{'|'.join(map(re.escape, sorted(packages)))})(?![\w-]|\.\w)")
    for passage in note.passages:
        for number in range(passage.line, passage.end):
            for found in named.finditer(line := note.lines[number]):
                word = Word(found[0], number, found.start(), "prose", passage)
                is_name = not found[0].isalpha() or not passage.prose or line[: found.start()].endswith("`")
                # A word in lower case, or at the start of a sentence, may be plain English.
                if is_name or (found[0][0].isupper() and re.search(r"\w", word.around[0])):
                    yield from filter(None, [note.claim(word, "dependency", found[0].lower())])
