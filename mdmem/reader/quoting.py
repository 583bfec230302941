"""The passage of a note that speaks of a file or a symbol, as against one that only lists it."""

import re
from collections.abc import Iterable
from functools import lru_cache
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
_MOST_READ, _NEAR_CHARACTERS = 12, 500
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)[*_\"')]*\s+|(?<=[。！？])")
_CODE_OR_PATH = re.compile(r"`+[^`]*`+|\]\([^()]*\)|[\w.-]*(?:/|\w[._]\w)[\w./-]*")
_ENTRY = r"[\s|*_\[`]*[\w./-]*{}[\w().]*[*_`\]]*(?:\([^()]*\))?\s*(?:[|:(]|[-–—]+\s|$)"
_LISTED_NAME = re.compile(r"^ *[-*+|] +[*_\[]*`", re.MULTILINE)
_ASIDE = re.compile(r"(?<= )\([^()]*\)|`+[^`]*`+")
_LINK = re.compile(r"\[([^\[\]]*?) ?\]\([^()\s]*\)(?: (?=[.,;:](?: |$)))?")
_POINTERS = frozenset(subject_terms("see also related file files source path modify create update example"))
_ADVICE = re.compile(
    r"(?i)\b(?:must|never|always|should|shall|do not|don't|cannot|can't|avoid|beware|careful|make sure|ensure|because"
    r"|otherwise|instead|deliberately|on purpose|intentionally|in sync|by hand|needs? to|ha(?:s|ve) to)\b"
)
_WORDS_OF_AN_ENTRY, _INVENTORY = 10, 3


class Quote(NamedTuple):
    weight: int
    section: NoteSection | None
    passage: Passage
    naming: Naming


def best_quote(reader: Reader, doc: int, namings: Iterable[Naming]) -> Quote | None:
    """The place that says most of a name. What holds comes before what is superseded."""
    memory = reader.snapshot.document(doc).memory
    quotes = []
    for naming in list(namings)[:_MOST_READ]:
        section = memory.piece_at(naming.line)
        if naming.line < memory.body_line or (memory.pieces and not section):
            quotes.append(Quote(IS_ABOUT, None, opening_passage(memory), naming))
            continue
        text = memory.text_of(section.line, section.end) if section else memory.body
        quotes.append(_quote(memory, section, _parsed(memory.path, text), naming))

    def worth(quote: Quote) -> tuple[bool, bool, int]:
        return quote.weight > LISTS, not reader.superseded.covers(doc, quote.naming.line), quote.weight

    return max(quotes, key=worth, default=None)


def quoted_hit(reader: Reader, doc: int, quote: Quote | None) -> Hit:
    """Return the hit, opened at the quotation. A short memory that is tied to code keeps its own opening."""
    row = reader.rows[doc]
    if quote is None or (row.files and not row.sections):
        return reader.hit(doc)
    return reader.hit(doc, (quote.passage,), quote.section)


@lru_cache(maxsize=512)  # an editor asks again at every edit
def _parsed(path: str, text: str) -> Markdown:
    return Markdown(as_markdown(path, text))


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
    passage = quotation(_without_addresses(" ".join(sentences[at : at + 2]), naming.name), naming.name, naming.line)
    is_entry = is_row or (block.nested and re.match(_ENTRY.format(re.escape(naming.name)), text[:500]))
    if not is_entry:
        return Quote(_weight(sentences[at], naming.name), section, passage, naming)
    # An entry of an inventory says what a file is, which whoever has opened it can see.
    weight = _weight(text, naming.name)
    is_remark = len(text.split()) > _WORDS_OF_AN_ENTRY and len(_LISTED_NAME.findall(markdown.text)) < _INVENTORY
    return Quote(weight if weight == ADVISES or is_remark else LISTS, section, passage, naming)


def _without_addresses(text: str, name: str) -> str:
    """A link's text is enough in a quotation, unless only its address has the name."""
    return _LINK.sub(lambda found: found[0] if name in found[0] and name not in found[1] else found[1], text)


def _weight(statement: str, name: str) -> int:
    """A name in brackets, or in a command, is an aside: the advice beside it is about something else."""
    statement = statement[max(statement.find(name) - _NEAR_CHARACTERS, 0) :][: 2 * _NEAR_CHARACTERS]
    prose, names = _CODE_OR_PATH.subn(" ", statement)
    without_asides = _ASIDE.sub(lambda found: "" if " " in found[0] or found[0][0] == "(" else found[0], statement)
    if _ADVICE.search(prose) and name in without_asides:
        return ADVISES
    words = [term for term in subject_terms(prose) if term not in _POINTERS]
    return MENTIONS if len(words) >= max(names, 1) else LISTS
