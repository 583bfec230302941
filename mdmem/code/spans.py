"""Runs of lines, kept by their content: the first line, the last line, the length and a hash."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from mdmem.code.fingerprint import Block, fingerprint
from mdmem.model.memory import Tie
from mdmem.text.secrets.found import REDACTED

_ANCHOR_LENGTH = 100
_MAX_LINES_HASHED = 300_000
_MAX_ANCHOR_MATCHES = 300
_MAX_WIDENING = 20
_SIMILAR = 0.7


def span_tie(path: str, lines: Sequence[str], block: Block, shown: Sequence[str]) -> Tie | None:
    """Return the tie to these lines, or None if they are blank. It quotes the first and last line from `shown`.

    Lines that the file repeats are widened until they are unique, or a copy would hide a change to them.
    """
    numbers, texts = _filled(lines)
    inside = [index for index, number in enumerate(numbers) if block[0] <= number < block[1]]
    if not inside:
        return None
    first, last = inside[0], inside[-1]
    ties = []
    for _ in range(_MAX_WIDENING):
        digest = fingerprint(lines, [(numbers[first], numbers[last] + 1)])
        tie = Tie(path, start=texts[first], end=texts[last], length=last - first + 1, hash=digest)
        start, end = (_anchor(shown[numbers[each]]) or REDACTED for each in (first, last))
        ties.append(tie._replace(start=start, end=end))
        if sum(fingerprint(lines, [other]) == digest for other in possible_spans(lines, tie)) <= 1:
            return ties[-1]
        first, last = (first - 1, last) if first else (first, min(last + 1, len(numbers) - 1))
    return ties[0]


def possible_spans(lines: Sequence[str], tie: Tie) -> list[Block]:
    """Return the blocks that may be the tie's span, judged by their length and their first and last line."""
    numbers, texts = _filled(lines)
    start, end, length = _anchors(tie)
    firsts = range(len(texts) - length + 1)
    anchored = [first for first in firsts if texts[first] == start and texts[first + length - 1] == end]
    if not anchored and tie.hash:
        # An anchor that held a secret was redacted when the memory was saved. The hash still finds the lines.
        anchored = [first for first in firsts if texts[first] == start or texts[first + length - 1] == end]
        anchored = anchored or list(firsts)
    return [(numbers[first], numbers[first + length - 1] + 1) for first in anchored[: _MAX_LINES_HASHED // length + 1]]


def altered_span(lines: Sequence[str], tie: Tie) -> list[Block]:
    """The likeliest places of a span that was edited, judged by its first and last line. Several if they tie."""
    numbers, texts = _filled(lines)
    start, end, length = _anchors(tie)
    firsts = _resembling(texts, start)
    lasts = firsts if length == 1 else _resembling(texts, end)
    # A lone bracket can close a span whose other end was found, but it is no sign of the span by itself.
    signs = (firsts if _has_words(start) else []), (lasts if _has_words(end) else [])
    pairs = [(first, last) for first in firsts for last in lasts if 0 < last - first < 2 * length + 10]
    if length == 1 or not pairs or not any(signs):
        pairs = [(first, min(first + length, len(texts)) - 1) for first in signs[0]]
        pairs = pairs or [(max(last - length + 1, 0), last) for last in signs[1]]

    def misfit(first: int, last: int) -> tuple[bool, int]:
        unbalanced = not _has_words(end) and _margin(lines[numbers[last]]) > _margin(lines[numbers[first]])
        return unbalanced, abs(last - first + 1 - length)

    best = min((misfit(*pair) for pair in pairs), default=None)
    return [(numbers[first], numbers[last] + 1) for first, last in pairs if misfit(first, last) == best]


def _anchors(tie: Tie) -> tuple[str, str, int]:
    return _anchor(tie.start or ""), _anchor(tie.end or tie.start or ""), max(tie.length or 1, 1)


def _anchor(line: str) -> str:
    return line.strip()[:_ANCHOR_LENGTH].rstrip()


def _filled(lines: Sequence[str]) -> tuple[list[int], list[str]]:
    numbers = [number for number, line in enumerate(lines) if line.strip()]
    return numbers, [_anchor(lines[number]) for number in numbers]


def _resembling(texts: list[str], anchor: str) -> list[int]:
    """The lines equal to `anchor`; else those that set the same key; else those most like it."""
    found = [index for index, text in enumerate(texts) if text == anchor]
    if not found and (key := _key(anchor)):
        found = [index for index, text in enumerate(texts) if _key(text) == key]
    if not found:
        matcher = SequenceMatcher(b=anchor, autojunk=False)
        best = _SIMILAR
        for index, text in enumerate(texts):
            matcher.set_seq1(text)
            if matcher.real_quick_ratio() >= best and matcher.quick_ratio() >= best and matcher.ratio() >= best:
                found = [*found, index] if matcher.ratio() == best else [index]
                best = matcher.ratio()
    return found[:_MAX_ANCHOR_MATCHES]


def _key(text: str) -> str:
    key, separator, _ = text.replace("=", ":").partition(":")
    return key.strip() if separator else ""


def _has_words(text: str) -> bool:
    return text not in ("end", "fi", "done", "esac") and any(character.isalnum() for character in text)


def _margin(line: str) -> int:
    return len(line) - len(line.lstrip())
