"""Counts of things, as in "7 workflows" or "five Rust crates". The name is the thing, and the owner the number.

The claim's sentence has the lines that follow, which often name the things.
"""

import re
from collections.abc import Iterator

from mdmem.claims.kind import Kind
from mdmem.claims.model import Claim
from mdmem.claims.note import Note
from mdmem.claims.wording import dates_something
from mdmem.text.english import FUNCTION_WORDS, NUMBER_WORDS, singular

_COUNT = re.compile(
    rf"(?i)(?<![\w.#~/>-])(?<!over )(?<!than )(?<!about )(\d{{1,4}}|{'|'.join(NUMBER_WORDS)})\**"
    r"(?=((?: \**[\w-]+){1,3}))"
)
_FEWEST = 3
_LINES_AFTER = 8


def read(note: Note) -> Iterator[Claim | None]:
    for passage in note.passages:
        for found in _COUNT.finditer(passage.prose.text) if passage.prose else ():
            number = int(found[1]) if found[1].isdecimal() else NUMBER_WORDS.get(found[1].lower(), 0)
            word = note.in_prose(passage, found.start(), found[1])
            # The folder of "6 test files" is `tests`.
            for noun in re.sub(r"(?<=[a-z]) files\b", "s", found[2].lower().replace("*", "")).split():
                # Tests are counted by their functions, and not by their files.
                if noun in FUNCTION_WORDS or (noun == "tests" and "test files" not in found[2]):
                    break
                if singular(noun) != noun and number >= _FEWEST and not dates_something(*word.around):
                    yield note.claim(
                        word,
                        "count",
                        noun,
                        str(number),
                        "\n".join(note.lines[word.line : word.line + _LINES_AFTER])[:1000],
                    )
                    break


KIND = Kind(read)
