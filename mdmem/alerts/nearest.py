"""The name that a wrong one may have meant."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from mdmem.text.english import name_key

_SIMILAR = 0.8


def nearest(name: str, known: Iterable[str], least_similarity: float = _SIMILAR) -> str:
    """Return "" if none is near. A name that has the other as a whole part, as `audio_format` has `format`, is near."""
    by_key = {name_key(each): each for each in sorted(known) if each != name}
    close = get_close_matches(name_key(name), by_key, 1, least_similarity)
    longer = [each for each in by_key.values() if name in (each.partition("_")[2], each.partition("_")[0])]
    return by_key[close[0]] if close else longer[0] if len(longer) == 1 else ""


def near_spellings(name: str) -> list[str]:
    """Return `paramsSchema` among those of `paramSchema`, and `test_suite` among those of `testsuite`."""
    if name.isalpha() and name.islower():
        return [f"{name[:at]}_{name[at:]}" for at in range(3, min(len(name) - 2, 12))]
    ends = [found.end() for found in re.finditer(r"[a-z](?=[A-Z_])", name)]
    return [name[: end - 1] + name[end:] if name[end - 1] == "s" else f"{name[:end]}s{name[end:]}" for end in ends]
