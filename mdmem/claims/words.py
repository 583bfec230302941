"""Any trace of a name in the code: in any usual spelling, and even in a test or a comment.

No claim has this kind. A rule asks for it before it says that a name is nowhere.
"""

import re

from mdmem.claims.kind import Kind
from mdmem.claims.model import ABSENT, USED, Probe
from mdmem.code.code_file import CodeFile


def spellings(probe: Probe) -> list[str]:
    """`max_tokens` is also `max-tokens`, `maxTokens`, `MaxTokens` and `MAX_TOKENS`."""
    name = probe.name.lstrip("-")
    parts = [each.lower() for each in re.findall(r"[A-Z]?[^\W_A-Z]+|[A-Z]+\d*(?![a-z])", name)] or [name]
    snake, pascal = "_".join(parts), "".join(map(str.capitalize, parts))
    return list(dict.fromkeys([name, snake, snake.upper(), "-".join(parts), pascal, pascal[:1].lower() + pascal[1:]]))


def presence(probe: Probe, source: CodeFile) -> int:
    words = (re.escape(each).encode() for each in spellings(probe) if each.encode() in source.utf8)
    return USED if any(re.search(rb"%s\b(?<!\w%s)" % (each, each), source.utf8) for each in words) else ABSENT


KIND = Kind(lambda _: (), spellings, presence=presence)
