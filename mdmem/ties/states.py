"""Whether ties still hold.

This runs for every hit of every search. Verdicts are cached under a hash of the file they are about, so they are
always current, and the parsers and git are needed only after something has changed.
"""

import contextlib
import hashlib
from collections.abc import Sequence
from itertools import islice
from typing import Any

from mdmem.cache import digest
from mdmem.code.checkout import Checkout
from mdmem.code.code_file import pins_code
from mdmem.code.languages.table import related_suffixes
from mdmem.code.listing import walk
from mdmem.code.paths import inside_path, is_glob
from mdmem.model.errors import GitError
from mdmem.model.memory import Tie, TieStatus

_FOLDER_SAMPLES = 3


def tie_states(checkout: Checkout, ties: Sequence[Tie]) -> list[TieStatus]:
    """The state of each tie, in order. Code that was both moved and edited is `changed`, with `moved_to`."""
    finder = _StateFinder(checkout, ties)
    # By path, so that each file is parsed once however many ties there are.
    statuses = {tie: finder.status(tie) for tie in sorted(set(ties), key=lambda tie: tie.path)}
    finder.save()
    return [statuses[tie] for tie in ties]


def former_paths(checkout: Checkout, path: str) -> list[str]:
    """The names that a file or a folder had before, latest first."""
    plain = inside_path(path)
    if plain is None or plain == ".":
        return []
    names = []
    with contextlib.suppress(GitError):
        if not checkout.is_folder(plain):
            names = _former_file_paths(checkout, plain)
        else:
            inside = (file for file in checkout.files if file.startswith(plain + "/"))
            for file in islice(inside if checkout.commit else walk(checkout.root, plain), _FOLDER_SAMPLES):
                tail = file.removeprefix(plain)
                folders = [old.removesuffix(tail) for old in _former_file_paths(checkout, file) if old.endswith(tail)]
                names += [folder for folder in folders if not checkout.holds(folder)]
    return [name for name in dict.fromkeys(names) if name != plain]


def _former_file_paths(checkout: Checkout, path: str) -> list[str]:
    repo, tip = checkout.repo, checkout.tip
    if repo is None or tip is None:
        return []
    subject, signature = f"names of {path}", history_signature(checkout)
    known = checkout.cache.get(subject, signature)
    if not known:
        from mdmem.git.contents import exists_at
        from mdmem.git.renames import earlier_names

        known = {"committed": exists_at(repo, tip, path), "names": earlier_names(repo, tip, path)}
        checkout.cache.put(subject, signature, known)
    if known["committed"] or not checkout.is_file(path):
        return list(known["names"])
    origin = checkout.renames.uncommitted_origin(path)
    return [origin, *_former_file_paths(checkout, origin)] if origin else list(known["names"])


def history_signature(checkout: Checkout) -> str:
    """Deepening a shallow clone, or filling a partial one, brings more history under the same commit."""
    boundary, packs = b"", 0
    if checkout.repo:
        with contextlib.suppress(OSError):
            boundary = (checkout.repo.common_dir / "shallow").read_bytes()
        with contextlib.suppress(OSError):
            packs = (checkout.repo.common_dir / "objects/pack").stat().st_mtime_ns if checkout.repo.is_partial() else 0
    return digest(checkout.tip, boundary, packs)


class _StateFinder:
    def __init__(self, checkout: Checkout, ties: Sequence[Tie]) -> None:
        self._checkout = checkout
        self._unannounced = {tie.path for tie in ties}
        self._pages: dict[str, tuple[str, dict[str, Any]]] = {}
        self._unsaved: set[str] = set()

    def status(self, tie: Tie) -> TieStatus:
        path = inside_path(tie.path)
        if path is None:
            return TieStatus(tie, "missing")
        if self._checkout.why_unseen(path) and (pins_code(tie) or not self._checkout.holds(path)):
            return TieStatus(tie, "not checked")
        plain = tie._replace(path=path)
        intact = self._verdict(plain, path)
        if intact is not None:
            return TieStatus(tie, "unchanged" if intact else "changed")
        if destination := self._destination(plain):
            return TieStatus(tie, "moved" if self._verdict(plain, destination) else "changed", destination)
        return TieStatus(tie, "unchanged" if not pins_code(tie) and self._checkout.is_folder(path) else "missing")

    def save(self) -> None:
        for subject in self._unsaved:
            self._checkout.cache.put(subject, *self._pages[subject])

    def _verdict(self, tie: Tie, path: str) -> bool | None:
        """Whether the code at `path` is intact; None if it is not there."""
        if not pins_code(tie):
            return self._checkout.holds(path) or None
        source = self._checkout.source(path)
        if source is None:
            # A file that is too large or unreadable cannot be vouched for.
            return False if self._checkout.is_file(path) else None
        subject, key = f"code in {path}", digest(tie[1:])
        if subject not in self._pages:
            self._load(subject, hashlib.sha256(source.content).hexdigest())
        verdicts = self._pages[subject][1]
        if key not in verdicts:
            found = source.find(tie)
            verdicts[key] = found.intact if found else None
            self._unsaved.add(subject)
        verdict: bool | None = verdicts[key]
        return verdict

    def _destination(self, tie: Tie) -> str | None:
        subject, key = f"moves from {tie.path}", digest(tie[1:])
        if subject not in self._pages:
            self._load(subject, history_signature(self._checkout))
        moves: dict[str, tuple[str | None, str | None]] = self._pages[subject][1]
        destination, searched = moves.get(key, (None, None))
        # A move is proved by a look at its two ends. That nothing was found holds only while no file changes.
        if destination and self._verdict(tie, destination):
            return destination
        signature = self._checkout.signature(
            () if is_glob(tie.path) and not pins_code(tie) else related_suffixes(tie.path)
        )
        if searched != signature or (destination and self._verdict(tie, destination) is None):
            destination = self._search(tie)
            moves[key] = (destination, signature)
            self._unsaved.add(subject)
        return destination

    def _search(self, tie: Tie) -> str | None:
        from mdmem.ties.moves import new_home, new_place

        # One look at git's history serves every tie that turns out to need it.
        self._checkout.past.expect(filter(None, map(inside_path, self._unannounced)))
        self._unannounced.clear()
        if pins_code(tie):
            return new_home(self._checkout, self._checkout.renames, tie)
        return new_place(self._checkout, self._checkout.renames, tie.path)

    def _load(self, subject: str, signature: str) -> None:
        self._pages[subject] = (signature, self._checkout.cache.get(subject, signature))
