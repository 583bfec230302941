"""What the index keeps of one memory: a row for filters, weighted terms for BM25, and text for passages."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import chain, takewhile
from sys import intern
from typing import Any, NamedTuple, TypeVar

from mdmem.files.naming import read_name
from mdmem.index.analysis import STOP_MARK, joined_verbs, sequence, words
from mdmem.index.languages import languages_of, signs_of_language
from mdmem.index.statements import read_statement
from mdmem.model.memory import Memory
from mdmem.model.query import PROMPT_TYPE

# A posting's weight is its weighted frequency in tenths, above four bits that say where the term stands.
IN_NAME, IN_TITLE, IN_DESCRIPTION, IN_BODY = 1, 2, 4, 8
PLACE_BITS = 4
ONE_OCCURRENCE = 10

_TITLE_WEIGHT = 80
_DESCRIPTION_WEIGHT = 30
_TAG_WEIGHT = 40
_CONTEXT_WEIGHT = 20
_CACHED_WORDS = 100_000
_LONGEST_CACHED = 60
_Value = TypeVar("_Value")
_ARTICLES = frozenset(STOP_MARK + word for word in ("a", "an", "the"))


class Row(NamedTuple):
    """All that filtering and ordering need, so that they read no document."""

    key: str
    """The source's name for the file that the row came from. In the work tree it is the path."""
    path: str
    blob: str
    id: str
    type: str
    created: float
    created_text: str
    dated: bool
    """False where the file names no date, and git or the file system supplied one."""
    tags: tuple[str, ...]
    domain: str
    project: str
    source: str
    session: str
    confidence: str
    status: str
    pinned: bool
    private: bool
    stale_after: str
    supersedes: tuple[str, ...]
    superseded_by: tuple[str, ...]
    files: tuple[str, ...]
    length: int
    wording: int
    """Equal for memories that differ at most in case, punctuation, word endings and articles."""
    subject: int
    """Equal for titles that are about the same thing, whatever they say of it."""
    languages: tuple[str, ...]
    """Empty if the text is too short to tell."""
    language_signs: int
    in_conflict: bool
    imports: tuple[str, ...]
    store: str = ""
    """The name of the outside store that has it. Only a joined index sets this."""
    signs: int = 0
    """The `Sign`s that the note is a record."""
    upkeep: tuple[float, int] | None = None
    """For a note with such signs: when git first had it, and in how many later weeks it was revised."""
    sections: tuple[tuple[int, int, bool], ...] = ()
    """A long note's pieces are the documents that follow its own.

    For each, this has its length, its wording, and whether it goes on under the heading of the one before it.
    """
    forbids: bool = False
    """Whether it has patterns that code must not have."""

    def dated_at(self, text: str) -> "Row":
        return self._replace(created=datetime.fromisoformat(text).timestamp(), created_text=text)


class Document(NamedTuple):
    """`heading` and `lines` hold terms, separated by spaces; `lines` has one line for each of the body's."""

    memory: Memory
    heading: str
    lines: str
    titled: bool = True
    context: tuple[str, ...] = ()
    """For a piece of a long note: the titles above its own, the note's first."""

    def terms(self) -> list[str]:
        return f"{self.heading} {self.lines}".split()


class NewDocument(NamedTuple):
    """A memory on its way into the index."""

    memory: Memory
    superseded_by: tuple[str, ...] = ()
    titled: bool = True
    signs: int = 0


def make_row(key: str, blob: str, entry: NewDocument, documents: Sequence[Document], *, dated: bool) -> Row:
    """`documents` are the note's own, and then its pieces'."""
    memory, terms = entry.memory, documents[0].terms()
    continued = [False, *(piece.line == piece.start for piece in memory.pieces[1:])]
    return Row(
        key=key,
        path=memory.path,
        blob=blob,
        id=memory.id,
        type=memory.type,
        created=memory.created.timestamp(),
        created_text=memory.created.isoformat(),
        dated=dated,
        tags=memory.tags,
        domain=memory.domain,
        project=memory.project,
        source=memory.source,
        session=memory.session,
        confidence=memory.confidence,
        status=memory.status,
        pinned=memory.pinned,
        private=memory.private,
        stale_after=memory.stale_after.isoformat() if memory.stale_after else "",
        supersedes=memory.supersedes,
        superseded_by=entry.superseded_by,
        files=tuple(tie.path for tie in memory.files),
        length=_length(documents[0], terms),
        languages=(languages := languages_of(terms)),
        language_signs=signs_of_language(terms, languages),
        in_conflict=memory.in_conflict,
        subject=read_statement(memory.title).key,
        wording=_wording(terms),
        imports=memory.imports,
        signs=int(entry.signs),
        forbids=bool(memory.forbid),
        sections=tuple(
            (_length(piece, own := piece.terms()), _wording(own), goes_on)
            for piece, goes_on in zip(documents[1:], continued, strict=False)
        ),
    )


def _length(document: Document, terms: list[str]) -> int:
    return len(terms) - document.heading.count(STOP_MARK) - document.lines.count(STOP_MARK)


def _wording(terms: list[str]) -> int:
    text = " ".join([term for term in terms if term not in _ARTICLES]).encode()
    return zlib.crc32(text) << 32 | zlib.adler32(text)


def make_documents(memory: Memory, titled: bool) -> Iterator[tuple[Document, dict[str, int]]]:
    """The whole note, and then each piece of a long one.

    A heading is the title of the first piece below it, and context to the rest. So the first piece stands for the note,
    and alone has its description and other keys.
    """
    yield make_document(memory, titled)
    lines = memory.body.split("\n") if memory.pieces else []
    before: list[str] = []
    for piece in memory.pieces:
        titles = piece.titles(memory.title)
        shared = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(before, titles[:-1], strict=False)))
        note = replace(memory, description="", aliases=(), domain="", extra={}, files=()) if before else memory
        body = "\n".join(lines[piece.start - memory.body_line : piece.end - memory.body_line + 1])
        part = replace(
            note, title=": ".join(titles[shared:]), body=body, body_line=piece.start, parts=(), headings=(), pieces=()
        )
        yield make_document(part, context=tuple(titles[:shared]))
        before = titles


def make_document(
    memory: Memory, titled: bool = True, context: tuple[str, ...] = ()
) -> tuple[Document, dict[str, int]]:
    """The stored form, and each term's posting weight. To `deep`, a title is a description only if it is a key."""
    lines = [line.split() for line in memory.body.split("\n")]
    name = read_name(memory.path, memory.id)
    # A prompt carries its session's name and files for filters, but is found by its own words alone.
    is_prompt = memory.type == PROMPT_TYPE
    ties = "" if is_prompt else " ".join(f"{tie.path} {tie.symbol or ''}" for tie in memory.files)
    once = ONE_OCCURRENCE << PLACE_BITS
    in_body = Counter(chain.from_iterable(map(_all_terms, chain.from_iterable(lines))))
    weights = {term: count * once | IN_BODY for term, count in in_body.items()}
    for text, weight, place in (
        (memory.title, _TITLE_WEIGHT, IN_TITLE | (IN_DESCRIPTION if titled else 0)),
        (memory.description, _DESCRIPTION_WEIGHT, IN_DESCRIPTION),
        (" ".join((*memory.tags, *memory.aliases, memory.domain)), _CONTEXT_WEIGHT if context else _TAG_WEIGHT, 0),
        (" ".join(context), _CONTEXT_WEIGHT, IN_TITLE),
        (" ".join((ties, *_texts(dict(memory.extra)))), ONE_OCCURRENCE, 0),
        # A generated name repeats the title, or an outdated one; it counts only in `deep`.
        ("" if is_prompt else name.description, 0 if name.generated else ONE_OCCURRENCE, IN_NAME),
    ):
        for term in chain.from_iterable(map(_all_terms, text.split())):
            weights[term] = weights.get(term, 0) + (weight << PLACE_BITS) | place
    heading = " ".join(sequence(f"{memory.title} {memory.description}"))
    for term in joined_verbs(heading.split()):
        weights[term] = weights.get(term, 0) + (_TITLE_WEIGHT << PLACE_BITS)
    term_lines = "\n".join([" ".join(filter(None, map(_parts, line))) for line in lines])
    return Document(memory, heading, term_lines, titled, context), weights


class _Memo(dict[str, _Value]):
    """A function's results by argument. A build looks up every word twice, and this is quicker than `lru_cache`."""

    def __init__(self, function: Callable[[str], _Value]) -> None:
        self._function = function

    def __missing__(self, text: str) -> _Value:
        if len(self) >= _CACHED_WORDS:
            self.clear()
        value = self._function(text)
        if len(text) <= _LONGEST_CACHED:
            self[text] = value
        return value


# Both take a run of text between spaces.
_all_terms = _Memo(
    lambda text: tuple(intern(term) for word in words(text) for terms in word for term in terms)
).__getitem__
_parts = _Memo(lambda text: " ".join(sequence(text))).__getitem__


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    else:
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
