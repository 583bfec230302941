"""Patterns from the repository's settings, which nobody has vouched for."""

import time
from collections.abc import Iterator, Sequence

from mdmem.model.errors import ConfigError
from mdmem.text.regexes import compile_untrusted
from mdmem.text.secrets.found import REDACTED, Secret

MAX_PATTERNS = 100
PATTERN_SECONDS = 3.0


def find_configured(text: str, patterns: Sequence[str]) -> Iterator[Secret]:
    if not patterns:
        return
    if len(patterns) > MAX_PATTERNS:
        raise ConfigError(f"there are {len(patterns)} secret patterns. Keep at most {MAX_PATTERNS}.")
    deadline = time.process_time() + PATTERN_SECONDS
    for pattern in patterns:
        try:
            compiled = compile_untrusted(pattern)
        except ValueError as error:
            raise _refusal(pattern, str(error)) from error
        try:
            matches = list(compiled.finditer(text, timeout=max(deadline - time.process_time(), 0.001)))
        except (TimeoutError, MemoryError) as error:
            raise _refusal(pattern, "takes too long to match") from error
        for match in matches:
            start, end = match.span()
            around = text[max(end - len(REDACTED), 0) : start + len(REDACTED)]
            if start < end and REDACTED not in around:
                yield Secret("configured pattern", start, end)


def _refusal(pattern: str, problem: str) -> ConfigError:
    return ConfigError(f"the secret pattern {pattern[:80]!r} {problem}. Correct or simplify it in the settings.")
