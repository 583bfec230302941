"""What a change means for the rules: the matches that it adds, and the rules that it weakens."""

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from mdmem.code.checkout import Checkout
from mdmem.code.paths import covers
from mdmem.config import links_in
from mdmem.forbidding.pairing import added_matches, rules_matched
from mdmem.forbidding.rules import CodeRule, rules_of
from mdmem.forbidding.scanner import ScannedFile, Scanner, quoted
from mdmem.model.forbidden import Forbidden
from mdmem.model.memory import Memory, Tie
from mdmem.model.rule_matches import RuleMatch, Unchecked
from mdmem.model.stores import PERSONAL, not_fetched
from mdmem.model.validity import state_of
from mdmem.reader.reader import Reader
from mdmem.reader.unfetched import unfetched_stores
from mdmem.review.change import Change
from mdmem.review.evidence import Brief
from mdmem.review.report import WeakenedRule

_EVERYWHERE = (Tie("."),)
_FILES_NAMED = 3


class BrokenRules(NamedTuple):
    matches: tuple[RuleMatch, ...] = ()
    not_checked: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    """Gaps that fail no review: those of private rules, and files that lack the words of the patterns."""


def broken_rules(change: Change, reader: Reader) -> BrokenRules:
    """`reader` has the rules. One that teammates do not get, also because git ignores it, is marked as private."""
    shared = {rule.memory.path: rule for rule in rules_of(change.after)}
    # A review is often pasted or piped elsewhere, and nothing personal may be in it.
    in_force = (rule for rule in rules_of(reader) if rule.memory.store != PERSONAL)
    rules = [shared.get(each.memory.path) or CodeRule(replace(each.memory, private=True)) for each in in_force]
    workspace, missing = change.after.workspace, unfetched_stores(change.after.workspace)
    settings = workspace.relative(workspace.config_path)
    unfetched = (f"{settings}: {not_fetched(missing, 'rules were not checked')}",) if missing else ()
    if not rules:
        return BrokenRules(not_checked=unfetched)
    scanner = Scanner(change.after)
    after = list(_scanned(scanner, change, change.after.checkout, rules))
    gaps = [gap for rule, found in scanner.unchecked.items() if not rule.memory.private for gap in found.values()]
    own = (gap for rule, found in scanner.unchecked.items() if rule.memory.private for gap in found.values())
    warnings = [f"not checked against a private rule: {gap}" for gap in dict.fromkeys(own) if gap.may_match]
    added = []
    if matched := [_with_earlier_scope(change, rule) for rule in rules_matched(after)]:
        old_code = change.before.checkout
        added = added_matches(list(_scanned(scanner, change, old_code, matched)), after)
        # In a partial clone, old matches cannot be told from new ones without the old file.
        unseen = {path: reason for path in {each.path for each in added} if (reason := old_code.why_unseen(path))}
        gaps += [Unchecked(*each) for each in sorted(unseen.items())]
        added = [each for each in added if each.path not in unseen]
    doubtful = [gap for gap in gaps if gap.may_match]
    harmless = sorted({gap.path for gap in gaps} - {gap.path for gap in doubtful})
    if harmless:
        more = f" and {len(harmless) - _FILES_NAMED:,} more" if len(harmless) > _FILES_NAMED else ""
        named = ", ".join(harmless[:_FILES_NAMED]) + more
        warnings.append(f"not checked against structural patterns, for want of a grammar: {named}.")
    matches = tuple(quoted(change.after, each) for each in added)
    return BrokenRules(matches, (*unfetched, *map(str, doubtful)), tuple(warnings))


def _scanned(scanner: Scanner, change: Change, code: Checkout, rules: list[CodeRule]) -> Iterator[ScannedFile]:
    for path in change.touched:
        # A link to a file with old matches adds none.
        is_link = not code.commit and os.path.islink(code.root / path)
        if (
            not is_link
            and (covering := scanner.covering(rules, path))
            and (source := scanner.read(code, path, covering))
        ):
            yield source, scanner.matches(source, covering)


def _with_earlier_scope(change: Change, rule: CodeRule) -> CodeRule:
    """When a folder is renamed and the rule follows it, the old matches lie in the rule's old scope."""
    doc = change.after.by_path.get(rule.memory.path)
    old = None if doc is None else change.earlier(doc)
    if old is None or not rule.memory.files:
        return rule
    return CodeRule(replace(rule.memory, files=(*rule.memory.files, *(old.files or _EVERYWHERE))), rule.entries)


def weakened_rules(change: Change) -> Iterator[WeakenedRule]:
    """A pattern that another memory takes over, such as a successor, is not lost."""
    now, after = rules_of(change.after), change.after
    later = {change.before.rows[old].path: new for new, old in change.origins.items() if new in after.rows}
    for old in rules_of(change.before):
        doc = later.get(old.memory.path)
        state = "deleted" if doc is None else state_of(after.rows[doc], superseded=after.lineage.is_superseded(doc))
        memory = old.memory if doc is None else after.memory(doc)
        yield from _lost(change, old, now, memory, "edited" if state == "current" else state)
    # The base has no copy of a linked store, so its rules are found through the memories that supersede them.
    stores = after.with_stores()
    for doc in (doc for doc in stores.rows.table.forbidding if doc in stores.rows and stores.rows[doc].store):
        if any(_newly_supersedes(change, new) for new in stores.lineage.current(doc) if new in after.rows):
            yield from _lost(change, CodeRule(stores.memory(doc)), now, stores.memory(doc), "superseded")
    yield from _removed_links(change)


def _removed_links(change: Change) -> Iterator[WeakenedRule]:
    """A link that leads somewhere else counts as removed."""
    workspace = change.after.workspace
    settings, kept = workspace.relative(workspace.config_path), workspace.config.links
    old = change.before.checkout.content(settings) if settings in change.touched else None
    for link in links_in(old) if old else ():
        if not any((each.url, each.path) == (link.url, link.path) for each in kept):
            yield WeakenedRule(Brief(link.name, settings, "link", f"The store {link.name}", "", ""), "", "unlinked")


def _newly_supersedes(change: Change, doc: int) -> bool:
    old, new = change.earlier(doc), change.after.memory(doc)
    return old is None or (old.supersedes, old.status) != (new.supersedes, new.status)


def _lost(change: Change, old: CodeRule, now: list[CodeRule], memory: Memory, cause: str) -> Iterator[WeakenedRule]:
    """`memory` is the one to name, as it is after the change."""
    for entry in old.entries:
        heirs = [(rule.memory, own) for rule in now for own in rule.entries if own.identity == entry.identity]
        places = tuple(_freed(change.after.checkout, old.memory, entry, heirs)) if heirs else ()
        if places or not heirs:
            yield WeakenedRule(change.explainer.brief(memory), entry.pattern, cause, places)


def _freed(code: Checkout, old: Memory, entry: Forbidden, heirs: list[tuple[Memory, Forbidden]]) -> Iterator[str]:
    """Yield the places that the old entry covered, and that none of those with the same pattern covers now."""

    def applies(memory: Memory, own: Forbidden, place: Tie) -> bool:
        if any(covers(each, place.path) for each in own.exceptions):
            return False
        ties = memory.files or _EVERYWHERE
        return any(tie.label == place.label or (tie.label == tie.path and covers(tie.path, place.path)) for tie in ties)

    # A place that is gone needs no rule, but an exception may be made ahead of its file.
    new = dict.fromkeys(path for _, own in heirs for path in own.exceptions if path not in entry.exceptions)
    for place in old.files or _EVERYWHERE:
        if not any(applies(*heir, place) for heir in heirs) and code.holds(place.path):
            kept = ", ".join(dict.fromkeys(tie.label for memory, _ in heirs for tie in memory.files))
            yield place.label if old.files or not kept else f"all but {kept}"
            new.pop(place.path, None)
    yield from (path for path in new if not any(applies(*heir, Tie(path)) for heir in heirs))
