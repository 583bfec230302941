"""Finds secrets in text, so that they reach no shared file, report, site or agent.

`redact` is for text that is about to be written, and cuts only what is surely a secret. `hide_secrets` is for text that
is about to be shown, and also hides what may be one.

Every built-in search is linear in the text: a repeat is bounded, or cannot fail once it has run far.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from mdmem.text.secrets.configured import find_configured
from mdmem.text.secrets.found import NOT_A_SECRET, REDACTED, Secret
from mdmem.text.secrets.tags import find_open_tags, find_pairs
from mdmem.text.secrets.tokens import find_private_keys, find_tokens
from mdmem.text.secrets.values import find_values

__all__ = [
    "NOT_A_SECRET",
    "REDACTED",
    "Secret",
    "find_secrets",
    "find_unsure",
    "hide_in_prose",
    "hide_secrets",
    "redact",
]

_MAX_ROUNDS = 5


def find_secrets(text: str, patterns: Sequence[str] = (), *, was: str = "") -> list[Secret]:
    """The secrets in `text`, in order and without overlaps. `patterns` are further regular expressions.

    If `text` is an edit of `was`, only those that the edit added.
    """
    return _merged([*find_pairs(text, was), *_added(text, was, lambda text: _by_form(text, patterns))])


def find_unsure(text: str, *, was: str = "") -> list[Secret]:
    """The values that may be secrets or ordinary words, such as that of `password: swordfish`."""
    return _added(text, was, lambda text: [each for each in find_values(text) if not each.is_sure])


def redact(text: str, patterns: Sequence[str] = (), *, was: str = "") -> tuple[str, list[str]]:
    """`text` with each secret replaced whole, and the kinds of secret found, each named once."""
    return _replaced(text, lambda text: find_secrets(text, patterns, was=was), lambda _: REDACTED)


def hide_secrets(text: str, patterns: Sequence[str] = ()) -> str:
    """`text` as it may be quoted. Each line keeps its number, its indentation and its line end.

    Pass a whole file or message, and cut the result. A few lines from the middle of a key do not look like a secret.
    """

    def find(text: str) -> list[Secret]:
        return _merged([*find_pairs(text), *_candidates(text, patterns)])

    return _replaced(text, find, _hidden_by_line)[0]


def hide_in_prose(text: str, patterns: Sequence[str] = ()) -> str:
    """As `hide_secrets`, for a note or a message. A `<private>` that is left open hides all that follows it."""
    safe = hide_secrets(text, patterns)
    start = next((tag.start for tag in find_open_tags(safe) if tag.is_likely), len(safe))
    return safe[:start] + _hidden_by_line(safe[start:])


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
    return _merged(each for each in _candidates(text, patterns) if each.is_sure)


def _candidates(text: str, patterns: Sequence[str]) -> list[Secret]:
    return [*find_private_keys(text), *find_tokens(text), *find_values(text), *find_configured(text, patterns)]


def _added(text: str, was: str, find: Callable[[str], list[Secret]]) -> list[Secret]:
    found = find(text)
    old = Counter(was[secret.start : secret.end] for secret in find(was)) if found and was else Counter[str]()
    return [secret for secret in found if not _take(old, text[secret.start : secret.end])]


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
