"""What the index keeps of one memory: a row for filters, weighted terms for BM25, and text for passages."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import chain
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

    def dated_at(self, text: str) -> "Row":
        return self._replace(created=datetime.fromisoformat(text).timestamp(), created_text=text)


class Document(NamedTuple):
    """`heading` and `lines` hold terms, separated by spaces; `lines` has one line for each of the body's."""

    memory: Memory
    heading: str
    lines: str
    titled: bool = True

    def terms(self) -> list[str]:
        return f"{self.heading} {self.lines}".split()


class NewDocument(NamedTuple):
    """A memory on its way into the index."""

    memory: Memory
    superseded_by: tuple[str, ...] = ()
    titled: bool = True


def make_row(key: str, blob: str, entry: NewDocument, document: Document, *, dated: bool) -> Row:
    memory, terms = entry.memory, document.terms()
    wording = " ".join([term for term in terms if term not in _ARTICLES]).encode()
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
        length=len(terms) - document.heading.count(STOP_MARK) - document.lines.count(STOP_MARK),
        languages=(languages := languages_of(terms)),
        language_signs=signs_of_language(terms, languages),
        in_conflict=memory.in_conflict,
        subject=read_statement(memory.title).key,
        wording=zlib.crc32(wording) << 32 | zlib.adler32(wording),
    )


def make_document(memory: Memory, titled: bool = True) -> tuple[Document, dict[str, int]]:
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
        (" ".join((*memory.tags, *memory.aliases, memory.domain)), _TAG_WEIGHT, 0),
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
    return Document(memory, heading, term_lines, titled), weights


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
