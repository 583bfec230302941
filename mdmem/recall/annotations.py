"""The memories of one file, each at the symbol or the lines that it is about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from mdmem.alerts.engine import alerts_of
from mdmem.code.code_file import CodeFile, pins_code
from mdmem.code.fingerprint import UTF16_MARKS
from mdmem.code.languages.table import MARKDOWN
from mdmem.code.paths import covers, inside_path
from mdmem.model.errors import NotFoundError
from mdmem.model.results import Hit
from mdmem.reader.filters import field_filter
from mdmem.reader.quoting import best_quote, quoted_hit
from mdmem.reader.reader import Reader
from mdmem.reader.weak_ties import Naming, WeakTies, by_note

_MOST_MEMORIES, _MOST_NAMINGS = 200, 4
_SAMPLE_BYTES = 8000
_CODE_SPAN = re.compile(r"`(?:\w+\.)*(\w+)[`(]")


class Annotation(NamedTuple):
    """`first` and `last` are lines, from 1. Both are 0 for a memory about the file as a whole."""

    hit: Hit
    tied: bool
    """False where the memory only names the file or the symbol."""
    symbol: str = ""
    first: int = 0
    last: int = 0


@dataclass(frozen=True)
class AnnotatedFile:
    """`annotations` are in the order of their lines. A binary file has no `lines`."""

    path: str
    lines: tuple[str, ...]
    annotations: tuple[Annotation, ...]
    warnings: tuple[str, ...] = ()
    total: int = 0
    """How many memories the file has, of which `annotations` may have only the first."""

    def to_dict(self) -> dict[str, Any]:
        annotations = [each._asdict() | {"hit": each.hit.to_dict()} for each in self.annotations]
        return {"path": self.path, "annotations": annotations, "total": self.total, "warnings": list(self.warnings)}


def annotate(reader: Reader, path: str, text: str | None = None) -> AnnotatedFile:
    source = visible_source(reader, path)
    source = source if text is None else CodeFile(source.path, text.encode("utf-8", "replace"))
    docs, warnings = memories_about(reader, source.path), []
    if len(docs) > _MOST_MEMORIES:
        warnings.append(f"only {_MOST_MEMORIES} of the file's {len(docs):,} memories are shown.")
    alerts_of(reader).load(shown := docs[:_MOST_MEMORIES])
    found = sorted(placed(reader, shown, source), key=lambda each: each.first)
    lines = () if _is_binary(source) else tuple(reader.quoted_lines(source))
    return AnnotatedFile(source.path, lines, tuple(found), (*reader.warnings(problems=False), *warnings), len(docs))


def memories_about(reader: Reader, path: str) -> list[int]:
    """The current memories that are tied to a file, and then those that name it or a symbol of it. Newest first."""
    # As an absolute path, so that it does not also stand for its namesakes in other folders.
    about = field_filter("file", (str(reader.workspace.root / path),), reader)
    docs = [doc for doc, row in reader.rows.items() if about.test(row) and row.path != path]
    current = filter(reader.snapshot.is_current, docs)
    return sorted(current, key=lambda doc: bool(about.is_weak and about.is_weak(reader.rows[doc])))


def visible_source(reader: Reader, path: str) -> CodeFile:
    plain = inside_path(path)
    if plain is None or plain not in reader.checkout.visible:
        raise NotFoundError(f"the repository has no file {path!r}, or git ignores it.")
    source = reader.checkout.source(plain)
    if source is None:
        raise NotFoundError(f"{plain} is larger than 10 MiB, or cannot be read. Open it in an editor.")
    return source


def redacted_content(reader: Reader, path: str) -> bytes:
    """A text file that holds a secret is given as UTF-8, without it."""
    source = visible_source(reader, path)
    if _is_binary(source) or (lines := reader.quoted_lines(source)) == source.lines:
        return source.content
    return "".join(f"{line}\n" for line in lines).encode("utf-8", "replace")


def _is_binary(source: CodeFile) -> bool:
    return b"\0" in source.content[:_SAMPLE_BYTES] and not source.content.startswith(UTF16_MARKS)


def placed(reader: Reader, docs: Sequence[int], source: CodeFile) -> Iterator[Annotation]:
    """A long note's hit is of the section that speaks of the symbol, or else of the file."""
    is_any_long = any(reader.rows[doc].sections for doc in docs)
    of_file = by_note(WeakTies(reader, [source.path]).namings if is_any_long else ())
    for doc in docs:
        for each in _places(reader.hit(doc), source):
            if reader.rows[doc].sections:
                namings = list(_namings(each, doc)) or of_file.get(doc, [])
                yield each._replace(hit=quoted_hit(reader, doc, best_quote(reader, doc, namings[:_MOST_NAMINGS])))
            else:
                yield each


def _namings(annotation: Annotation, doc: int) -> Iterator[Naming]:
    memory, name = annotation.hit.memory, annotation.symbol.rpartition(".")[2]
    for number, line in enumerate(memory.body.split("\n") if name else (), memory.body_line):
        if name in line and name in _CODE_SPAN.findall(line):
            yield Naming(doc, number, name)


def _places(hit: Hit, source: CodeFile) -> list[Annotation]:
    ties = [each.tie for each in hit.ties if covers(each.moved_to or each.tie.path, source.path)]
    places = [
        Annotation(hit, True, tie.symbol or "", found.blocks[0][0] + 1, found.blocks[-1][1])
        for tie in ties
        if pins_code(tie) and (found := source.find(tie))
    ]
    return places or list(_named_symbols(hit, source, bool(ties))) or [Annotation(hit, bool(ties))]


def _named_symbols(hit: Hit, source: CodeFile, tied: bool) -> Iterator[Annotation]:
    names = set(_CODE_SPAN.findall(f"{hit.memory.title}\n{hit.memory.description}\n{hit.memory.body}"))
    symbols = source.outline.symbols if names and source.language != MARKDOWN else []
    named = [symbol for symbol in symbols if symbol.names[-1] in names]
    for symbol in named:
        # A name that the file defines twice does not say which is meant.
        if sum(other.names[-1] == symbol.names[-1] for other in named) == 1:
            yield Annotation(hit, tied, ".".join(symbol.names), symbol.blocks[0][0] + 1, symbol.blocks[-1][1])
