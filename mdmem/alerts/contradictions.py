"""What a memory states that the old code had and the new code lacks."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from mdmem.claims.statements import Stated, Statements
from mdmem.code.tokens.contents import RETURN, Facts, Setting, numbers_in
from mdmem.code.tokens.model import Token
from mdmem.text.english import COMMON_WORDS, FUNCTION_WORDS, UNITS, words_of

_LONGEST_VALUE = 200
_SHORTEST_WORD = 4


class Contradiction(NamedTuple):
    claim: Stated
    old: Setting | None = None
    """None if the claim is a name."""
    new: Setting | None = None
    name: str = ""
    """The code's name for it, if the memory has only a word of that."""


def contradictions(
    claims: Statements, old: Facts, new: Facts, only: Collection[str] | None = None
) -> Iterator[Contradiction]:
    """Values first, as they say most.

    Prose and whole files share many words with a memory by chance. For them, `only` has the plain words that count.
    """
    added: dict[str, list[Setting]] = {}
    for key, setting in new.settings.items():
        if key not in old.settings:
            added.setdefault(setting.label, []).append(setting)
    for key, setting in old.settings.items():
        if key not in new.settings:
            successors = added.get(setting.label, [])
            if len(successors) > 1:
                successors = [each for each in successors if each.is_adjacent and setting.is_adjacent]
            successor = successors[0] if len(successors) == 1 else None
            # All that the code says is this one value, so the memory cannot mean another.
            sole = successor is not None and len(old.settings) == 1
            for stated in _stating(claims, setting.token, new):
                if _has_patch_release(stated, new) and not _has_patch_release(stated, old):
                    continue
                claim = _in_the_unit_of(stated, setting.token) if successor else stated
                named = successor is not None and _names_label(claims, claim, setting.label)
                lost = _is_lost(claim, setting.token, new) and (sole or _is_telling(claim, setting.token))
                if successor and claim.marked and _was_the_only_amount(setting, new):
                    lost = lost or not _holds_for(claim, successor.token)
                if lost or (named and successor and not _holds_for(claim, successor.token)):
                    yield Contradiction(claim, setting, successor)
    for name, roles in old.roles.items():
        claim_of_name = claims.names.get(name)
        if claim_of_name and _is_removed(roles, new.roles.get(name, set())) and _means(claim_of_name, roles, only):
            yield Contradiction(claim_of_name)


def lost_words(claims: Statements, old: Facts, new: Facts) -> Iterator[Contradiction]:
    """Prose says "redis" for `redis_client`, and "15 minutes" for `15 * time.Minute`."""
    for name, roles in old.roles.items():
        if name in new.roles or roles.isdisjoint(("code", "interface", "type", "annotation")):
            continue
        parts = words_of(name)
        for part in parts:
            if part in new.vocabulary or part in COMMON_WORDS or len(part) < _SHORTEST_WORD:
                continue
            if part in UNITS:
                amounts = (
                    claim for value in sorted(old.numbers & new.numbers) for claim in claims.numbers.get(value, ())
                )
                stated = [claim for claim in amounts if part in words_of(claim.text)]
                yield from (
                    Contradiction(each, name=name) for each in stated if new.numbers.isdisjoint(each.values[1:])
                )
            elif len(parts) > 1 and part in claims.words:
                yield Contradiction(claims.words[part], name=name)


def _stating(claims: Statements, token: Token, new: Facts) -> Iterator[Stated]:
    if token.kind != "number" and re.search(r"[^\W_]", token.text) and len(token.text) <= _LONGEST_VALUE:
        spellings = (token.text, token.text.lower()) if token.kind == "constant" else (token.text.strip(),)
        for spelling in dict.fromkeys(spellings):
            yield from claims.phrases(spelling)
    for value in numbers_in(token):
        yield from claims.numbers.get(value, ())
    if token.value not in new.numbers:
        for factor in token.factors:
            if factor not in new.factors:
                yield from claims.numbers.get(factor, ())


def _in_the_unit_of(claim: Stated, token: Token) -> Stated:
    """Where 3600 was an hour, 60 in its place is no hour in minutes. Milliseconds and the memory's own unit may be."""
    if token.value is None or token.value not in claim.values[1:]:
        return claim
    return claim._replace(values=(claim.values[0], token.value, token.value * 1000, token.value / 1000))


def _has_patch_release(claim: Stated, facts: Facts) -> bool:
    """Python 3.11.9 is still Python 3.11."""
    if not re.fullmatch(r"\d+\.\d+", claim.text):
        return False
    release = re.compile(rf"(?<![\d.]){re.escape(claim.text)}\.\d")
    return any(token.runs and release.search(token.text) for token in facts.tokens)


def _is_lost(claim: Stated, token: Token, new: Facts) -> bool:
    if claim.values:
        return new.numbers.isdisjoint(claim.values)
    return not re.search(rf"(?<!\w){re.escape(token.text)}(?!\w)", new.literal_text) and token.text not in new.roles


def _was_the_only_amount(old: Setting, new: Facts) -> bool:
    """Tell whether only sums and comparisons still have the number. The 1 of `n + 1` is not that of `sleep(1)`."""
    same = (each for each in new.settings.values() if each.token.value == old.token.value)
    return old.token.value is not None and not old.is_operand and all(each.is_operand for each in same)


def _holds_for(claim: Stated, token: Token) -> bool:
    return not set(claim.values).isdisjoint(numbers_in(token)) if claim.values else claim.text in token.text


def _is_telling(claim: Stated, token: Token) -> bool:
    """Whether the memory can hardly have this value by chance."""
    if claim.values:
        small = abs(claim.values[0]) <= (1 if claim.text[-1].isdigit() else 2) and claim.values[0] % 1 == 0
        return (not small or (claim.marked and token.value not in (0, 1, 2))) and (
            token.kind == "number" or claim.marked or claim.values[0] >= 10
        )
    if token.kind == "constant":
        return False
    return claim.marked or (claim.text.isupper() and len(claim.text) > 2) or len(claim.text.split()) > 2


def _names_label(claims: Statements, claim: Stated, label: str) -> bool:
    """Whether the sentence of a value also says what it is the value of."""
    parts = set(words_of(label)) - FUNCTION_WORDS
    if not parts or label == RETURN or claim.text.lower() in FUNCTION_WORDS - {"none"}:
        return False
    return parts <= set(words_of(claims.sentence(claim)))


def _is_removed(before: set[str], after: set[str]) -> bool:
    """A comment that still has the name does not keep it alive, and nothing makes up for a parameter."""
    if "interface" in before:
        return "interface" not in after
    return not after or (after == {"comment"} and before != after)


def _means(claim: Stated, roles: set[str], only: Collection[str] | None) -> bool:
    """Whether the memory's word is the code's name, and not the same word by chance."""
    word = claim.text
    if word.lower() in FUNCTION_WORDS or len(word) < 2:
        return False
    if roles == {"comment"}:
        return bool(re.search(r"_|[a-z][A-Z]", word))
    if claim.marked:
        return True
    if only is not None:
        return word in only and word.lower() not in COMMON_WORDS
    if "interface" in roles:
        return True
    return not roles.isdisjoint(("code", "type")) and word.lower() not in COMMON_WORDS and not word.islower()
