"""One file's text, and where in it the code of a tie is."""

import codecs
import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakValueDictionary

from mdmem.code.fingerprint import UTF16_MARKS, Block, fingerprint, overlap, source_lines
from mdmem.git.trees import blob_id
from mdmem.model.memory import Tie

if TYPE_CHECKING:
    from mdmem.code.outline import Outline, Symbol
    from mdmem.code.syntax import Tree

_OUTLINES_KEPT = 512
_SMALL_BYTES, _LONGEST_USUAL_LINE = 100_000, 1000
_IN_USE: "WeakValueDictionary[tuple[str, bytes], CodeFile]" = WeakValueDictionary()


class Found(NamedTuple):
    blocks: tuple[Block, ...]
    intact: bool
    """Whether the code there is what the tie was stamped with."""
    certain: bool = True
    """False when other places in the file fit as well."""


def pins_code(tie: Tie) -> bool:
    """Whether the tie is to a symbol or a span, and not just to a place."""
    return bool(tie.symbol or tie.start)


class CodeFile:
    """Nothing is decoded, parsed or even imported until asked for: a search usually needs only `content`."""

    def __init__(self, path: str, content: bytes) -> None:
        self.path = path
        self.content = content

    @cached_property
    def lines(self) -> list[str]:
        return source_lines(self.content)

    @cached_property
    def id(self) -> str:
        """Git's id of the content, under which answers about it are kept."""
        return blob_id(self.content)

    @cached_property
    def utf8(self) -> bytes:
        """The content as it is parsed: in UTF-8, with line feeds and without a byte order mark."""
        content = self.content
        if content.startswith((*UTF16_MARKS, codecs.BOM_UTF8)) or b"\r" in content or not _is_utf8(content):
            return "".join(f"{line}\n" for line in self.lines).encode()
        return content if content.endswith(b"\n") or not content else content + b"\n"

    @cached_property
    def is_minified(self) -> bool:
        """Such a file is not parsed: it would take seconds, and nobody writes notes about its symbols."""
        return len(self.content) > max(_SMALL_BYTES, _LONGEST_USUAL_LINE * self.content.count(b"\n"))

    @cached_property
    def is_text(self) -> bool:
        return not any("\0" in line for line in self.lines[:100])

    @cached_property
    def language(self) -> str | None:
        from mdmem.code.languages.table import language_of

        return language_of(self.path, self.content[:200].partition(b"\n")[0].decode(errors="replace"))

    @cached_property
    def tree(self) -> "Tree":
        """Only for a language other than markdown."""
        from mdmem.code.languages.table import LANGUAGES
        from mdmem.code.syntax import parse

        return parse(LANGUAGES[self.language or ""], self.utf8)

    @cached_property
    def outline(self) -> "Outline":
        """The file's symbols. Outlines are small and slow to make, so the process keeps the latest ones."""
        kept = _outline_slot(self.language, self.id)
        if not kept:
            kept.append(self._new_outline())
        return kept[0]

    def _new_outline(self) -> "Outline":
        from mdmem.code.languages.table import DATA_FORMATS, MARKDOWN
        from mdmem.code.outline import Outline

        if self.language is None or self.is_minified:
            return Outline([])
        if self.language == MARKDOWN:
            from mdmem.code.headings import HeadingOutline, headings

            return HeadingOutline(headings(self.lines))
        if self.language in DATA_FORMATS:
            from mdmem.code.keys import key_definitions

            return Outline(key_definitions(self.tree))
        from mdmem.code.syntax import definitions

        return Outline(definitions(self.tree))

    def line_naming(self, symbol: str, first: int, stop: int) -> int:
        """Return the line that has the symbol's name. A definition starts above it if it has decorators."""
        name = re.findall(r"\w+$", symbol)
        having = (line for line in range(first, stop) if name and name[0] in re.findall(r"\w+", self.lines[line]))
        return next(having, first)

    def symbols_at(self, blocks: Sequence[Block]) -> list["Symbol"]:
        """Return the symbols that share a line with `blocks`."""
        return [symbol for symbol in self.outline.symbols if overlap(symbol.blocks, blocks)]

    def texts_of(self, symbol: "Symbol") -> tuple[str, ...]:
        return symbol.texts or tuple("\n".join(self.lines[first:stop]) for first, stop in symbol.blocks)

    def hash_of(self, symbol: "Symbol") -> str:
        return hash_of_texts(symbol.texts) if symbol.texts else fingerprint(self.lines, symbol.blocks)

    @cached_property
    def hash(self) -> str:
        """What `confirm` stamps on a tie to the whole file."""
        return fingerprint(self.lines, [(0, len(self.lines))])

    def may_define(self, symbol: str) -> bool:
        """Tell whether the file has each part of the name as a word. If not, there is no need to parse it."""
        from mdmem.code.outline import split_name

        if self.content.startswith(UTF16_MARKS) or self.language == "markdown":
            return True
        # The name of an operator is stored without its spaces.
        names = [name for name in split_name(symbol) if name.isascii() and name.isidentifier()]
        words = (name.encode() for name in names if not name.startswith("operator"))
        return all(re.search(rb"%s\b(?<!\w%s)" % (word, word), self.content) for word in words)

    def may_hide(self, symbol: str) -> bool:
        """Tell whether a symbol that was not found may still be there, in a part of the file that does not parse."""
        from mdmem.code.outline import split_name

        if self.language in (None, "markdown") or not self.may_define(symbol):
            return False
        if self.is_minified:
            return True
        root = self.tree.root
        word = re.compile(rb"(?<!\w)%s(?!\w)" % re.escape("".join(split_name(symbol)[-1:]).encode()))
        for found in word.finditer(self.utf8) if root.has_error else ():
            node = root.descendant_for_byte_range(*found.span())
            # An open bracket or quote makes the rest of the file part of the wrong definition.
            while node and "comment" not in node.type and (node := node.parent):
                if node.is_error or (node.has_error and node.parent == root and "preproc" not in node.type):
                    return True
        return False

    def find(self, tie: Tie) -> Found | None:
        """The tie's symbol or span, as it was or as it has become."""
        if intact := self.find_intact(tie):
            return intact
        if tie.symbol:
            symbols = self.outline.with_stored_name(tie.symbol)
            return Found(symbols[0].blocks, intact=False, certain=len(symbols) == 1) if symbols else None
        from mdmem.code.spans import altered_span

        blocks = altered_span(self.lines, tie)
        return Found((blocks[0],), intact=False, certain=len(blocks) == 1) if blocks else None

    def is_as_stamped(self, tie: Tie) -> bool:
        return bool(self.find_intact(tie)) if pins_code(tie) else self.hash == tie.hash

    def find_intact(self, tie: Tie) -> Found | None:
        """Find the code with the tie's hash. A tie written by hand may have no hash, and then any match counts."""
        if tie.symbol:
            symbols = self.outline.matching(tie.symbol)
            places, hashes = [symbol.blocks for symbol in symbols], map(self.hash_of, symbols)
        else:
            from mdmem.code.spans import possible_spans

            places = [(block,) for block in possible_spans(self.lines, tie)]
            hashes = map(partial(fingerprint, self.lines), places)
        if not tie.hash:
            return Found(places[0], intact=True, certain=len(places) == 1) if places else None
        stamped = (blocks for blocks, each in zip(places, hashes, strict=True) if each == tie.hash)
        return next((Found(blocks, intact=True) for blocks in stamped), None)


def _is_utf8(content: bytes) -> bool:
    return content.isascii() or content.decode(errors="ignore").encode() == content


def shared_code_file(path: str, content: bytes) -> CodeFile:
    """The work tree and a commit often have the same text, which is then parsed and compared once."""
    return _IN_USE.setdefault((path, content), CodeFile(path, content))


@lru_cache(_OUTLINES_KEPT)
def _outline_slot(language: str | None, blob: str) -> list["Outline"]:
    return []


def hash_of_texts(texts: Iterable[str]) -> str:
    lines: list[str] = []
    blocks = []
    for text in texts:
        first = len(lines)
        lines += text.split("\n")
        blocks.append((first, len(lines)))
    return fingerprint(lines, blocks)
