"""Keeping each note's result. While nothing that it rests on has changed, it costs a few calls of `stat`."""

import posixpath
from typing import Any

from mdmem.alerts.notes import NoteFile, NoteResult
from mdmem.cache import digest
from mdmem.code.checkout import Checkout
from mdmem.code.signatures import Signatures
from mdmem.model.alerts import Alert, ClaimCounts


class KeptResults:
    """A `thorough` caller takes a result only if no file at all has changed. Others trust the files it rests on."""

    def __init__(self, checkout: Checkout, settings: object, *, thorough: bool) -> None:
        self._checkout, self._settings, self._thorough = checkout, digest(settings), thorough
        self._signatures = checkout.derived(Signatures)
        self.bases: dict[str, dict[str, Any] | None] = {}
        """By its path, what each note's result rests on."""

    def get(self, note: NoteFile) -> NoteResult | None:
        kept = self._checkout.cache.get(*self._key(note))
        if not (kept and self.holds(kept)):
            self.bases[note.path] = None
            return None
        self.bases[note.path] = kept
        pairs = zip(note.ties, kept["ties"], strict=True)
        ties = [status._replace(state=state, cosmetic=cosmetic) for status, (state, cosmetic) in pairs]
        return NoteResult(
            ties, list(map(Alert._make, kept["alerts"])), gaps=kept["gaps"], claims=ClaimCounts(*kept["claims"])
        )

    def holds(self, kept: dict[str, Any]) -> bool:
        signatures, needs_tree, needs_history = self._signatures, kept["needs_tree"], kept["needs_history"]
        return (
            all(signatures.of(path) == signature for path, signature in kept["files"].items())
            and all(map(signatures.exists, kept["paths"]))
            and (not (needs_history or self._checkout.commit) or kept["history"] == signatures.of_history)
            and (not (needs_tree or (needs_history and self._thorough)) or kept["tree"] == signatures.of_tree)
        )

    def put(self, note: NoteFile, result: NoteResult) -> None:
        signatures = self._signatures
        # A value is shown only while git does not ignore its file.
        files = result.files | {each for alert in result.alerts if alert.new for each in _ignore_files(alert.path)}
        wants_tree = result.needs_tree or (result.needs_history and self._thorough)
        kept = {
            "ties": [(each.state, each.cosmetic) for each in result.ties],
            "alerts": [tuple(alert) for alert in result.alerts],
            "files": {} if self._checkout.commit else {path: signatures.of(path) for path in files},
            "paths": result.paths,
            "needs_history": result.needs_history,
            "needs_tree": result.needs_tree,
            "history": signatures.of_history,
            "tree": signatures.of_tree if wants_tree else None,
            "gaps": result.gaps,
            "claims": tuple(result.claims),
        }
        self._checkout.cache.put(*self._key(note), kept)
        self.bases[note.path] = kept

    def _key(self, note: NoteFile) -> tuple[str, str]:
        signature = digest(note.version, note.ties, note.has_claims, self._settings)
        return f"alerts of {note.path} in {self._checkout.name}", signature


def _ignore_files(path: str) -> list[str]:
    folders = ["/".join(path.split("/")[:count]) for count in range(path.count("/") + 1)]
    return [posixpath.join(folder, ".gitignore") for folder in folders]
