"""The passage of a note that speaks of a file or a symbol, as against one that only lists it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from mdmem.index.analysis import subject_terms
from mdmem.model.memory import Memory
from mdmem.model.results import Hit, Passage
from mdmem.model.sections import NoteSection
from mdmem.reader.passages import opening_passage, quotation
from mdmem.reader.reader import Reader
from mdmem.reader.weak_ties import Naming
from mdmem.text.markdown import Markdown
from mdmem.text.markup import as_markdown

LISTS, MENTIONS, ADVISES, IS_ABOUT = range(4)
"""How much a passage says of a name: it lists it, has it in a sentence, gives advice with it, or is headed by it."""
_MOST_READ = 12
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)[*_\"')]*\s+|(?<=[。！？])")
_CODE_OR_PATH = re.compile(r"`+[^`]*`+|\]\([^()]*\)|[\w.-]*(?:/|\w[._]\w)[\w./-]*")
_ENTRY = r"[\s|*_\[`]*[\w./-]*{}[\w().]*[*_`\]]*(?:\([^()]*\))?\s*(?:[|:(]|[-–—]+\s|$)"
_POINTERS = frozenset(subject_terms("see also related file files source path modify create update example"))
_ADVICE = re.compile(
    r"(?i)\b(?:must|never|always|should|shall|do not|don't|cannot|can't|avoid|beware|careful|make sure|ensure|because"
    r"|otherwise|instead|deliberately|on purpose|intentionally|in sync|by hand|needs? to|ha(?:s|ve) to|required?)\b"
)
_WORDS_OF_A_REMARK = 10


class Quote(NamedTuple):
    weight: int
    section: NoteSection | None
    passage: Passage
    naming: Naming


def best_quote(reader: Reader, doc: int, namings: Iterable[Naming]) -> Quote | None:
    """The place that says most of a name. What holds comes before what is superseded."""
    memory, parsed = reader.snapshot.document(doc).memory, dict[NoteSection | None, Markdown]()
    quotes = []
    for naming in list(namings)[:_MOST_READ]:
        section = memory.piece_at(naming.line)
        if naming.line < memory.body_line or (memory.pieces and not section):
            quotes.append(Quote(IS_ABOUT, None, opening_passage(memory), naming))
            continue
        if section not in parsed:
            text = memory.text_of(section.line, section.end) if section else memory.body
            parsed[section] = Markdown(as_markdown(memory.path, text))
        quotes.append(_quote(memory, section, parsed[section], naming))

    def worth(quote: Quote) -> tuple[bool, bool, int]:
        return quote.weight > LISTS, not reader.superseded.covers(doc, quote.naming.line), quote.weight

    return max(quotes, key=worth, default=None)


def quoted_hit(reader: Reader, doc: int, quote: Quote | None) -> Hit:
    """A short memory that is tied to code has one subject, and its own opening says it best."""
    row = reader.rows[doc]
    if quote is None or (row.files and not row.sections):
        return reader.hit(doc)
    return reader.hit(doc, (quote.passage,), quote.section)


def _quote(memory: Memory, section: NoteSection | None, markdown: Markdown, naming: Naming) -> Quote:
    index = naming.line - (section.line if section else memory.body_line)
    block = next((each for each in markdown.blocks if each.line <= index < each.end), None)
    if block and block.kind == "heading":
        headed = next((each for each in memory.headings if each.line == naming.line), None)
        return Quote(IS_ABOUT, section, opening_passage(memory, section or headed), naming)
    line = markdown.lines[index]
    if not block or block.kind != "paragraph":
        return Quote(LISTS, section, quotation(line, naming.name, naming.line), naming)
    # A table is one block, and each of its rows says something else.
    is_row = line.lstrip().startswith("|")
    text = " ".join((line if is_row else block.text).split())
    sentences = _SENTENCE_END.split(text)
    at = next((at for at, sentence in enumerate(sentences) if naming.name in sentence), 0)
    # The reason often follows in the next sentence.
    passage = quotation(" ".join(sentences[at : at + 2]), naming.name, naming.line)
    is_entry = is_row or (block.nested and re.match(_ENTRY.format(re.escape(naming.name)), text[:500]))
    return Quote(_weight(text if is_entry else sentences[at], is_entry=bool(is_entry)), section, passage, naming)


def _weight(statement: str, *, is_entry: bool) -> int:
    """An entry of an inventory says what a file is in a few words, which whoever has opened it can see."""
    prose, names = _CODE_OR_PATH.subn(" ", statement)
    words = [term for term in subject_terms(prose) if term not in _POINTERS]
    if _ADVICE.search(prose):
        return ADVISES
    return MENTIONS if len(words) >= (_WORDS_OF_A_REMARK if is_entry else names) and words else LISTS
