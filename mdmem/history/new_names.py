"""Guessing the name that took another's place between two versions of a file."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from difflib import SequenceMatcher
from functools import cached_property, lru_cache

from mdmem.code.code_file import CodeFile

_MOST_LINES = 50
_MOST_CANDIDATES = 100
_SIMILAR_NAMES = 0.6
_IDENTIFIER, _ANY_NAME = r"\w+", r"[\w.:-]*\w"

_Lines = list[tuple[str, int]]
"""Texts with their indexes, sorted."""


def new_name(name: str, old: CodeFile | None, new: CodeFile | None) -> str:
    """Return the one word, new to the file, that stands where the name stood. A second sign must agree."""
    if not (old and new) or old.is_minified or new.is_minified:
        return ""
    prefix = "--" if name.startswith("--") else ""
    name = name.removeprefix(prefix)
    word = _IDENTIFIER if name.isidentifier() and old.language not in (None, "json") and not prefix else _ANY_NAME
    rewrite = _rewrite(old, new)
    votes: Counter[str] = Counter()
    for index, parts in rewrite.split_at(name)[:_MOST_LINES]:
        body = rewrite.before[index + 1 : index + 2]
        for line, at in rewrite.added_lines(parts[0], "".join(body)):
            match = re.match(word, line[len(parts[0]) :])
            if not match or match[0] in rewrite.old_words[word]:
                continue
            is_same = line == match[0].join(parts)
            has_same_body = bool(body) and body == rewrite.after[at + 1 : at + 2]
            if (is_same or has_same_body) and line.startswith(parts[1][:1], len(parts[0]) + match.end()):
                is_similar = SequenceMatcher(None, name, match[0]).ratio() >= _SIMILAR_NAMES
                has_value = is_same and bool(re.search(r"[=:] *[\d\"']", parts[-1]))
                votes[match[0]] += is_same + has_same_body + is_similar + has_value - 1
    best = votes.most_common(2)
    return prefix + best[0][0] if best and best[0][1] > (best[1][1] if len(best) > 1 else 0) else ""


class _Rewrite:
    """Two versions, indexed once, since one commit can remove thousands of names from a file."""

    def __init__(self, old: CodeFile, new: CodeFile) -> None:
        self.before, self.after = ([line.strip() for line in each.lines if line.strip()] for each in (old, new))
        kept = set(self.before)
        self._added = sorted((line, index) for index, line in enumerate(self.after) if line not in kept)

    @cached_property
    def old_words(self) -> dict[str, set[str]]:
        text = "\n".join(self.before).replace("--", " ")
        return {pattern: set(re.findall(pattern, text)) for pattern in (_IDENTIFIER, _ANY_NAME)}

    def split_at(self, name: str) -> list[tuple[int, list[str]]]:
        """Return the index of each old line that has the name, and the texts around the name."""
        split = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)").split
        indexes = min((self._by_word.get(each, []) for each in re.findall(_IDENTIFIER, name)), key=len, default=[])
        return [(index, parts) for index in indexes if len(parts := split(self.before[index])) > 1]

    def added_lines(self, start: str, next_line: str) -> _Lines:
        """Return those that start so. Among very many, only the same next line can single one out."""
        for lines in (self._added, self._by_next_line.get(next_line, [])):
            first = bisect_left(lines, (start, 0))
            found = [each for each in lines[first : first + _MOST_CANDIDATES + 1] if each[0].startswith(start)]
            if len(found) <= _MOST_CANDIDATES:
                return found
        return []

    @cached_property
    def _by_word(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for index, line in enumerate(self.before):
            for word in set(re.findall(_IDENTIFIER, line)):
                found[word].append(index)
        return found

    @cached_property
    def _by_next_line(self) -> dict[str, _Lines]:
        found = defaultdict(list)
        for line, index in self._added:
            found["".join(self.after[index + 1 : index + 2])].append((line, index))
        return found


_rewrite = lru_cache(4)(_Rewrite)
