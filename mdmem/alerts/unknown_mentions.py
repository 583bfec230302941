"""`unknown-mention`: a name reads as the repository's own, and the repository has no such thing.

No history can show that such a name was ours. So each case needs something else that does: our folder, command,
type or function that qualifies it.
"""

import posixpath
from collections import Counter
from collections.abc import Callable, Iterator

from mdmem.alerts.inquiry import Case, Inquiry, alert_at
from mdmem.alerts.nearest import nearest
from mdmem.alerts.notes import NoteFile
from mdmem.cache import digest
from mdmem.claims.kinds import KINDS
from mdmem.claims.model import Claim, Probe
from mdmem.claims.spelling import FILE, IN_EVERY_PROJECT, is_distinctive
from mdmem.code.members import parameters_of
from mdmem.code.paths import is_test
from mdmem.code.roles import is_code
from mdmem.model.alerts import Alert, Event

_Found = Iterator[tuple[NoteFile, Alert]]
_MOST_DEFINITIONS = 3


def find(inquiry: Inquiry) -> None:
    rules: tuple[Callable[[Inquiry], _Found], ...] = (_paths, _scripts, _arguments, _members, _keywords)
    for rule in rules:
        for note, alert in rule(inquiry):
            inquiry.add(note, alert)


def _alert(claim: Claim, event: Event = "nowhere", **evidence: object) -> Alert:
    shown = KINDS[claim.kind].shown(claim.probe, claim.text)
    return alert_at(claim, "unknown-mention", "low", event, **{"old": shown} | evidence)


def _absent(inquiry: Inquiry, *kinds: str) -> list[Case]:
    return [case for case in inquiry.absent if case[1].kind in kinds and inquiry.is_open(*case)]


def _paths(inquiry: Inquiry) -> _Found:
    """A file is missing from a folder of ours, and a file of that name is elsewhere or one of a like name beside it."""
    paths, found = inquiry.finder.paths, {}
    for note, claim in _absent(inquiry, "path"):
        folder, name = posixpath.split(claim.name.lstrip("/"))
        if not FILE.fullmatch(name) or IN_EVERY_PROJECT.fullmatch(name) or not (paths.children(folder) and folder):
            continue
        namesakes = [each for each in paths.named(name) if is_test(each) == is_test(claim.name)]
        beside = nearest(name, paths.children(folder), 0.9)
        if new := namesakes[0] if len(namesakes) == 1 else beside and f"{folder}/{beside}":
            found[note, claim] = new
    ignored = inquiry.ignored({claim.name.lstrip("/") for _, claim in found})
    written = inquiry.finder.in_code({claim.probe for _, claim in found}, widely=True)
    for (note, claim), new in found.items():
        if claim.name.lstrip("/") not in ignored and claim.probe not in written:
            yield note, _alert(claim, new=new)


def _scripts(inquiry: Inquiry) -> _Found:
    """The note's other scripts for this runner are the repository's, and this one is not."""
    absent, cases = set(_absent(inquiry, "script")), inquiry.cases("script")
    missing = set(inquiry.absent)
    known = Counter((note, claim.owner) for note, claim in {(n, c.probe) for n, c in cases if (n, c) not in missing})
    doubted = [(note, claim) for note, claim in absent if known[note, claim.owner] > 1 and claim.sentence]
    untraced = inquiry.finder.untraced({claim.name for _, claim in doubted})
    return ((note, _alert(claim)) for note, claim in doubted if claim.name in untraced)


def _arguments(inquiry: Inquiry) -> _Found:
    """One of our programs is given a flag or a subcommand that no code spells."""
    cases = [case for case in inquiry.cases("argument") if case[1].owner in inquiry.programs]
    flags = {Probe("flag", claim.name) for _, claim in cases if claim.name.startswith("--")}
    known = {probe.name for probe in inquiry.finder.in_code(flags)} | {"--help", "--version"}
    absent = set(_absent(inquiry, "argument"))
    doubted = [case for case in cases if case in absent or (case[1].name[0] == "-" and case[1].name not in known)]
    untraced = inquiry.finder.untraced({claim.name for _, claim in doubted})
    # A program whose other arguments are unknown too is somebody else's, or reads them in a way that we cannot see.
    totals, unknown = (Counter(claim.owner for _, claim in each) for each in (cases, doubted))
    for note, claim in doubted:
        inquiry.results[note].needs_history = True
        if claim.name in untraced or claim.name[0] == "-":
            yield from [(note, _alert(claim))] if unknown[claim.owner] <= totals[claim.owner] else []


def _members(inquiry: Inquiry) -> _Found:
    """A type or a package of ours is given a member that it does not have."""
    finder = inquiry.finder
    cases = [case for case in inquiry.cases("member", "attribute", "example") if inquiry.is_open(*case)]
    cases = [case for case in cases if case[1].owner and not case[1].name.endswith("=")]
    typed = {claim: Probe("member", claim.name, claim.owner) for _, claim in cases if is_distinctive(claim.owner)}
    typed = {claim: probe for claim, probe in typed.items() if claim.owner[0].isupper()}
    lacking = set(typed.values()) - finder.in_code(set(typed.values())).keys()
    homes = finder.definitions_now({Probe("type", each.owner) for each in lacking}, _MOST_DEFINITIONS)
    for note, claim in cases:
        if typed.get(claim) in lacking:
            inquiry.results[note].needs_history = True
            paths = homes[Probe("type", claim.owner)]
            if paths and not any(finder.has_now(Probe("word", claim.name), path) for path in paths):
                yield note, _alert(claim, "not a member", old=claim.name, symbol=claim.owner, path=paths[0])
    absent = set(_absent(inquiry, "attribute", "example"))
    packaged = {case: folder for case in cases if case in absent and (folder := _package(inquiry, case[1]))}
    untraced = finder.untraced({claim.name for _, claim in packaged})
    for (note, claim), path in packaged.items():
        if claim.name in untraced:
            yield note, _alert(claim, "not a member", old=claim.name, symbol=claim.owner, path=path)


def _package(inquiry: Inquiry, claim: Claim) -> str:
    """Return the module or the folder of code that is named like the owner, if the member reads as code."""
    paths = inquiry.finder.paths
    if not (is_distinctive(claim.name) or claim.name[0].isupper()) or not claim.owner.islower():
        return ""
    named = (each for each in paths.named(claim.owner) if not is_test(f"{each}/"))
    return next((each for each in named if any(map(is_code, paths.children(each)))), "")


def _keywords(inquiry: Inquiry) -> _Found:
    """A function of ours is called with a keyword that none of its definitions takes."""
    cases = [case for case in inquiry.cases("example") if case[1].name.endswith("=") and is_distinctive(case[1].owner)]
    homes = inquiry.finder.definitions_now({Probe("name", claim.owner) for _, claim in cases}, _MOST_DEFINITIONS + 1)
    for note, claim in cases:
        paths = [each for each in homes[Probe("name", claim.owner)] if each.endswith(".py")]
        inquiry.results[note].files.update(paths)
        taken = {name for path in paths for name in _parameters(inquiry, path, claim.owner)}
        if taken and len(paths) <= _MOST_DEFINITIONS and taken.isdisjoint(("**", claim.name[:-1])):
            new = nearest(claim.name[:-1], taken)
            yield note, _alert(claim, "not a parameter", symbol=claim.owner, path=paths[0], new=new and f"{new}=")


def _parameters(inquiry: Inquiry, path: str, function: str) -> list[str]:
    def work_out() -> list[str]:
        source = inquiry.checkout.source(path)
        return [name for each in (parameters_of(source, function) if source else ()) for (name,) in each.names]

    return inquiry.history.answers.remember(digest("parameters", inquiry.finder.blob_now(path), function), work_out)
