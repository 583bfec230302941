"""The tokens of a symbol, a span or a whole file, in any language or none."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from functools import lru_cache

from mdmem.code.code_file import CodeFile
from mdmem.code.fingerprint import Block
from mdmem.code.keys import KeyEntry, entries
from mdmem.code.languages.table import DATA_FORMATS, MARKDOWN
from mdmem.code.tokens.model import Token, number, syntax, word, words
from mdmem.code.tokens.reading import code_tokens
from mdmem.code.tokens.strings import unescaped

_FILES_IN_MEMORY = 16
_HTML_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_MARKUP = re.compile(r"^[ \t]*(?:[-*+>]|#+|\d+[.)])[ \t]|^[-=|: \t]{3,}$|[*`]|\b_+|_+\b", re.MULTILINE)


def tokens_in(source: CodeFile, blocks: Sequence[Block], names: tuple[str, ...] = ()) -> list[Token]:
    """`names` picks one key from those that share the lines."""
    language = source.language
    if language in DATA_FORMATS and not source.tree.root.has_error:
        return list(_data_tokens(source, blocks, names))
    if language and language != MARKDOWN and language not in DATA_FORMATS:
        return [token for block in blocks for token in code_tokens(source.tree, block)]
    text = "\n".join(line for first, stop in blocks for line in source.lines[first:stop])
    if language == MARKDOWN:
        return words(_MARKUP.sub(" ", _HTML_COMMENT.sub(" ", re.sub(r"(?<=\d),(?=\d{3}\b)", "", text))))
    return list(_line_tokens(text))


def _line_tokens(text: str) -> Iterator[Token]:
    """Tokenise a file that has no grammar. Only the amount of space within a line counts as formatting."""
    for line in filter(str.strip, textwrap.dedent(text).split("\n")):
        yield syntax(line[: len(line) - len(line.lstrip())] + " ".join(line.split()))
        yield from words(line)


def _data_tokens(source: CodeFile, blocks: Sequence[Block], names: tuple[str, ...]) -> Iterator[Token]:
    """Each value after its keys. The order of keys is no part of the data, and positions keep that of lists."""
    values = _values_by_key(source).get(names, [])
    if not names:
        lines = {line for block in blocks for line in range(*block)}
        values = [each for each in values if not lines.isdisjoint(range(each.node.start_point[0], _stop(each)))]
    for entry in sorted(values, key=lambda entry: entry.names):
        for name in entry.names[max(len(names) - 1, 0) :]:
            yield syntax(name) if name.isdigit() else Token("name", name, "interface")
        yield _scalar(entry.node.type, source.tree.text(entry.node.start_byte, entry.node.end_byte))


def _stop(entry: KeyEntry) -> int:
    return entry.node.end_point[0] + 1


@lru_cache(_FILES_IN_MEMORY)
def _values_by_key(source: CodeFile) -> dict[tuple[str, ...], list[KeyEntry]]:
    values: dict[tuple[str, ...], list[KeyEntry]] = {}
    for entry in entries(source.tree):
        for length in range(len(entry.names) + 1) if entry.is_value else ():
            values.setdefault(entry.names[:length], []).append(entry)
    return values


def _scalar(kind: str, text: str) -> Token:
    if kind == "block_scalar":
        style, _, lines = text.partition("\n")
        return Token("string", f"{style.partition('#')[0].strip()}\n{textwrap.dedent(lines).rstrip()}")
    if text[:1] in ("'", '"'):
        width = 3 if kind == "string" and len(text) >= 6 and text[:3] == text[0] * 3 else 1
        inner = text[width:-width]
        return Token("string", unescaped(inner) if text[0] == '"' else inner.replace("''", "'"))
    if (found := number(text, octal=True)) and not found.text[-1].isalpha():
        return found
    if word(text).kind == "constant":
        return Token("constant", text.lower())
    return Token("string", " ".join(text.split())) if kind == "plain_scalar" else syntax(" ".join(text.split()))
