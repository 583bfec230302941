"""Cuts a memory into the pieces that are embedded. One vector for a whole document blurs what its parts say."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from mdmem.model.memory import Memory

PASSAGE_WORDS = 90
_SLACK_WORDS = 15
_TITLE_CHARACTERS, _VAGUE_WORDS = 200, 2
# Chinese and Japanese have no spaces, and a model spends about a token on each of their characters.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
# These patterns are compiled on first use, since most searches cut no passage.
_WORD = rf"[{_UNSPACED}]|[^\s{_UNSPACED}]{{1,40}}"
_CODE_CHARACTERS = 240
_LONG_CODE = r"(?m)^ *(```|~~~).*\n(?:(?! *\1).*\n)*+ *\1"
# Each mark is a token of its own. Only those that end a sentence, or stand in a contraction or `C++`, are kept.
_MARKUP = r"\]\([^()\s]{0,300}+\)|\bhttps?://\S+|:\w{1,20}:(?=`)|\.(?=\S)|'(?!\b)|\B'|\B[+#]+|[\"$%&(-*,/:->@\[-`{-~-]+"


class Chunk(NamedTuple):
    start: int | None
    """Where it begins in the body. None for those made of the title, the description and the tags."""
    text: str


def passages_of(memory: Memory, context: Sequence[str] = ()) -> list[Chunk]:
    """The opening of the body comes first. For a piece of a long note, `context` has the titles above its own."""
    # Every word of context blurs the passage, so the heading above counts only where the own one is like `Example`.
    is_vague = len(memory.title.split()) <= _VAGUE_WORDS and _names_a_subject(memory.title)
    above = (*context[:1], *(context[1:][-1:] if is_vague else ()))
    # A title such as `doc 0017`, taken from a file's name, would only blur every passage.
    title = ": ".join(filter(_names_a_subject, (*above, *memory.title.split(": "))))
    title = _without_markup(title).strip() or title
    labels = " ".join(filter(None, (memory.description, ", ".join(memory.tags))))
    body = split_passages(title, _without_markup(memory.body)) or split_passages(memory.title, "")
    # The title also stands alone, since a query of a few words is nearer to it than to any long text. A vague heading
    # does not, and only a note's first piece has its labels.
    alone = ([] if is_vague else [""]) if context else ["", labels]
    others = dict.fromkeys(passage.text for text in alone for passage in split_passages(title, text))
    return body + [Chunk(None, text) for text in others if text != body[0].text] if body else []


def split_passages(title: str, body: str) -> list[Chunk]:
    """Passages of even length that end with a sentence where they can. Each carries the title, as its context."""
    heading = " ".join(title[:_TITLE_CHARACTERS].split())
    words = [match.span() for match in re.finditer(_WORD, body)]
    if not words:
        return [Chunk(0, heading)] if heading else []
    passages = []
    first = 0
    while first < len(words):
        after = _end_of_passage(body, words, first)
        start, end = words[first][0], words[after - 1][1]
        text = " ".join(body[start:end].split())
        passages.append(Chunk(start, f"{heading}. {text}" if heading else text))
        first = after
    return passages


def _without_markup(body: str) -> str:
    """As long as `body`, with spaces for what costs the model time and tells it little: marks, addresses, long code."""
    body = re.sub(_LONG_CODE, lambda found: found[0][:_CODE_CHARACTERS].ljust(len(found[0])), body)
    return re.sub(_MARKUP, lambda found: " " * len(found[0]), body)


def _end_of_passage(body: str, words: list[tuple[int, int]], first: int) -> int:
    left = len(words) - first
    if left <= PASSAGE_WORDS + _SLACK_WORDS:
        return len(words)
    ideal = first + left // math.ceil(left / PASSAGE_WORDS)
    for after in sorted(range(ideal - _SLACK_WORDS, ideal + _SLACK_WORDS + 1), key=lambda at: abs(at - ideal)):
        end = words[after - 1][1]
        if body[end - 1] in ".!?。！？" or body[end : words[after][0]].count("\n") > 1:
            return after
    return ideal


def _names_a_subject(title: str) -> bool:
    words = [word for word in re.findall(_WORD, title) if not any(map(str.isdigit, word))]
    return len(words) > 1 or words == title.split()
