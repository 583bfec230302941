"""Patterns from the repository's settings, which nobody has vouched for."""

import math
import re
import time
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from mdmem.model.errors import ConfigError
from mdmem.text.secrets.found import REDACTED, Secret

if TYPE_CHECKING:
    import regex

MAX_PATTERNS = 100
MAX_PATTERN_LENGTH = 500
MAX_PATTERN_COPIES = 10_000
PATTERN_SECONDS = 3.0


def find_configured(text: str, patterns: Sequence[str]) -> Iterator[Secret]:
    if not patterns:
        return
    if len(patterns) > MAX_PATTERNS:
        raise ConfigError(f"there are {len(patterns)} secret patterns. Keep at most {MAX_PATTERNS}.")
    deadline = time.process_time() + PATTERN_SECONDS
    for pattern in patterns:
        compiled = _compile(pattern)
        try:
            matches = list(compiled.finditer(text, timeout=max(deadline - time.process_time(), 0.001)))
        except (TimeoutError, MemoryError) as error:
            raise _refusal(pattern, "takes too long to match") from error
        for match in matches:
            start, end = match.span()
            around = text[max(end - len(REDACTED), 0) : start + len(REDACTED)]
            if start < end and REDACTED not in around:
                yield Secret("configured pattern", start, end)


def _compile(pattern: str) -> "regex.Pattern[str]":
    import regex

    if len(pattern) > MAX_PATTERN_LENGTH:
        raise _refusal(pattern, f"is longer than {MAX_PATTERN_LENGTH} characters")
    # Spaces and comments could hide a repeat count from the estimate below.
    if re.search(r"\(\?[a-zA-Z01]*x", pattern):
        raise _refusal(pattern, "uses verbose mode, (?x)")
    if _copies(pattern) > MAX_PATTERN_COPIES:
        raise _refusal(pattern, "repeats too much")
    try:
        return regex.compile(pattern)
    except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
        raise _refusal(pattern, f"is not a valid regular expression ({error})") from error


def _copies(pattern: str) -> int:
    """An upper bound on how often compiling copies a part: it unrolls repeats, and has no timeout."""
    of_groups = [int(count or 1) + 1 for count in re.findall(r"\)(?:\{(\d+)|\+)", pattern)]
    of_characters = [int(count) for count in re.findall(r"(?<!\))\{(\d+)", pattern)]
    return math.prod(of_groups) * (1 + sum(of_characters))


def _refusal(pattern: str, problem: str) -> ConfigError:
    return ConfigError(f"the secret pattern {pattern[:80]!r} {problem}. Correct or simplify it in the settings.")
