"""`dead-mention` for a package that a manifest listed when the note named it, and that the code has no more."""

import posixpath
import re
from functools import partial
from itertools import islice

from mdmem.alerts.inquiry import Case, Inquiry, alert_at
from mdmem.alerts.notes import NoteFile
from mdmem.alerts.packages import Packages
from mdmem.cache import digest
from mdmem.claims import dependencies
from mdmem.claims.model import Claim, Probe

_MOST_MANIFESTS, _MOST_EDITS = 20, 200
_WORDS = re.compile(r"[\w@][\w@./-]*\w")


def find(inquiry: Inquiry) -> None:
    packages = inquiry.checkout.derived(Packages)
    lost, cases = _lost(inquiry, packages), list[Case]()
    known = digest(sorted(lost))
    for note, result in inquiry.results.items():
        result.files.update(islice(packages.now, _MOST_MANIFESTS))
        if lost:
            kept = inquiry.history.answers.remember(digest(note.version, known), partial(_claims, inquiry, note, lost))
            cases += [(note, Claim._make(each)) for each in kept]
            result.needs_history |= bool(kept)
    # Code may go on using a package that another one brings along.
    spelled = {claim: {Probe("example", each) for each in (claim.name, claim.text)} for _, claim in cases}
    used = inquiry.finder.in_code(set().union(*spelled.values()))
    cases = [case for case in cases if used.keys().isdisjoint(spelled[case[1]])]
    for (note, claim), commits in inquiry.written(cases).items():
        path = lost[claim.name]
        if any((old := packages.at(commit, path)) and claim.name in old.versions for commit in commits):
            inquiry.add(note, alert_at(claim, "dead-mention", "high", "dependency gone", path=path))


def _claims(inquiry: Inquiry, note: NoteFile, lost: dict[str, str]) -> list[tuple[object, ...]]:
    named = lost.keys() & _WORDS.findall(note.read().lower().replace("://", " "))
    return [tuple(claim) for claim in dependencies.read(inquiry.read(note), named)] if named else []


def _lost(inquiry: Inquiry, packages: Packages) -> dict[str, str]:
    """Return each package that one of the topmost manifests had and that none has now, with that manifest's path."""
    history, lost = inquiry.history, dict[str, str]()
    for path in islice(packages.now, _MOST_MANIFESTS):
        # Beside a package's own manifest, a list of requirements only pins what its developers install.
        if path.endswith(".txt") and posixpath.join(posixpath.dirname(path), "pyproject.toml") in packages.now:
            continue
        blobs = [each.blob for each in islice(history.edits(path), _MOST_EDITS)]
        for manifest in filter(None, (packages.version(path, blob) for blob in blobs)):
            lost = dict.fromkeys(manifest.versions, path) | lost
    kept = {name for each in packages.now.values() for name in (each.name, *each.versions)}
    # A package that has only moved to another owner keeps the last part of its name.
    endings = set(map(posixpath.basename, kept))
    return {name: path for name, path in lost.items() if posixpath.basename(name) not in endings}
