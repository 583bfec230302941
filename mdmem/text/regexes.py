"""Regular expressions that come from a clone. Match them with a `timeout`."""

import math
import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import regex

MAX_PATTERN_LENGTH = 500
MAX_PATTERN_COPIES = 10_000


def compile_untrusted(pattern: str, flags: int = 0) -> "regex.Pattern[str]":
    """Raise a `ValueError` whose text completes the sentence "The pattern ..." if it is invalid or too costly."""
    import regex

    if len(pattern) > MAX_PATTERN_LENGTH:
        raise ValueError(f"is longer than {MAX_PATTERN_LENGTH} characters")
    # Spaces and comments could hide a repeat count from the estimate below.
    if re.search(r"\(\?[a-zA-Z01]*x", pattern):
        raise ValueError("uses verbose mode, (?x)")
    if _copies(pattern) > MAX_PATTERN_COPIES:
        raise ValueError("repeats too much")
    try:
        return regex.compile(pattern, flags)
    except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
        raise ValueError(f"is not a valid regular expression ({error})") from error


def _copies(pattern: str) -> int:
    """An upper bound on how often compiling copies a part: it unrolls repeats, and has no timeout."""
    of_groups = [int(count or 1) + 1 for count in re.findall(r"\)(?:\{(\d+)|\+)", pattern)]
    of_characters = [int(count) for count in re.findall(r"(?<!\))\{(\d+)", pattern)]
    return math.prod(of_groups) * (1 + sum(of_characters))
