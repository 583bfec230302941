"""Finds secrets in text, so that they never reach a file that git would share.

Every built-in search is linear in the text: a repeat is bounded, or cannot fail once it has run far.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from mdmem.text.secrets.configured import find_configured
from mdmem.text.secrets.found import REDACTED, Secret
from mdmem.text.secrets.tags import find_pairs
from mdmem.text.secrets.tokens import find_private_keys, find_tokens
from mdmem.text.secrets.values import find_values

__all__ = ["REDACTED", "Secret", "find_secrets", "hide_secrets", "redact"]

_MAX_ROUNDS = 5


def find_secrets(text: str, patterns: Sequence[str] = (), *, was: str = "") -> list[Secret]:
    """The secrets in `text`, in order and without overlaps. `patterns` are further regular expressions.

    If `text` is an edit of `was`, only those that the edit added.
    """
    found = _by_form(text, patterns)
    if found and was:
        old = Counter(was[secret.start : secret.end] for secret in _by_form(was, patterns))
        found = [secret for secret in found if not _take(old, text[secret.start : secret.end])]
    return _merged([*find_pairs(text, was), *found])


def redact(text: str, patterns: Sequence[str] = (), *, was: str = "") -> tuple[str, list[str]]:
    """`text` with each secret replaced whole, and the kinds of secret found, each named once."""
    return _replaced(text, lambda text: find_secrets(text, patterns, was=was), lambda _: REDACTED)


def hide_secrets(text: str, patterns: Sequence[str] = ()) -> str:
    """`text` as it may be quoted. Each line keeps its number, its indentation and its line end.

    Pass a whole file or message, and cut the result. A few lines from the middle of a key do not look like a secret.
    """
    return _replaced(text, lambda text: find_secrets(text, patterns), _hidden_by_line)[0]


def _hidden_by_line(secret: str) -> str:
    return re.sub(r"\S[^\r\n]*", REDACTED, secret)


def _replaced(
    text: str, find: Callable[[str], list[Secret]], replacement: Callable[[str], str]
) -> tuple[str, list[str]]:
    kinds: list[str] = []
    # Taking one secret out can lay bare another that was glued to it.
    for _ in range(_MAX_ROUNDS):
        secrets = find(text)
        if not secrets:
            break
        kinds += [secret.kind for secret in secrets]
        pieces, position = [], 0
        for secret in secrets:
            pieces += [text[position : secret.start], replacement(text[secret.start : secret.end])]
            position = secret.end
        text = "".join([*pieces, text[position:]])
    return text, list(dict.fromkeys(kinds))


def _by_form(text: str, patterns: Sequence[str]) -> list[Secret]:
    return _merged([*find_private_keys(text), *find_tokens(text), *find_values(text), *find_configured(text, patterns)])


def _take(counts: Counter[str], text: str) -> bool:
    counts[text] -= 1
    return counts[text] >= 0


def _merged(found: Iterable[Secret]) -> list[Secret]:
    merged: list[Secret] = []
    for secret in sorted(found, key=lambda secret: secret.start):
        if merged and secret.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(secret.end, merged[-1].end))
        else:
            merged.append(secret)
    return merged
