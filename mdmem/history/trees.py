"""The files of the checkout and of earlier commits, made searchable through the vocabulary."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, cached_property

from mdmem.code.checkout import MAX_SOURCE_BYTES, Checkout
from mdmem.code.code_file import CodeFile
from mdmem.code.fingerprint import UTF16_MARKS
from mdmem.code.roles import is_code
from mdmem.code.signatures import Signatures
from mdmem.code.vocabulary import Vocabulary
from mdmem.git.edits import edits_of
from mdmem.git.trees import blob_id, blob_sizes, own_files, read_blobs
from mdmem.history.history import history_of

_READING_NOW = "Reading the code"
_READING_THEN = "Reading the code as it was when the notes were written"
_COMMITS_PER_STEP = 500


class Trees:
    """Get a checkout's with `checkout.derived(Trees)`."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout, self._history = checkout, history_of(checkout)
        self._signatures = checkout.derived(Signatures)
        self.blob_now: Callable[[str], str] = cache(self._blob_now)

    @cached_property
    def incomplete(self) -> set[str]:
        """The commits of which a partial clone lacks some code. They are read again once it has fetched more."""
        return self.vocabulary.incomplete.setdefault(self._signatures.of_fetched, set())

    @property
    def vocabulary(self) -> Vocabulary:
        return self._checkout.cache.view(Vocabulary)

    @cached_property
    def code_files(self) -> dict[str, None]:
        """The checkout's files of code. Asking for them adds their words to the vocabulary."""
        checkout, vocabulary = self._checkout, self.vocabulary
        files = dict.fromkeys(filter(is_code, checkout.files))
        # An editor's unsaved text changes with every keystroke, so it is searched directly.
        saved = [path for path in files if path not in checkout.unsaved]
        unread = {path: [blob] for path in saved if (blob := self.blob_now(path)) and not vocabulary.has(path, blob)}
        self._add(unread, map(checkout.content, unread), _READING_NOW)
        return files

    def _blob_now(self, path: str) -> str:
        """Return the id of the file's content, or "" if it cannot be read. An unchanged file is not read again."""
        checkout = self._checkout
        if path not in checkout.unsaved and (blob := checkout.committed_blob(path)):
            return blob
        blobs, signature = checkout.cache.table("blobs of the work tree"), self._signatures.of(path)
        if blobs.get(path, (None,))[0] != signature:
            checkout.budget.step()
            content = checkout.content(path)
            blobs[path] = signature, "" if content is None else blob_id(content)
        return str(blobs[path][1])

    def cover(self, commits: Collection[str]) -> None:
        """Add these commits' files to the vocabulary. Each is compared with the nearest one that is there already."""
        repo, vocabulary, positions = self._checkout.repo, self.vocabulary, self._history.positions
        assert repo
        waiting = sorted(set(commits) - vocabulary.commits - self.incomplete, key=positions.__getitem__)
        for first in range(0, len(waiting), _COMMITS_PER_STEP):
            batch = waiting[first : first + _COMMITS_PER_STEP]
            known = sorted(positions[each] for each in vocabulary.commits if each in positions)
            files = set() if known else set(own_files(repo, batch[0]).items())
            pairs = self._pairs(batch, known or [positions[batch[0]]])
            files.update((each.path, each.blob) for each in edits_of(repo, pairs) if each.blob)
            (vocabulary.commits if self.add_blobs(files) else self.incomplete).update(batch)
            vocabulary.keep()

    def add_blobs(self, files: Iterable[tuple[str, str]]) -> bool:
        """Add the words of these paths and blobs to the vocabulary. Tell whether this clone has them all."""
        repo, vocabulary, unread = self._checkout.repo, self.vocabulary, defaultdict(list)
        assert repo
        for path, blob in sorted(files):
            if not vocabulary.has(path, blob) if is_code(path) else path not in vocabulary.paths:
                unread[path].append(blob)
        wanted = [blob for path, blobs in unread.items() if is_code(path) for blob in blobs]
        sizes = blob_sizes(repo, wanted) if wanted else {}
        small = {blob for blob, size in sizes.items() if size <= MAX_SOURCE_BYTES}
        unread.update({path: [each for each in blobs if each in small] for path, blobs in unread.items()})
        if unread:
            self._add(unread, read_blobs(repo, [blob for blob in wanted if blob in small]), _READING_THEN)
        return sizes.keys() >= set(wanted)

    def _pairs(self, commits: list[str], known: list[int]) -> Iterable[str]:
        """Pair each commit with its nearest neighbour among the known ones and those before it in the list."""
        history = self._history
        for commit in commits:
            position = history.positions[commit]
            at = bisect_left(known, position)
            nearest = min(known[max(at - 1, 0) : at + 1], key=lambda other: abs(other - position))
            known.insert(at, position)
            yield f"{commit} {history.commits[nearest]}"

    def _add(self, files: dict[str, list[str]], contents: Iterator[bytes | None], label: str) -> None:
        """`contents` yields those of the files of code, in the order of `files`."""
        budget = self._checkout.budget
        for done, (path, blobs) in enumerate(files.items()):
            budget.step()
            budget.progress(label, done, len(files))
            self.vocabulary.add(path, ((blob, _utf8(path, next(contents))) for blob in blobs if is_code(path)))
            if budget.timeout:
                # If time runs out, the next call must not have to do this step again.
                self.vocabulary.keep()
        budget.progress(label, len(files), len(files))


def _utf8(path: str, content: bytes | None) -> bytes:
    return CodeFile(path, content).utf8 if content and content.startswith(UTF16_MARKS) else content or b""
