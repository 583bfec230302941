"""The few memories worth offering unasked, when a file is opened or a prompt is sent."""

import heapq
from collections.abc import Sequence

from mdmem.index.analysis import subject_terms
from mdmem.index.stop_words import LIGHT_TERMS
from mdmem.model.errors import StorageError
from mdmem.model.query import SESSION_TYPES, Query
from mdmem.model.remedies import Message
from mdmem.model.results import Hit, Results
from mdmem.reader.filters import field_filter
from mdmem.reader.quoting import quoted_hit
from mdmem.reader.reader import Reader
from mdmem.recall.offering import in_force, new_to, offered, offered_for_files
from mdmem.search.find import search

_MOST_FOR_FILES = 8
_MOST_FOR_A_PROMPT = 3
_CANDIDATES = 10
_PROMPT_CHARACTERS, _BODY_CHARACTERS = 2000, 20_000
_STRONG_SCORE = 0.7
_NAMED_SHARE, _NAMED_WORDS = 0.6, 3
_FOUND_SHARE = 0.6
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
    reader.load_alerts(docs)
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
    chosen = [doc for doc, hit in by_words.items() if _is_strong(hit, asked)]
    # One word says too little to a model, and such prompts are spared its loading.
    if reader.workspace.default_mode != "keyword" and len(asked - _CHORES) > 1:
        chosen = _with_meaning(reader, text, by_words, chosen)
    places = {doc: by_words[doc].passages[0].line if doc in by_words else 0 for doc in chosen}
    docs = new_to(agent, reader, offered(reader, in_force(reader, places)))
    hits = tuple(by_words.get(doc) or reader.hit(doc) for doc in docs[:_MOST_FOR_A_PROMPT])
    return Results(hits, len(docs), warnings=tuple(dict.fromkeys((*found.warnings, *reader.notices))))


def _with_meaning(reader: Reader, text: str, by_words: dict[int, Hit], strong: list[int]) -> list[int]:
    """The nearest memory joins if it is very near, or if the words agree. A match no nearer than chance goes."""
    from mdmem.reader.vectors import margins_over_chance
    from mdmem.semantic.model import ModelError

    others = (doc for doc, row in reader.rows.items() if row.type not in SESSION_TYPES and row.status != "archived")
    pieces = [piece for doc in {**by_words, **dict.fromkeys(others)} for piece in reader.rows.pieces_of(doc)]
    try:
        found = margins_over_chance(reader.workspace, reader.snapshot, pieces, text)
        margins = {reader.rows.note_of(doc): found[doc] for doc in sorted(found, key=found.__getitem__)}
    except (ModelError, StorageError) as error:
        reader.notices.append(Message("recalled by keyword only, because ", error.message))
        return strong
    nearest = heapq.nlargest(_CANDIDATES, margins, key=margins.__getitem__)
    kept = [doc for doc in strong if doc in nearest or margins.get(doc, 0) >= 0 or by_words[doc].match_source == "id"]
    if not nearest:
        return kept
    best = nearest[0]
    words_agree = best == next(iter(by_words), None) and (by_words[best].score or 0) >= _AGREEING_SCORE
    return [best, *kept] if margins[best] >= (_NEAR if words_agree else _VERY_NEAR) else kept


def _is_strong(hit: Hit, asked: set[str]) -> bool:
    """A score is the share of the query that was found, which flatters a terse prompt and wrongs a long one."""
    memory, subjects = hit.memory, asked - _CHORES
    title = set(subject_terms(memory.title))
    if hit.match_source == "id" or len(title & asked) >= max(_NAMED_WORDS, _NAMED_SHARE * len(title)):
        return True
    if (hit.score or 0) < _STRONG_SCORE:
        return False
    if not subjects:
        return len(asked) > 1 and asked <= title
    labelled = subjects & {*title, *subject_terms(" ".join(memory.tags))}
    if len(labelled) >= min(2, len(subjects)):
        return True
    found = labelled | subjects.intersection(subject_terms(f"{memory.description}\n{memory.body[:_BODY_CHARACTERS]}"))
    return len(found) >= max(2, _FOUND_SHARE * len(subjects))
