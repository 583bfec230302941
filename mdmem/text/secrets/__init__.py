"""Finds secrets in text, so that they never reach a file that git would share.

Every built-in search is linear in the text: a repeat is bounded, or cannot fail once it has run far.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from mdmem.text.secrets.configured import find_configured
from mdmem.text.secrets.found import REDACTED, Secret
from mdmem.text.secrets.tags import find_pairs
from mdmem.text.secrets.tokens import find_private_keys, find_tokens
from mdmem.text.secrets.values import find_values

__all__ = ["REDACTED", "Secret", "find_secrets", "redact"]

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
    kinds: list[str] = []
    # Taking one secret out can lay bare another that was glued to it.
    for _ in range(_MAX_ROUNDS):
        secrets = find_secrets(text, patterns, was=was)
        if not secrets:
            break
        kinds += [secret.kind for secret in secrets]
        starts = [0, *(secret.end for secret in secrets)]
        ends = [*(secret.start for secret in secrets), len(text)]
        text = REDACTED.join(text[start:end] for start, end in zip(starts, ends, strict=True))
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
