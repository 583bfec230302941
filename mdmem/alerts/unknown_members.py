"""`unknown-mention` for a member that a type, a package or a file of ours lacks, or a keyword that a function does."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from mdmem.alerts.inquiry import Inquiry, unknown_at
from mdmem.alerts.nearest import nearest
from mdmem.alerts.notes import NoteFile
from mdmem.cache import digest
from mdmem.claims.model import Claim, Probe
from mdmem.claims.spelling import is_distinctive
from mdmem.code.members import parameters_of
from mdmem.code.paths import is_test
from mdmem.code.roles import is_code, is_sample
from mdmem.model.alerts import Alert

Found = Iterator[tuple[NoteFile, Alert]]

_MOST_DEFINITIONS = 3
_STANDARD_PACKAGES = frozenset(
    "bytes context errors exec flag fmt fs http io json log net os path rand rpc slices sql strings sync template"
    " testing time tls url".split()
)


def of_types(inquiry: Inquiry) -> Found:
    finder = inquiry.finder
    cases = [case for case in inquiry.cases("member", "example") if inquiry.is_open(*case)]
    cases = [case for case in cases if case[1].owner[:1].isupper() and not case[1].name.endswith("=")]
    typed = {
        claim: Probe("member", claim.name, claim.owner)
        for _, claim in cases
        if is_distinctive(claim.owner) and claim.name[1:]
    }
    lacking = set(typed.values()) - finder.in_code(set(typed.values())).keys()
    homes = finder.definitions_now({Probe("type", each.owner) for each in lacking}, _MOST_DEFINITIONS)
    for note, claim in cases:
        if typed.get(claim) in lacking:
            inquiry.results[note].needs_history = True
            paths = [each for each in homes[Probe("type", claim.owner)] if not is_sample(each)]
            if paths and not any(finder.has_now(Probe("example", claim.name), path) for path in paths):
                yield note, _not_a_member(claim, paths[0])


def of_packages(inquiry: Inquiry) -> Found:
    """The owner is a folder of code, as in `shop.utils.to_cents`, or a file, as in `test_cart.py::test_total`."""
    cases = inquiry.unexplained("attribute", "example", "name")
    homes = {case: home for case in cases if (home := _home(inquiry, case[1]))}
    untraced = inquiry.finder.untraced({claim.name for _, claim in homes})
    return ((note, _not_a_member(claim, home)) for (note, claim), home in homes.items() if claim.name in untraced)


def _home(inquiry: Inquiry, claim: Claim) -> str:
    paths = inquiry.finder.paths
    if claim.kind == "name":
        return min(paths.ending_with(claim.sentence), default="") if claim.sentence else ""
    # In `shop.utils.money`, it is the first part that shows whose it is.
    owner = claim.sentence if claim.kind == "attribute" and claim.sentence else claim.owner
    if owner == claim.owner or not (is_distinctive(claim.name) and owner.islower()):
        return ""
    folders = (each for each in paths.named(owner) if not is_test(f"{each}/"))
    return min((each for each in folders if any(map(is_code, paths.children(each)))), default="")


def of_go_packages(inquiry: Inquiry) -> Found:
    """A Go package is one folder, so `config.Service` must be in it, wherever else the word may be."""
    finder, paths, suspects = inquiry.finder, inquiry.finder.paths, {}
    for note, claim in inquiry.cases("attribute", "example"):
        folders = paths.named(claim.owner) if claim.name[0].isupper() and claim.owner.islower() else ()
        # Nothing imports a program's folder.
        folders = [each for each in folders if not re.search(r"(?:^|/)(?:cmd|_?examples?)/(?:\w+/)?\w+$", each)]
        files = [f"{folder}/{name}" for folder in folders for name in paths.children(folder) if name.endswith(".go")]
        if files and inquiry.is_open(note, claim):
            inquiry.results[note].files.update(files)
            if not any(finder.has_now(Probe("word", claim.name), path) for path in files):
                suspects[note, claim] = Probe("setting", f"{claim.owner}.{claim.name}"), posixpath.dirname(files[0])
                inquiry.results[note].needs_history = True
    # If the code spells it too, or if Go has a package of that name, it is another package's.
    spelled = finder.in_code({probe for probe, _ in suspects.values()}, widely=True)
    for (note, claim), (probe, folder) in suspects.items():
        is_a_variable = re.search(rf"\b{re.escape(claim.owner)}(?:, \w+)* :=", note.read())
        if (
            not is_a_variable
            and probe not in spelled
            and claim.owner not in _STANDARD_PACKAGES
            and inquiry.could_be_in(note, claim, "a.go")
        ):
            yield note, _not_a_member(claim, folder)


def of_variables(inquiry: Inquiry) -> Found:
    """The other members that a note's examples use on one variable are ours, and are defined together."""
    members, absent = defaultdict(set), inquiry.unexplained("example")
    suspects = [(note, claim) for note, claim in absent if claim.owner[:1].islower() and claim.sentence == "call"]
    untraced = inquiry.finder.untraced({claim.name for _, claim in suspects})
    suspects = [case for case in suspects if case[1].name in untraced]
    owners = {(note, claim.owner) for note, claim in suspects}
    for note, claim in inquiry.cases("example"):
        if (note, claim.owner) in owners and not claim.name.endswith("="):
            members[note, claim.owner].add(Probe("example", claim.name))
    homes = inquiry.finder.definitions_now(set().union(*members.values()), _MOST_DEFINITIONS)
    for note, claim in suspects:
        used = members[note, claim.owner]
        for path, count in Counter(sorted(path for each in used for path in homes[each])).most_common(1):
            if count >= max(2, len(used) / 2) and inquiry.could_be_in(note, claim, path):
                yield note, _not_a_member(claim, path)


def of_functions(inquiry: Inquiry) -> Found:
    """A function of ours is called with a keyword that none of its definitions takes."""
    cases = [case for case in inquiry.cases("example") if case[1].name.endswith("=") and is_distinctive(case[1].owner)]
    homes = inquiry.finder.definitions_now({Probe("name", claim.owner) for _, claim in cases}, _MOST_DEFINITIONS + 1)
    for note, claim in cases:
        paths = [each for each in homes[Probe("name", claim.owner)] if each.endswith(".py") and not is_sample(each)]
        inquiry.results[note].files.update(paths)
        taken = {name for path in paths for name in _parameters(inquiry, path, claim.owner)}
        is_clear = len(homes[Probe("name", claim.owner)]) <= _MOST_DEFINITIONS
        if taken and is_clear and taken.isdisjoint(("**", claim.name[:-1])):
            new = nearest(claim.name[:-1], taken)
            yield note, unknown_at(claim, "not a parameter", symbol=claim.owner, path=paths[0], new=new and f"{new}=")


def _parameters(inquiry: Inquiry, path: str, function: str) -> list[str]:
    def work_out() -> list[str]:
        source = inquiry.checkout.source(path)
        return [name for each in (parameters_of(source, function) if source else ()) for (name,) in each.names]

    return inquiry.history.answers.remember(digest("parameters", inquiry.finder.blob_now(path), function), work_out)


def _not_a_member(claim: Claim, path: str) -> Alert:
    return unknown_at(claim, "not a member", old=claim.name, symbol=claim.owner or posixpath.basename(path), path=path)
