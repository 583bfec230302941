"""`changed-value` for a version that a manifest had when it was written; `unknown-mention` for an older one."""

import posixpath
from collections import defaultdict

from mdmem.alerts.inquiry import Inquiry, alert_at
from mdmem.alerts.notes import NoteFile
from mdmem.alerts.packages import Packages
from mdmem.claims.model import Claim
from mdmem.claims.versions import BADGE, EXACT, LEAST, LEAST_IN_PASSING
from mdmem.code.manifests import OWN
from mdmem.workspace import is_under

_Source = tuple[str, str]
"""A manifest's path, and the key under which it has the version."""


def find(inquiry: Inquiry) -> None:
    cases, packages = inquiry.cases("version"), inquiry.checkout.derived(Packages)
    by_name: dict[str, list[_Source]] = defaultdict(list)
    # What one of our packages needs of another says nothing about what users need.
    own_names = {each.name for each in packages.now.values() if each.name} if cases else set()
    for path, manifest in packages.now.items() if cases else ():
        for key in (key for key, versions in manifest.versions.items() if versions and key not in own_names):
            for name in {key or manifest.name, key}:
                by_name[name].append((path, key))
    suspects = {}
    for note, claim in cases:
        sources = _nearest(note, claim, by_name.get(claim.name, []))
        inquiry.results[note].files.update(path for path, _ in sources)
        if sources and not any(
            _fits(claim, each) for path, key in sources for each in packages.now[path].versions[key]
        ):
            suspects[note, claim] = sources
            inquiry.results[note].needs_history = True
        elif sources:
            inquiry.settle(note, claim)
    for (note, claim), commits in inquiry.written(suspects).items():
        sources = suspects[note, claim]
        olds = ((path, key, packages.at(commit, path)) for path, key in sources for commit in commits)
        once = [
            (path, key) for path, key, old in olds if old and any(_fits(claim, v) for v in old.versions.get(key, ()))
        ]
        lowest = min(_numbers(each) for path, key in sources for each in packages.now[path].versions[key])
        # What a package in some other folder needs says little about a requirement that it never matched.
        is_around = any(is_under(note.path, posixpath.dirname(path) or ".") for path, _ in sources)
        is_binding = claim.sentence == BADGE or claim.name == OWN or (claim.sentence == LEAST and is_around)
        if once or (is_binding and _numbers(claim.owner) < lowest):
            path, key = (once or sources)[0]
            new, label = packages.now[path].versions[key][0], claim.name or "version"
            alert = alert_at(claim, "changed-value", "high", "source differs", path=path, new=new, label=label)
            alert = alert._replace(path_line=_line_of(inquiry, path, key, new))
            inquiry.add(note, alert if once else alert._replace(rule="unknown-mention", severity="low"))


def _nearest(note: NoteFile, claim: Claim, sources: list[_Source]) -> list[_Source]:
    """A bare "Version:" is that of the package around the note. "Needs shop 1.2" stays true when shop moves on."""
    if claim.name == OWN:
        around = [each for each in sources if is_under(note.path, posixpath.dirname(each[0]) or ".")]
        return around[-1:] if posixpath.basename(note.path).lower().startswith("readme") else []
    if claim.sentence in (LEAST, LEAST_IN_PASSING):
        # A file such as `.nvmrc` pins the version to develop with, and an older one may well work.
        sources = [each for each in sources if not posixpath.basename(each[0]).startswith(".")]
    own = [each for each in sources if each[1] == OWN]
    return (own if claim.sentence in (EXACT, BADGE) else []) if own else sources


def _fits(claim: Claim, version: str) -> bool:
    """Compare as far as the claim goes: "5" fits 5.4.2, and "2.0.0" fits 2."""
    stated = _numbers(claim.owner)
    return (*_numbers(version), 0, 0, 0)[: len(stated)] == stated


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(int(each[:9]) for each in version.split("."))


def _line_of(inquiry: Inquiry, path: str, key: str, version: str) -> int:
    source = inquiry.checkout.source(path)
    lines = enumerate(source.lines if source else (), 1)
    return next((number for number, line in lines if version in line and key in line.lower()), 0)
