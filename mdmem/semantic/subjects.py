"""Whether two statements are about one thing, in other words.

Whole sentences cannot tell: "retry email calls" is nearer to "retry payment calls" than "repeat billing requests" is.
So each word must have a counterpart.
"""

from mdmem.semantic.index import SemanticIndex

_COUNTERPART = 0.35
_SYNONYM = 0.6
_SAME_WORD = 0.95
_MOST_EXTRA_WORDS = 2


def same_subject(index: SemanticIndex, one: list[str], other: list[str]) -> bool:
    shorter, longer = sorted((list(dict.fromkeys(one)), list(dict.fromkeys(other))), key=len)
    if len(longer) - len(shorter) > min(_MOST_EXTRA_WORDS, len(shorter) - 1):
        return False
    best = index.similarities(shorter, longer).max(axis=1).tolist()
    changed = [similarity for similarity in best if similarity < _SAME_WORD]
    # One changed word is how people set two things apart, as in "read timeout" and "write timeout".
    return all(similarity >= (_SYNONYM if len(changed) == 1 else _COUNTERPART) for similarity in changed)
