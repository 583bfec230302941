"""The few memories worth offering unasked, when a file is opened or a prompt is sent."""

import heapq
import re
from collections.abc import Sequence

from mdmem.alerts.engine import alerts_of
from mdmem.index.analysis import subject_terms
from mdmem.index.stop_words import LIGHT_TERMS
from mdmem.model.errors import StorageError
from mdmem.model.query import SESSION_TYPES, Query
from mdmem.model.remedies import Message
from mdmem.model.results import Hit, Results
from mdmem.reader.filters import field_filter
from mdmem.reader.quoting import quoted_hit
from mdmem.reader.reader import Reader
from mdmem.recall.offering import in_force, is_page, new_to, offered, offered_for_files
from mdmem.search.find import search

_MOST_FOR_FILES = 8
_MOST_FOR_A_PROMPT = 3
_CANDIDATES = 10
_PROMPT_CHARACTERS, _BODY_CHARACTERS = 2000, 20_000
_STRONG_SCORE = 0.7
_NAMED_SHARE, _NAMED_WORDS = 0.6, 3
_FOUND_SHARE, _SHARE_IN_A_PAGE = 0.6, 0.8
_NEAR_LINES = 10
_TICKET = re.compile(r"#\d+")
_IDENTIFIER = re.compile(r"\b(?:[^\W_]++_\w+|[a-z]++[A-Z]\w+)")
_AGREEING_SCORE = 0.6
_NEAR, _VERY_NEAR = 0.2, 0.4
# Words that any prompt to a coding agent may hold, and that name no subject: "fix the bug", "go on".
_CHORES = LIGHT_TERMS.union(
    subject_terms(
        "apply bug check clean code commit continue create delete doc done error fail file fix function implement "
        "issue merge open problem proceed pull push refactor remove request revert review stop test undo update "
        "wait wrong"
    )
)


def for_files(reader: Reader, files: Sequence[str], agent: str = "") -> Results:
    quotes = offered_for_files(reader, field_filter("file", tuple(files), reader), agent)
    docs = list(quotes)[:_MOST_FOR_FILES]
    alerts_of(reader).load(docs)
    hits = tuple(quoted_hit(reader, doc, quotes[doc]) for doc in docs)
    return Results(hits, len(quotes), warnings=tuple(reader.warnings()))


def for_prompt(reader: Reader, prompt: str, agent: str = "") -> Results:
    text = prompt[:_PROMPT_CHARACTERS]
    if not (asked := set(subject_terms(text))):
        return Results((), 0)
    found = search(reader, Query(text, literal=True, mode="keyword", limit=_CANDIDATES))
    by_words: dict[int, Hit] = {}
    for hit in found:
        by_words.setdefault(reader.by_path[hit.memory.path], hit)
    # Any prompt matches some page of a manual, so offer only the best page, and only if it has nearly all the words.
    pages = [
        doc for doc, hit in by_words.items() if is_page(reader, doc) and hit.match_source != "id" and not hit.record
    ]
    silent = pages[1:] if pages and _is_answered_by(by_words[pages[0]], text) else pages
    chosen = [doc for doc, hit in by_words.items() if doc not in silent and (doc in pages or _is_strong(hit, asked))]
    # A model makes little of a single word, so it is not loaded for such a prompt.
    if reader.workspace.default_mode != "keyword" and len(asked - _CHORES) > 1:
        chosen = _with_meaning(reader, text, by_words, chosen)
    places = {doc: by_words[doc].passages[0].line if doc in by_words else 0 for doc in chosen}
    docs = new_to(agent, reader, offered(reader, in_force(reader, places)))
    hits = tuple(by_words.get(doc) or reader.hit(doc) for doc in docs[:_MOST_FOR_A_PROMPT])
    return Results(hits, len(docs), warnings=tuple(dict.fromkeys((*found.warnings, *reader.notices))))


def _with_meaning(reader: Reader, text: str, by_words: dict[int, Hit], strong: list[int]) -> list[int]:
    """Correct the keyword matches by meaning.

    The nearest memory is added if it is very near, or if its words match too. A keyword match that is no nearer than
    chance is dropped.

    A long note that joins for its meaning alone gets a hit in `by_words`, at its nearest section.
    """
    from mdmem.reader.vectors import margins_over_chance
    from mdmem.semantic.model import ModelError

    rows = reader.rows
    others = (doc for doc, row in rows.items() if row.type not in SESSION_TYPES and row.status != "archived")
    docs = list({**by_words, **dict.fromkeys(others)})
    records = reader.records.among(docs)
    pieces = [piece for doc in docs if doc not in records for piece in rows.pieces_of(doc)]
    try:
        of_pieces = margins_over_chance(reader.workspace, reader.snapshot, pieces, text)
    except (ModelError, StorageError) as error:
        reader.notices.append(Message("recalled by keyword only, because ", error.message))
        return strong
    nearest_piece = {rows.note_of(piece): piece for piece in sorted(of_pieces, key=of_pieces.__getitem__)}
    margins = {doc: of_pieces[piece] for doc, piece in nearest_piece.items()}
    nearest = heapq.nlargest(_CANDIDATES, margins, key=margins.__getitem__)
    kept = [doc for doc in strong if doc in nearest or margins.get(doc, 0) >= 0 or by_words[doc].match_source == "id"]
    if not nearest:
        return kept
    best = nearest[0]
    words_agree = best == next(iter(by_words), None) and (by_words[best].score or 0) >= _AGREEING_SCORE
    if margins[best] < (_NEAR if words_agree and not is_page(reader, best) else _VERY_NEAR):
        return kept
    if best not in by_words and nearest_piece[best] != best:
        by_words[best] = reader.hit(best, (), reader.memory(best).pieces[nearest_piece[best] - best - 1])
    return [best, *kept]


def _is_answered_by(hit: Hit, prompt: str) -> bool:
    """Whether the prompt spells out the heading, or the passage has its identifier or most of its subjects."""
    subjects = set(subject_terms(_TICKET.sub("", prompt))) - _CHORES
    heading = set(subject_terms(hit.section.title if hit.section else hit.memory.title)) - _CHORES
    if len(heading) >= _NAMED_WORDS and heading <= subjects:
        return True
    if (hit.score or 0) < _STRONG_SCORE:
        return False
    # The words must stand together. A section of a few hundred words has most of them somewhere.
    line = hit.passages[0].line
    above, below = (
        hit.memory.text_of(*lines) for lines in ((line - _NEAR_LINES, line), (line + 1, line + _NEAR_LINES))
    )
    paragraph = above.rpartition("\n\n")[2] + f"\n{below}".partition("\n\n")[0]
    text = f"{hit.title}\n{hit.memory.description}\n{paragraph[:_BODY_CHARACTERS]}"
    if any(identifier in text for identifier in _IDENTIFIER.findall(prompt)):
        return True
    share = _FOUND_SHARE if len(heading) > 1 and heading <= subjects else _SHARE_IN_A_PAGE
    return len(subjects.intersection(subject_terms(text))) >= max(2, share * len(subjects))


def _is_strong(hit: Hit, asked: set[str]) -> bool:
    """Tell whether a hit matches the prompt well enough to be offered.

    The score alone cannot say: it is the share of the query that was found, so it is too high for a terse prompt and
    too low for a long one.
    """
    memory, subjects = hit.memory, asked - _CHORES
    title = set(subject_terms(hit.section.title if hit.section and hit.section.title else memory.title))
    if hit.match_source == "id" or len(title & asked) >= max(_NAMED_WORDS, _NAMED_SHARE * len(title)):
        return True
    if (hit.score or 0) < _STRONG_SCORE:
        return False
    if not subjects:
        return len(asked) > 1 and asked <= title
    labelled = subjects & {*title, *subject_terms(" ".join(memory.tags))}
    if len(labelled) >= min(2, len(subjects)):
        return True
    found = labelled | subjects.intersection(subject_terms(f"{memory.description}\n{hit.text[:_BODY_CHARACTERS]}"))
    return len(found) >= max(2, _FOUND_SHARE * len(subjects))
