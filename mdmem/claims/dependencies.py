"""Packages that a note names, as in "tests run with Jest". Any word may be one, so the caller says which to find."""

import re
from collections.abc import Collection, Iterator

from mdmem.claims.model import Claim
from mdmem.claims.note import Note, Word

# These runners fetch a pinned package, whether or not the repository lists it.
_FETCHED = re.compile(r"\b(?:npx|bunx|uvx|dlx) (?:-\S+ )*(\S+)@")
_IMPORT = re.compile(r"(?m)^[ \t]*(?:import|from|use|using) .*")


def read(note: Note, packages: Collection[str]) -> Iterator[Claim]:
    """`packages` are in lower case."""
    named = re.compile(rf"(?i)(?<![\w.@-])(?:{'|'.join(map(re.escape, sorted(packages)))})(?![\w-]|\.\w)")
    # A note whose examples import a package shows its readers how to use that one beside ours.
    imports = _IMPORT.findall("\n".join(each.block.text for each in note.passages if each.is_program))
    fetched = (each for command in note.commands for each in _FETCHED.findall(command.text))
    taught = {each.lower() for each in named.findall(" ".join((*imports, *fetched)))}
    for passage in (each for each in note.passages if each.block.kind != "definition"):
        for number in range(passage.line, passage.end):
            line = note.lines[number]
            for found in (each for each in named.finditer(line) if each[0].lower() not in taught):
                word = Word(found[0], number, found.start(), "prose", passage)
                is_name = not found[0].isalpha() or not passage.prose or line[: found.start()].endswith("`")
                # A word in lower case, or at the start of a sentence, may be plain English.
                if is_name or (found[0][0].isupper() and re.search(r"\w", word.around[0])):
                    yield from filter(None, [note.claim(word, "dependency", found[0].lower())])
