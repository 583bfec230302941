"""What a change means for the rules: the matches that it adds, and the rules that it weakens."""

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from mdmem.code.checkout import Checkout
from mdmem.code.paths import covers
from mdmem.forbidding.pairing import added_matches, rules_matched
from mdmem.forbidding.rules import CodeRule, rules_of
from mdmem.forbidding.scanner import ScannedFile, Scanner, quoted
from mdmem.model.forbidden import Forbidden
from mdmem.model.memory import Memory, Tie
from mdmem.model.rule_matches import RuleMatch, Unchecked
from mdmem.model.validity import state_of
from mdmem.review.change import Change
from mdmem.review.report import WeakenedRule

_EVERYWHERE = (Tie("."),)
_FILES_NAMED = 3


class BrokenRules(NamedTuple):
    matches: tuple[RuleMatch, ...] = ()
    not_checked: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    """Files that cannot be parsed and that lack the words of the patterns, which need not fail a review."""


def broken_rules(change: Change, rules: list[CodeRule]) -> BrokenRules:
    if not rules:
        return BrokenRules()
    scanner = Scanner(change.after)
    after = list(_scanned(scanner, change, change.after.checkout, rules))
    gaps = [gap for found in scanner.unchecked.values() for gap in found.values()]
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
    named = ", ".join(harmless[:_FILES_NAMED]) + (
        f" and {more:,} more" if (more := len(harmless[_FILES_NAMED:])) else ""
    )
    return BrokenRules(
        tuple(quoted(change.after, each) for each in added),
        tuple(map(str, doubtful)),
        (f"not checked against structural patterns, for want of a grammar: {named}.",) if harmless else (),
    )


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
        for entry in old.entries:
            heirs = [(rule.memory, own) for rule in now for own in rule.entries if own.identity == entry.identity]
            places = tuple(_freed(after.checkout, old.memory, entry, heirs)) if heirs else ()
            if places or not heirs:
                memory = change.explainer.brief(old.memory if doc is None else after.memory(doc))
                yield WeakenedRule(memory, entry.pattern, "edited" if state == "current" else state, places)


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
