"""`Note`: a note's text as the readers of claims see it, in passages, code-like words, commands and links."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import Literal, NamedTuple

from mdmem.claims import spelling
from mdmem.claims.model import Claim
from mdmem.claims.wording import gives_an_example, is_proposal, is_record_heading, says_it_is_gone, speaks_of_an_example
from mdmem.text.markdown import Block, Markdown, Prose
from mdmem.text.markup import as_markdown

SHELLS = ("sh", "bash", "zsh", "shell", "console", "shell-session", "shellsession", "fish", "powershell")
LISTINGS = ("", "text", "txt", "plain", "plaintext", "tree", "ascii")
DATA = ("json", "jsonc", "json5", "yaml", "yml", "toml")

_FRONTMATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(?:.*\n)*?(?:\1|\.\.\.)[ \t]*(?:\n|$)")
_HEADER_TEXT = re.compile(r"^((?:title|description)[ \t]*[:=][ \t]*)(.*(?:\n[ \t]+.*)*)", re.MULTILINE)
_COMMENTS = {"-->": r"(?ms)^[ \t]*<!--.*?-->", "*/}": r"(?ms)^[ \t]*\{/\*.*?\*/\}"}
# Sphinx's notes on an earlier version tell of the past.
_VERSION_NOTE = re.compile(r"^( *)\.\. (?:version\w+|deprecated)::.*\n(?:\1 .*\n|[ \t]*\n)*", re.MULTILINE)
# What these hold is indented, which plain markdown would take for code: `!!! note`, `=== "Tab"`, `<Aside>`.
_OPENS_INDENTED_TEXT = re.compile(r"\s*(?:!!!|\?\?\?|===|<(?!pre|code)\w)")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?][*_)\"]*\s|;\s|[。！？]|\|\n")
_PINNED_URL = re.compile(r"/(?:[0-9a-f]{7,40}|v?\d+\.\d[\w.-]*)/")
_PROGRAM = re.compile(
    r"py(?:thon3?)?|[jt]sx?|(?:java|type)script|go(?:lang)?|rust|rs|java|kotlin|c(?:s|sharp|#)|ruby|swift"
)
# Beside markdown's links: a tag's target, and what an agent's file imports.
_HTML_TARGET = re.compile(r"""<(?:a|img|source)\s[^<>]*?\b(?:href|src)=["']([^"'\s#][^"'\s]*)""")
_IMPORT = re.compile(r"(?<!\S)@([\w./-]+\.md)\b")
_REACH = 300
_LONGEST_COMMAND = 3000
_DEEPEST = 4


class Passage:
    """One block of the note. `prose` is there for a paragraph or a heading."""

    def __init__(self, block: Block, prose: Prose | None, lines: list[str], top: int, margin: int) -> None:
        self.block, self.prose = block, prose
        self.line, self.end = top + block.line, top + block.end
        self.language = next(iter(block.info.lower().split()), "")
        self.foreign: set[str] = set()
        """The words here that belong to another project or to an example."""
        self._lines, self._top, self._margin = lines, top, margin

    @property
    def code_lines(self) -> range:
        """The lines of a block of code, without its fences."""
        is_closed = self.block.kind == "fence" and self._lines[self.end - 1].rstrip().endswith(("```", "~~~"))
        return range(self.line + (self.block.kind == "fence"), self.end - is_closed)

    @property
    def is_program(self) -> bool:
        return _PROGRAM.fullmatch(self.language) is not None

    def at(self, line: int, column: int) -> tuple[int, int]:
        """Turn a position that `prose` gives into one in the note. Both count from 0."""
        return line + self._top, column + self._margin

    def around(self, line: int, column: int, length: int) -> tuple[str, str]:
        """Return the rest of the sentence, before and after a piece of it."""
        start = self._starts[min(line - self.line, len(self._starts) - 1)] + column
        before, after = self._text[max(start - _REACH, 0) : start], self._text[start + length :][:_REACH]
        if not self.prose:
            before, after = before.rpartition("\n")[2], after.partition("\n")[0]
        return _SENTENCE_END.split(before)[-1].replace("\n", " "), _SENTENCE_END.split(after)[0].replace("\n", " ")

    @cached_property
    def _text(self) -> str:
        return "\n".join(self._lines[self.line : self.end])

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self._lines[self.line : self.end]), initial=0))


class Word(NamedTuple):
    """Some text at a line and a column, both from 0."""

    text: str
    line: int
    column: int
    place: Literal["span", "code", "shell", "listing", "prose", "link"]
    """`span` is all of a code span, and `code` a part of one. `listing` is a fence that names no language."""
    passage: Passage

    def part(self, start: int, text: str) -> "Word":
        return self._replace(text=text, column=self.column + start)

    @property
    def around(self) -> tuple[str, str]:
        return self.passage.around(self.line, self.column, len(self.text))


class Note:
    """`text` is the whole file, with line feeds. The title and the description are read like the body."""

    def __init__(self, path: str, text: str, project: str = "") -> None:
        self.path, self.folder, self.project = path, posixpath.dirname(path), project
        self.variable_prefix = re.sub(r"\W", "_", project.upper()) + "_"
        """How the project's own environment variables start, such as `SHOP_`."""
        header = _FRONTMATTER.match(text)
        end = header.end() if header else 0
        body = _without_comments(as_markdown(path, _VERSION_NOTE.sub(_blank, text[end:])))
        self._text = _readable_header(text[:end]) + body
        self.lines = self._text.split("\n")

    def claim(self, word: Word, kind: str, name: str, owner: str = "", sentence: str = "") -> Claim | None:
        """Return None if the word is not about this repository, or if its sentence says that the thing is gone."""
        before, after = word.around
        if word.text.lstrip("-") in word.passage.foreign or says_it_is_gone(before, after):
            return None
        return Claim(
            kind, name, owner, word.text, word.line + 1, word.column + 1, sentence, 0, gives_an_example(before)
        )

    @cached_property
    def passages(self) -> list[Passage]:
        """Sections that tell of the past, such as "Removed", are left out, and so are a proposal's sketches."""
        found, record_level = [], 0
        for passage in (each for each in self._blocks if each.prose or not self.is_proposal or each.language in SHELLS):
            block = passage.block
            if block.kind == "heading" and (not record_level or block.level <= record_level):
                record_level = block.level if is_record_heading(block.text) else 0
            found += [] if record_level else [passage]
        listings = (each.block.text for each in found if each.block.kind == "fence" and each.language)
        in_listings = set(re.findall(r"\w[\w-]*", " ".join(listings)))
        for passage in found:
            if passage.prose:
                is_example = in_listings and speaks_of_an_example(passage.block.text)
                passage.foreign = _linked_names(passage.prose) | (in_listings if is_example else set())
        return found

    @cached_property
    def is_proposal(self) -> bool:
        return is_proposal(each.block.text for each in self._blocks if each.block.kind == "heading")

    @cached_property
    def local_variables(self) -> set[str]:
        """The shell variables that the note sets for itself and then reads, unless they bear the project's name."""
        assigned = set(re.findall(r"(?m)(?:^[ \t]*|`)([A-Z_\d]+)=", self._text))
        expanded = set(re.findall(r"\$\{?(\w+)", self._text))
        return {name for name in assigned & expanded if not name.startswith(self.variable_prefix)}

    @cached_property
    def spans(self) -> list[Word]:
        prose = ((each, span) for each in self.passages if each.prose for span in each.prose.code_spans)
        spans = (Word(span.text, *each.at(span.line, span.column), "span", each) for each, span in prose)
        return [each for each in spans if len(each.text) <= spelling.LONGEST]

    @cached_property
    def commands(self) -> list[Word]:
        """The code spans of several words, and the lines of the fences that may hold shell commands."""
        found = [each._replace(place="code") for each in self.spans if not spelling.single_word(each.text)]
        for passage in self.passages:
            if passage.block.kind in ("fence", "code") and passage.language in ("", *SHELLS):
                found += self._commands_in(passage)
        return found

    @cached_property
    def words(self) -> list[Word]:
        """All that looks like code. In prose, that is only what cannot be an ordinary word."""
        found = [
            each.part(each.text.index(word), word) for each in self.spans if (word := spelling.single_word(each.text))
        ]
        for command in self.commands:
            if command.place != "listing":
                found += (self._wrapped(command.part(*each)) for each in spelling.words_in_command(command.text))
        for passage in self.passages:
            for offset, text in spelling.words_in_prose(passage.prose.text) if passage.prose else ():
                found.append(self.in_prose(passage, offset, text))
            if passage.block.kind == "fence" and passage.language in LISTINGS:
                found += self._words_in_diagram(passage)
        return found

    @cached_property
    def links(self) -> list[Word]:
        """The targets of links, images and link definitions."""
        found = []
        for passage in self.passages:
            inline = passage.prose.links if passage.prose else ()
            places = [(e.target, *passage.at(e.line, e.column)) for e in inline if e.kind in ("inline", "image")]
            if passage.block.kind == "definition" and not passage.block.info.startswith("^"):
                places.append((passage.block.text, passage.line, 0))
            for target, line, column in places:
                for number in range(line, min(line + 3, passage.end)):
                    source, start = self.lines[number], column if number == line else 0
                    marks = [at for at in (source.find("](", start), source.find("]:", start)) if at >= 0]
                    if (at := source.find(target, min(marks, default=len(source)))) >= 0:
                        line, column = number, at
                        break
                found.append(Word(target, line, column, "link", passage))
            prose = passage.prose.text if passage.prose else ""
            for other in (*_HTML_TARGET.finditer(prose), *_IMPORT.finditer(prose)):
                found.append(self.in_prose(passage, other.start(1), other[1])._replace(place="link"))
        return found

    def in_prose(self, passage: Passage, offset: int, text: str) -> Word:
        assert passage.prose
        return Word(text, *passage.at(*passage.prose.position(offset)), "prose", passage)

    @cached_property
    def _blocks(self) -> list[Passage]:
        return list(self._read(self._text, 0, 0))

    def _read(self, text: str, top: int, margin: int) -> Iterator[Passage]:
        markdown = Markdown(text, html=False)
        prose = {each.block.line: each for each in markdown.prose}
        is_mdx, opener = self.path.endswith(".mdx"), ""
        for block in markdown.blocks:
            if block.kind == "code" and margin < 4 * _DEEPEST and (is_mdx or _OPENS_INDENTED_TEXT.match(opener)):
                indent = len(markdown.lines[block.line]) - len(block.text.partition("\n")[0])
                yield from self._read(block.text, top + block.line, margin + max(indent, 0))
            else:
                opener = markdown.lines[block.line]
                yield Passage(block, prose.get(block.line), self.lines, top, margin)

    def _commands_in(self, passage: Passage) -> Iterator[Word]:
        numbers = passage.code_lines
        has_prompts = any(self.lines[number].lstrip().startswith("$ ") for number in numbers)
        for number in numbers:
            command = re.split(r"(?:^|\s)#", self.lines[number])[0][:_LONGEST_COMMAND]
            is_output = has_prompts and not command.lstrip().startswith("$ ")
            # A drawing of folders gives no whole paths.
            if command.strip() and not is_output and not re.match(r"\s*(?:[│├└▾▸|`+]|[^\s.]\S*\s*$)", command):
                is_shell = passage.language or command.lstrip().startswith(("$ ", "./"))
                yield Word(command, number, 0, "shell" if is_shell else "listing", passage)

    def _words_in_diagram(self, passage: Passage) -> Iterator[Word]:
        """Boxes and arrows show the repository's own parts. The entries of a tree are read apart."""
        if re.search("[┌╭╔→▼►]|-->", passage.block.text):
            for number in passage.code_lines:
                line = self.lines[number][:_LONGEST_COMMAND]
                words = () if re.match(r"[\s│]*[├└]─+ ?\w", line) else spelling.words_in_diagram(line)
                yield from (Word(text, number, column, "listing", passage) for column, text in words)

    def _wrapped(self, word: Word) -> Word:
        """A code span can go on in the next line."""
        if word.column < len(self.lines[word.line]) or word.line + 1 >= len(self.lines):
            return word
        return word._replace(line=word.line + 1, column=max(self.lines[word.line + 1].find(word.text), 0))


def _without_comments(text: str) -> str:
    for closing, pattern in _COMMENTS.items():
        # After the last closing mark, each opening one would be followed to the end of the text in vain.
        head, found, tail = text.rpartition(closing)
        text = re.sub(pattern, _blank, head + found) + tail
    return text


def _blank(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def _readable_header(header: str) -> str:
    """Blank all but the title and the description. Dots in place of a key keep the columns, and start a paragraph."""
    lines = [""] * (header.count("\n") + 1)
    for field in _HEADER_TEXT.finditer(header):
        first, value = header.count("\n", 0, field.start()), "." * (len(field[1]) - 1) + " " + field[2]
        lines[first : first + value.count("\n") + 1] = value.split("\n")
    return "\n".join(lines)


def _linked_names(prose: Prose) -> set[str]:
    """Return what a paragraph's links show to live elsewhere: a package with its own page, or an old version's file."""
    names: set[str] = set()
    for link in prose.links:
        if url := re.match(r"https?://(?:www\.)?(?P<site>[^/.]+)[^/]*(?P<path>[^#?]*)", link.target[:_REACH]):
            parts = (url["path"].strip("/") or url["site"]).split("/")
            if _PINNED_URL.search(url["path"]):
                names.update("/".join(parts[index:]) for index in range(len(parts)))
            elif {"blob", "tree", "src"}.isdisjoint(parts):
                names.add(parts[-1])
    return names
