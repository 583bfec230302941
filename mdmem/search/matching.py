"""Which documents a parsed query matches, and which terms it asks for."""

from collections.abc import Callable
from typing import NamedTuple

from mdmem.index.analysis import Word, is_unspaced, prefix_term, sequence, words
from mdmem.index.bm25 import Corpus
from mdmem.index.document import IN_BODY, IN_TITLE, PLACE_BITS, Row
from mdmem.search.named_dates import named_day
from mdmem.search.syntax import Filter, Group, Node, Not, Text, leaves
from mdmem.search.widening import widen_by_language, widen_by_vocabulary

_PLACES = {"title": IN_TITLE, "body": IN_BODY}


class Clauses(NamedTuple):
    """The top level of a query: what a hit may match, and what it must. None stands for no such clause."""

    optional: set[int] | None
    required: set[int] | None
    excluded: set[int]

    def matched(self, everything: Callable[[], set[int]]) -> set[int] | None:
        if self.optional is None and self.required is None:
            return everything() - self.excluded if self.excluded else None
        found = [docs for docs in (self.optional, self.required) if docs is not None]
        return set.intersection(*found) - self.excluded


class Matcher:
    """`docs` match by keyword. `words` are the query's, without stop words unless it has no others."""

    def __init__(self, corpus: Corpus, node: Node, field_test: Callable[[Filter], Callable[[Row], bool]]) -> None:
        self.corpus, self._field_test = corpus, field_test
        self.texts = [leaf for leaf in leaves(node) if isinstance(leaf, Text)]
        self._foreign_stop_words = widen_by_language(corpus, self.texts)
        widen_by_vocabulary(corpus, self.texts)
        self._keeps_stop_words = not any(word.subject_parts for leaf in self.texts for word in _words_of(leaf))
        self.words = list(dict.fromkeys(word for leaf in self.texts for word in self._asked(leaf)))
        self.phrase_docs: dict[Text, set[int]] = {}
        self._ruled_out: set[int] = set()
        top = node.operands if isinstance(node, Group) and not node.joint else (node,)
        self._clauses = self._side_by_side(top, strict=False, fields_required=True)
        self._is_open = any(map(_is_plain, top))
        self.docs = self._clauses.matched(self._everything) or set()

    def admits(self, doc: int) -> bool:
        """Whether the operators allow a document that was found by its meaning."""
        return doc in self.docs or (self._is_open and not self.excludes(doc))

    def excludes(self, doc: int) -> bool:
        """Whether a NOT or a field clause rules out a document that is offered as a successor."""
        required = self._clauses.required
        return doc in self._ruled_out or (required is not None and doc not in required)

    def parts(self, word: Word) -> tuple[str, ...]:
        return word.subject_parts or (word.parts if self._keeps_stop_words or word.wholes else ())

    def having(self, term: str, place: int = 0) -> set[int]:
        postings = self.corpus.postings(term)
        if not place and min(postings.values(), default=0) >> PLACE_BITS:
            return set(postings)
        return {doc for doc, weight in postings.items() if (weight & place if place else weight >> PLACE_BITS)}

    def having_word(self, word: Word, place: int = 0) -> set[int]:
        """The documents with the whole word or all of its parts. In a script without spaces, any part will do."""
        found = [self.having(part, place) for part in self.parts(word)]
        by_parts = set.union(*found) if is_unspaced(word.parts[0]) and place else set.intersection(*found)
        return by_parts | self.having(word.wholes[-1], place) if word.wholes else by_parts

    def _asked(self, leaf: Text) -> list[Word]:
        return [word for word in _words_of(leaf) if self.parts(word) and word not in self._foreign_stop_words]

    def _evaluate(self, node: Node, *, strict: bool) -> set[int] | None:
        """None for a clause that asks nothing. Under AND and NOT, `strict` wants all of a path or identifier."""
        if isinstance(node, Text):
            return self._text(node, strict)
        if isinstance(node, Filter):
            test = self._field_test(node)
            return {doc for doc, row in self.corpus.rows.items() if test(row)}
        if isinstance(node, Not):
            return self._side_by_side((node,), strict, fields_required=False).matched(self._everything)
        if not node.joint:
            return self._side_by_side(node.operands, strict, fields_required=False).matched(self._everything)
        results = [self._evaluate(operand, strict=strict or node.joint == "AND") for operand in node.operands]
        found = [docs for docs in results if docs is not None]
        return (set.intersection if node.joint == "AND" else set.union)(*found) if found else None

    def _side_by_side(self, operands: tuple[Node, ...], strict: bool, fields_required: bool) -> Clauses:
        optional: set[int] | None = None
        required, excluded = None, set[int]()
        for operand in operands:
            if isinstance(operand, Not):
                excluded |= self._evaluate(operand.operand, strict=True) or set()
                self._ruled_out |= excluded
            elif (docs := self._evaluate(operand, strict=strict)) is None:
                continue
            elif fields_required and all(leaf.field for leaf in leaves(operand)):
                required = docs if required is None else required & docs
            else:
                optional = set() if optional is None else optional
                optional |= docs
        return Clauses(optional, required, excluded)

    def _text(self, leaf: Text, strict: bool) -> set[int] | None:
        place = _PLACES.get(leaf.field, 0)
        if leaf.is_phrase:
            return self.phrase_docs.setdefault(leaf, self._phrase(leaf, place))
        asked = self._asked(leaf)
        if not asked:
            return None
        if strict or place:
            found = set.intersection(*(self.having_word(word, place) for word in asked))
        else:
            found = set.union(*(self.having(term) for word in asked for term in (*self.parts(word), *word.wholes)))
        if not place and (day := named_day(leaf.text)):
            found |= {doc for doc, row in self.corpus.rows.items() if row.created_text.startswith(day)}
        return found

    def _phrase(self, leaf: Text, place: int) -> set[int]:
        terms = sequence(leaf.text)
        if not terms:
            return set()
        candidates = set.intersection(*(self.having(term, place) for term in set(terms)))
        wanted = f" {' '.join(terms)} "
        return candidates if len(terms) == 1 else {doc for doc in candidates if wanted in self._terms_of(doc, leaf)}

    def _terms_of(self, doc: int, leaf: Text) -> str:
        document = self.corpus.snapshot.document(doc)
        memory, body = document.memory, " ".join(document.lines.split())
        if leaf.field:
            return (
                f" {body if leaf.field == 'body' else ' '.join(sequence(' '.join((*document.context, memory.title))))} "
            )
        paths = (tie.path for tie in memory.files)
        labels = (*document.context, memory.title, memory.description, memory.domain, *memory.tags, *paths)
        return f" {' | '.join([*(' '.join(sequence(label)) for label in labels), body])} "

    def _everything(self) -> set[int]:
        return set(self.corpus.rows)


def _words_of(leaf: Text) -> list[Word]:
    if leaf.is_prefix:
        return [Word((prefix_term(leaf.text),))]
    return [word for word in words(leaf.text) if word.parts]


def _is_plain(node: Node) -> bool:
    """Whether a clause only offers words, and demands none."""
    if isinstance(node, Group):
        return node.joint != "AND" and any(map(_is_plain, node.operands))
    return isinstance(node, Text) and not (node.field or node.is_phrase or node.is_prefix)
