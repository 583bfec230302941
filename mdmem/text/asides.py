"""Text that the author's own tool does not show: Obsidian's `%%comments%%`, and those of HTML, MDX and Liquid."""

import re
from collections.abc import Iterator

from mdmem.text.markdown import Markdown

# The opening is a group. In `100%%` and `write it as %%.`, it is a format string's per cent sign.
_ASIDE = r"(?<!\d)(%%)(?![.,;)]\s).*?(?:%%|(\Z))"
_COMMENT = (
    r"(<!--).*?(?:-->|(\Z))|(\{/\*).*?(?:\*/\}|(\Z))"
    r"|(\{%-? ?comment ?-?%\}).*?(?:\{%-? ?endcomment ?-?%\}|(\Z))"
)
_CODE_SPAN = r"``[^\n]{1,500}?``|`[^`\n]+`"


def asides(text: str) -> list[str]:
    """Each `%%comment%%`, with its marks."""
    return [text[start:end] for start, end in _find(text, _ASIDE)] if "%%" in text else []


def without_asides(text: str) -> str:
    """Without its `%%comments%%`. Each line keeps its number."""
    return _without(text, _ASIDE) if "%%" in text else text


def without_comments(text: str) -> str:
    """Without the comments that a rendered page leaves out. Each line keeps its number."""
    return _without(text, _COMMENT) if "<!--" in text or "{/*" in text or "{%" in text else text


def _without(text: str, pattern: str) -> str:
    pieces, position = [], 0
    for start, end in _find(text, pattern):
        pieces += [text[position:start], "\n" * text.count("\n", start, end)]
        position = end
    return "".join([*pieces, text[position:]])


def _find(text: str, pattern: str) -> Iterator[tuple[int, int]]:
    """Outside code. One that is left open runs to the end only if it starts a line."""
    markdown = Markdown(text, html=False)
    lines = list(markdown.lines)
    for code in (block for block in markdown.blocks if block.kind in ("fence", "code")):
        lines[code.line : code.end] = [" " * len(line) for line in lines[code.line : code.end]]
    for found in re.finditer(f"{_CODE_SPAN}|{pattern}", "\n".join(lines), re.DOTALL):
        is_open = found.lastindex is not None and not found[found.lastindex]
        if found.lastindex and (not is_open or text[found.start() - 1 : found.start()] in ("", "\n")):
            yield found.span()
