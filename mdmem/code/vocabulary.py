"""For each path, the words that any version of it has had. It narrows a search for a name down to a few files.

Each blob is read once, so a commit costs only the blobs that are new. The answer may list too many files, but never
too few, and so no verdict depends on which other versions happen to have been read.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable

from mdmem.cache import Cache

_KEPT_BYTES = b"-_" + bytes(byte for byte in range(256) if byte > 127 or chr(byte).isalnum())
_ONLY_WORDS = bytes(byte if byte in _KEPT_BYTES else ord(" ") for byte in range(256))
_DOTTED = re.compile(rb"""["'`\n][ \t]*+([\w@-]++(?:[.:][\w-]++)++)(?=["'`]|[ \t]*[=:])""")
# Up to here, a search for each word is quicker than splitting the lists.
_FEW_WORDS = 5
_GROWTH_WORTH_SAVING = 1.003


def words_in(text: bytes) -> set[bytes]:
    """`--dry-run` gives `dry-run`, `dry` and `run`. A key or a string such as `"editor.wrap"` is also one word."""
    words = set(text.translate(_ONLY_WORDS).split())
    for word in [each for each in words if b"-" in each]:
        words.remove(word)
        words.update((word.strip(b"-"), *word.split(b"-")))
    words.update(_DOTTED.findall(text))
    words.discard(b"")
    return words


class Vocabulary:
    """Get it with `cache.view(Vocabulary)`."""

    def __init__(self, cache: Cache) -> None:
        self._table = table = cache.table("vocabulary")
        self._words: dict[str, bytes] = table.setdefault("words", {})
        # These are dicts, since a large set is many times slower to save.
        self._blobs: dict[int, None] = table.setdefault("blobs", {})
        self._saved_blobs = len(self._blobs)
        self.commits: set[str] = table.setdefault("commits", set())
        """The commits whose files have all been added."""
        self.incomplete: dict[str, set[str]] = table.setdefault("incomplete", {})
        """Those of which a partial clone lacked some files, by the signature of what it had fetched."""
        self._paths_by_word: dict[bytes, dict[str, None]] = table.setdefault("paths by word", {})
        """Only for the words that were asked for, since notes ask for the same ones after every commit."""

    @property
    def paths(self) -> Collection[str]:
        return self._words.keys()

    def has(self, path: str, blob: str) -> bool:
        return _key(path, blob) in self._blobs

    def add(self, path: str, versions: Iterable[tuple[str, bytes]]) -> None:
        """Add the blobs and contents of one file. Give its versions together, since they share most of their lines."""
        lines, keys = set[bytes](), []
        for blob, content in versions:
            lines.update(content.split(b"\n") if b"\0" not in content[:8000] else ())
            keys.append(_key(path, blob))
        known = self._words.get(path, b" ")
        new = words_in(b"\n".join([b"", *lines])).difference(known.split()) if lines else set()
        self._words[path] = known + b" ".join([*new, b""])
        self._blobs.update(dict.fromkeys(keys))
        for word in new & self._paths_by_word.keys():
            self._paths_by_word[word][path] = None
        # Reading a few files again next time is cheaper than saving the whole.
        self._table.is_changed |= len(self._blobs) > self._saved_blobs * _GROWTH_WORTH_SAVING

    def keep(self) -> None:
        """Mark the vocabulary for saving, however little it has grown."""
        self._table.is_changed = True

    def look_up(self, words: Iterable[bytes]) -> None:
        """Prepare the answers for many words in one pass."""
        unknown = {word for word in words if word not in self._paths_by_word}
        found: dict[bytes, dict[str, None]] = defaultdict(dict)
        for path, known in self._words.items() if unknown else ():
            is_few = len(unknown) <= _FEW_WORDS
            for word in (w for w in unknown if b" %s " % w in known) if is_few else unknown.intersection(known.split()):
                found[word][path] = None
        self._paths_by_word.update({word: found[word] for word in unknown})
        self._table.is_changed |= bool(unknown)

    def paths_with(self, words: Collection[bytes]) -> set[str]:
        """Return the paths that have had all of these words."""
        self.look_up(words)
        fewest, *others = sorted((self._paths_by_word[word] for word in words), key=len) or [{}]
        return {path for path in fewest if all(path in each for each in others)} if others else set(fewest)


def _key(path: str, blob: str) -> int:
    return int(blob[:15], 16) ^ zlib.crc32(path.encode(errors="surrogateescape"))
