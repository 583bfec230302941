"""What to say when nothing was found: the filter that emptied the list, or a close spelling."""

from collections import Counter
from collections.abc import Iterator

from mdmem.index.analysis import SPELLING_MARK, WORD, analyse, fold
from mdmem.index.snapshot import Snapshot
from mdmem.model.dates import ALL_TIME, Window
from mdmem.model.remedies import Argument, Command, Message, joined
from mdmem.reader.filters import field_filter
from mdmem.search.ranking.ranker import Ranker
from mdmem.search.syntax import Filter, Text, leaves

_MOST_VALUES = 12
_MOST_RESPELT = 5
_SHORTEST_START = 5
_CLOSENESS = 0.78


def hints(ranker: Ranker, window: Window) -> Iterator[str]:
    scope = ranker.scope
    if not scope.snapshot.rows and scope.reader.holds_commits:
        yield "There are no commits yet."
    elif not scope.snapshot.rows:
        yield Message(
            f"There are no memories in {scope.workspace.store}/ yet. Write one with ", Command("add", '"TITLE"'), "."
        )
    elif docs := ranker.candidates():
        yield from _emptying_filters(ranker, set(scope.rows.notes_of(list(docs))), window)
    else:
        yield from ranker.advice()
        yield from _emptying_clauses(ranker)
        yield from _spelling(scope.snapshot, [leaf for leaf in leaves(scope.node) if isinstance(leaf, Text)])


def _emptying_filters(ranker: Ranker, docs: set[int], window: Window) -> Iterator[str]:
    scope, rows = ranker.scope, ranker.scope.snapshot.rows
    left = docs if window == ALL_TIME else {doc for doc in docs if rows[doc].created in window}
    if not left:
        query = scope.query
        given = [Argument(name, value) for name in ("when", "since", "until") if (value := getattr(query, name))]
        yield Message(f"{_count(docs)} left out by ", joined(" ", given), ".")
        return
    for label, test, values, *_ in scope.filters:
        before, left = left, {doc for doc in left if test(rows[doc])}
        if not left:
            theirs = _commonest(
                value for doc in sorted(before, key=lambda d: rows[d].path) for value in values(rows[doc])
            )
            yield Message(f"{_count(before)} left out by ", label, f". Values there: {theirs}." if theirs else ".")
            return
    yield Message(f"{_count(left)} left out by ", Argument("stale" if scope.query.stale else "min_score"), ".")


def _emptying_clauses(ranker: Ranker) -> Iterator[str]:
    scope = ranker.scope
    for leaf in leaves(scope.node):
        if isinstance(leaf, Filter):
            _, test, values, *_ = field_filter(leaf.field, (leaf.value,), scope.reader)
            if not any(map(test, scope.rows.values())):
                used = _commonest(value for row in scope.rows.values() for value in values(row))
                yield f"No memory has {leaf.field}:{leaf.value}." + (f" In use: {used}." if used else "")


def _spelling(snapshot: Snapshot, texts: list[Text]) -> Iterator[str]:
    typed = [word for leaf in texts for word in WORD.findall(leaf.text)]
    if texts and not typed:
        yield "Symbols are not searched. Give a word that stands near them, or grep the files."
    unknown = [word for word in typed if word.isalpha() and not any(map(snapshot.postings, analyse(word).parts))]
    for word in unknown[:_MOST_RESPELT]:
        if len(word) >= _SHORTEST_START and any(map(snapshot.postings, snapshot.terms_starting(fold(word)))):
            yield f"Longer words start with {word}. To find them: {word}*"
    better = {word: close for word in unknown[:_MOST_RESPELT] if (close := _closest(snapshot, fold(word)))}
    if better:
        yield f"Did you mean: {' '.join(better.get(word, word) for word in typed)}"


def _closest(snapshot: Snapshot, word: str) -> str:
    """Looks among the words that start with either of its first two letters."""
    from difflib import get_close_matches

    starts = (mark + letter for letter in set(word[:2]) for mark in ("", SPELLING_MARK))
    terms = {term.lstrip(SPELLING_MARK): term for start in sorted(starts) for term in snapshot.terms_starting(start)}
    for close in get_close_matches(word, terms, n=20, cutoff=_CLOSENESS):
        # A stem is no word, so the spelling comes from a memory that has it.
        docs = sorted(snapshot.postings(terms[close]), key=lambda doc: snapshot.rows[doc].path)
        for memory in (snapshot.document(doc).memory for doc in docs[:1]):
            for found in WORD.findall(" ".join((memory.title, memory.description, *memory.tags, memory.body))):
                if any(terms[close] in kind for kind in analyse(found)):
                    return found.lower() if found.isalpha() else close
    return ""


def _commonest(values: Iterator[str]) -> str:
    counts = Counter(filter(None, values))
    return ", ".join(sorted(counts, key=lambda value: (-counts[value], value))[:_MOST_VALUES])


def _count(docs: set[int]) -> str:
    return "1 match was" if len(docs) == 1 else f"{len(docs)} matches were"
