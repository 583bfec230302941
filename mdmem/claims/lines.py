"""The lines of a note that say something, and that a reader could therefore find wrong."""

import re
from collections.abc import Iterator

from mdmem.claims.note import Note, Passage

_WORD = re.compile(r"[^\W\d_]{2,}")
_SETTLED_BY_RULES = re.compile(r"!?\[[^\[\]]*\]\([^()]*\)|<[^<>]*>|https?://\S+")
_TABLE_RULE = re.compile(r"\s*\|[ :]*--")


def stating_lines(note: Note) -> Iterator[tuple[int, Passage]]:
    """Yield each line's index. A bare link, a table's head and a heading without code say nothing to judge."""
    for passage in note.passages:
        for number in range(passage.line, passage.end) if passage.prose else passage.code_lines:
            line = note.lines[number]
            if passage.block.kind in ("heading", "definition"):
                says_something = "`" in line
            elif passage.prose:
                is_head = _TABLE_RULE.match("".join(note.lines[number + 1 : number + 2]))
                says_something = not is_head and (
                    "`" in line or len(_WORD.findall(_SETTLED_BY_RULES.sub("", line))) > 1
                )
            else:
                says_something = bool(_WORD.search(line))
            if says_something:
                yield number, passage
