"""Text patterns: regular expressions, which run under a time limit because a clone supplies them."""

import re
import time

from mdmem.model.forbidden import Extent
from mdmem.text.regexes import compile_untrusted

_SECONDS_PER_CHARACTER = 1e-6
"""A hundred times what an ordinary pattern takes."""
_SPARE_SECONDS, _LEAST_SECONDS = 2.0, 0.01


class TextMatcher:
    """Runs text patterns. Each text gets time by its size, and all patterns share one reserve beyond that."""

    def __init__(self) -> None:
        self._spare = _SPARE_SECONDS
        self._too_slow: set[str] = set()

    def find(self, text: str, pattern: str) -> list[Extent] | None:
        """Return the first match of each line. None means that time ran out, here or on an earlier text."""
        if pattern in self._too_slow:
            return None
        compiled = compile_untrusted(pattern, re.MULTILINE)
        earned, began = len(text) * _SECONDS_PER_CHARACTER, time.process_time()
        try:
            matches = compiled.finditer(text, timeout=earned + max(self._spare / 2, _LEAST_SECONDS))
            return _places(text, [match.span() for match in matches if match[0]])
        except (TimeoutError, MemoryError):
            self._too_slow.add(pattern)
            return None
        finally:
            self._spare -= max(time.process_time() - began - earned, 0)


def _places(text: str, spans: list[tuple[int, int]]) -> list[Extent]:
    places: list[Extent] = []
    line = position = 0
    for start, end in sorted(spans):
        # In `^\s*import`, the spaces can take in the blank lines above.
        if (found := text[start:end]).strip():
            start, end = end - len(found.lstrip()), start + len(found.rstrip())
        line, position = line + text.count("\n", position, start), start
        if not places or places[-1].line != line:
            column, end_column = (at - text.rfind("\n", 0, at) - 1 for at in (start, end))
            places.append(Extent(line, column, line + text.count("\n", start, end), end_column))
    return places
