"""Settings that a fence quotes from a file named just before it. The name is the key, and the owner the file."""

import re
from collections.abc import Iterator

from mdmem.claims.kind import Kind
from mdmem.claims.model import Claim
from mdmem.claims.note import DATA, Note, Word

SETTING = re.compile(r"""\s*["']?(?P<key>[\w.-]+)["']?\s*[:=]\s*["']?(?P<value>[\w.:/@^~-]+)["']?,?\s*(?:#.*|//.*)?""")

_FILE = re.compile(r"[\w./-]*\w\.(?:jsonc?|ya?ml|toml)\b")
_LINES_BEFORE = 4


def read(note: Note) -> Iterator[Claim | None]:
    for passage in note.passages:
        if passage.block.kind == "fence" and passage.language in DATA:
            # The name may also stand in a comment on the fence's first line.
            files = _FILE.findall(" ".join(note.lines[max(passage.line - _LINES_BEFORE, 0) : passage.line + 2])[-1000:])
            for number in passage.code_lines if files else ():
                if found := SETTING.fullmatch(note.lines[number][:300]):
                    word = Word(found["value"], number, found.start("value"), "code", passage)
                    yield note.claim(word, "excerpt", found["key"], files[-1].removeprefix("./"))


KIND = Kind(read)
