"""The mentions in a note's text, each with its place and the words around it."""

import posixpath
import re
from collections.abc import Iterator
from itertools import accumulate

from mdmem.text.english import NUMBER_WORDS
from mdmem.text.markdown import Block, Markdown, Prose
from mdmem.ties.mentions import spelling
from mdmem.ties.mentions.model import Mention, Probe
from mdmem.ties.mentions.wording import is_record_file, is_record_heading, says_it_is_gone, speaks_of_an_example

_Placed = tuple[int, int, str, tuple[Probe, ...]]
"""A line and a column, both from 0, with the text there and its probes."""

_FRONTMATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(?:.*\n)*?(?:\1|\.\.\.)[ \t]*(?:\n|$)")
_HEADER_TEXT = re.compile(r"^((?:title|description)[ \t]*[:=][ \t]*)(.*(?:\n[ \t]+.*)*)", re.MULTILINE)
_SHELLS = ("sh", "bash", "zsh", "shell", "console", "shell-session", "shellsession", "fish", "powershell")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?][*_)\"]*\s|;\s|[。！？]|\|\n")
_STATES_A_VALUE = re.compile(
    rf"(?<![\w.#-])-?\d|[\"“]\S|(?<!\w)'\S|\b(?:true|false|{'|'.join(NUMBER_WORDS)})\b|\ban? (?:second|minute|hour|day)"
    r"|(?:\b(?:is|be|to|of|returns?|defaults?)|[=:(]) ?`\S",
    re.IGNORECASE,
)
_CALLED_A_PARAMETER = re.compile(r"` (?:arg(?:ument)?|param(?:eter)?|kwarg|keyword|option|setting|attribute|field)\b")
_PINNED_URL = re.compile(r"/(?:[0-9a-f]{7,40}|v?\d+\.\d[\w.-]*)/")
_CONTEXT_WORDS = 3
_REACH = 300


def words_of(text: str) -> str:
    """The text without its layout and markup, so that it is the same after reflowing."""
    return " " + " ".join(re.findall(r"[^\W_]+", text)) + " "


def read_mentions(path: str, text: str) -> list[Mention]:
    if is_record_file(path):
        return []
    folder = posixpath.dirname(path)
    header = _FRONTMATTER.match(text)
    end = header.end() if header else 0
    mentions = list(_read(Markdown("\n" * text.count("\n", 0, end) + text[end:]), folder))
    for field in _HEADER_TEXT.finditer(text, 0, end):
        line = text.count("\n", 0, field.start())
        # A stand-in for the key keeps the columns, and keeps the value from being read as a block.
        value = "." * (len(field[1]) - 1) + " " + field[2]
        mentions += [each._replace(line=each.line + line) for each in _read(Markdown(value), folder)]
    return sorted(mentions, key=lambda mention: (mention.line, mention.column))


def _read(markdown: Markdown, folder: str) -> Iterator[Mention]:
    prose = {each.block.line: each for each in markdown.prose}
    listings = (block.text for block in markdown.fences if _language(block) not in ("", *_SHELLS))
    in_listings = set(re.findall(r"\w[\w-]*", " ".join(listings)))
    record_level = 0
    for block in markdown.blocks:
        if block.kind == "heading" and (not record_level or block.level <= record_level):
            record_level = block.level if is_record_heading(block.text) else 0
        if record_level:
            continue
        if block.kind in ("paragraph", "heading"):
            foreign = _linked_names(prose[block.line])
            examples = in_listings if in_listings and speaks_of_an_example(block.text) else set()
            found = _without(_in_prose(prose[block.line], markdown.lines, folder), foreign, examples)
        elif block.kind == "definition":
            found = _in_link(block.text, block.line, 0, markdown.lines, folder)
        else:
            found = _in_code(block, markdown.lines, folder) if block.kind in ("fence", "code") else iter(())
        yield from _in_context(block, markdown.lines, found)


def _linked_names(prose: Prose) -> set[str]:
    """What a paragraph's links show to live elsewhere: a package with its own page, or an old version's file."""
    names: set[str] = set()
    for link in prose.links:
        if url := re.match(r"https?://[^/]+(/[^#?]*)", link.target[:_REACH]):
            parts = url[1].strip("/").split("/")
            if _PINNED_URL.search(url[1]):
                names.update("/".join(parts[index:]) for index in range(len(parts)))
            elif {"blob", "tree", "src"}.isdisjoint(parts):
                names.add(parts[-1])
    return names


def _without(found: Iterator[_Placed], foreign: set[str], examples: set[str]) -> Iterator[_Placed]:
    """The names of another project, and those of an example's own code, are no claims about the repository."""
    return (each for each in found if each[2] not in foreign and each[2].lstrip("-") not in examples)


def _in_prose(prose: Prose, lines: list[str], folder: str) -> Iterator[_Placed]:
    links = [
        placed
        for link in prose.links
        if link.kind in ("inline", "image")
        for placed in _in_link(link.target, link.line, link.column, lines, folder)
    ]
    yield from links
    for span in prose.code_spans:
        for offset, text, probes in spelling.in_code_span(span.text, folder):
            line, column = span.line, span.column + offset
            if column >= len(lines[line]) and line + 1 < len(lines):
                line, column = line + 1, max(lines[line + 1].find(text), 0)
            yield line, column, text, probes
    for offset, text, probes in spelling.in_prose(prose.text, folder):
        yield *prose.position(offset), text, probes


def _in_link(target: str, line: int, column: int, lines: list[str], folder: str) -> Iterator[_Placed]:
    if probes := spelling.link_probes(target, folder):
        text = re.split(r"[#?]", target)[0]
        source = lines[line]
        found = source.find(text, max(source.find("](", column), source.find("]:", column), column))
        yield line, found if found >= 0 else column, text, probes


def _language(block: Block) -> str:
    return next(iter(block.info.lower().split()), "")


def _in_code(block: Block, lines: list[str], folder: str) -> Iterator[_Placed]:
    """Commands are instructions. Code in another language is as often an example, and is left alone."""
    language = _language(block)
    if language and language not in _SHELLS:
        return
    first = block.line + (block.kind == "fence")
    has_prompts = any(line.lstrip().startswith("$ ") for line in lines[first : block.end])
    for index in range(first, block.end):
        command = re.split(r"(?:^|\s)#", lines[index])[0][: 10 * _REACH]
        if has_prompts and not command.lstrip().startswith("$ "):
            continue
        # A drawing of folders gives no whole paths.
        if re.match(r"\s*(?:[│├└▾▸|`+]|[^\s.]\S*\s*$)", command):
            continue
        if language or command.lstrip().startswith(("$ ", "./")):
            found = spelling.in_command(command, folder)
        else:
            found = spelling.scripts_in(command)
        for offset, text, probes in found:
            if probes[0][0] in ("script", "path", "ending", "flag") or text.isupper():
                yield index, offset, text, probes


def _in_context(block: Block, lines: list[str], found: Iterator[_Placed]) -> Iterator[Mention]:
    own = lines[block.line : block.end]
    source, starts = "\n".join(own), list(accumulate((len(line) + 1 for line in own), initial=0))
    for line, column, text, probes in found:
        start = starts[min(line - block.line, len(own))] + column
        before, after = source[max(start - _REACH, 0) : start], source[start + len(text) : start + len(text) + _REACH]
        if block.kind in ("fence", "code"):
            before, after = before.rpartition("\n")[2], after.partition("\n")[0]
        before, after = (
            part.replace("\n", " ") for part in (_SENTENCE_END.split(before)[-1], _SENTENCE_END.split(after)[0])
        )
        if not probes or says_it_is_gone(before, after):
            continue
        if probes == (("name", text, ""),) and _CALLED_A_PARAMETER.match(after):
            probes += (("keyword", text, ""),)
        left, right = words_of(before).split()[-_CONTEXT_WORDS:], words_of(after).split()[:_CONTEXT_WORDS]
        sides = [" ".join(words) for words in ([*left, text], [text, *right]) if len(words) > 1]
        line_words = words_of(lines[line][max(column - _REACH, 0) : column + _REACH])
        states = any(probe[0] in ("name", "attribute") for probe in probes) and _STATES_A_VALUE.search(
            f"{before} {after}"
        )
        sentence = before + text + after if states else ""
        contexts = tuple(map(words_of, sides or [text]))
        is_link = block.kind == "definition" or before.endswith(("](", "](<"))
        yield Mention(text, line + 1, column + 1, probes, contexts, line_words, sentence, is_link)
