"""A review, for a terminal."""

from collections.abc import Callable, Iterator
from itertools import groupby

from mdmem.model.rule_matches import RuleMatch
from mdmem.render.alerts import (
    brief_title,
    cause_text,
    claim_lines,
    code_state,
    evidence_lines,
    painted_diff,
    what_to_do,
)
from mdmem.render.check import finding_text
from mdmem.render.code_rules import WHAT_TO_DO, match_line
from mdmem.render.terminal import NO_COLOUR, Paint, counted, one_line, without_commands
from mdmem.review.evidence import EVIDENCE_LINES, Brief, ExplainedAlert
from mdmem.review.outdated import cause_of
from mdmem.review.report import MemoryChange, Relevant, Review, WeakenedRule
from mdmem.ties.diff_excerpts import lines_that_matter
from mdmem.ties.diffs import CodeDiff

NOTHING_TO_REPORT = "This change touches no memory, and no code that a decision or a pitfall covers."
TITLES = {
    "broken_rules": "Broken rules",
    "weakened_rules": "Rules weakened",
    "stale": "Code changed, memory not updated",
    "not_checked": "Not checked",
    "reversals": "Reversed",
    "changes": "Memories changed",
    "standing": "Standing decisions and pitfalls for these files",
    "findings": "New check findings",
}
_FILES_NAMED = 3


def review_text(review: Review, paint: Paint = NO_COLOUR, word: Callable[[str], str] = str) -> str:
    """`word` puts a message in the front end's terms."""
    groups = {
        "broken_rules": _broken_rules(review, paint),
        "weakened_rules": _weakened_rules(review, paint),
        "stale": _stale(review, paint, word),
        "not_checked": map(one_line, review.not_checked),
        "reversals": _reversals(review, paint),
        "changes": _changes(review, paint),
        "standing": _standing(review, paint),
        "findings": (finding_text(each._replace(message=word(each.message)), paint) for each in review.findings),
    }
    blocks = [
        "\n".join([paint(f"{TITLES[name]} ({count})", "bold"), *(f"  {line}" for line in lines)])
        for name, lines in groups.items()
        if (count := len(getattr(review, name)))
    ]
    return without_commands("\n\n".join([paint(compared_with(review), "dim"), *(blocks or [NOTHING_TO_REPORT])]))


def by_cause(review: Review) -> list[list[ExplainedAlert]]:
    return [list(group) for _, group in groupby(review.alerts, lambda each: (each.alert.severity, cause_of(each)))]


def by_pattern(review: Review) -> list[list[RuleMatch]]:
    groups: dict[object, list[RuleMatch]] = {}
    for match in review.broken_rules:
        groups.setdefault((match.memory.id, match.memory.path, match.entry.identity), []).append(match)
    return list(groups.values())


def weakening(rule: WeakenedRule, code: Callable[[str], str] = "`{}`".format, text: Callable[[str], str] = str) -> str:
    """`code` and `text` make what users wrote safe in the caller's format."""
    if not rule.pattern:
        return f"{rule.cause}, so any rules that it has no longer apply"
    where = f" in {text(', '.join(rule.places))}" if rule.places else ""
    return f"{text(rule.cause)}, so {code(rule.pattern)} is no longer forbidden{where}"


def compared_with(review: Review) -> str:
    return f"Compared with {review.base} (merge base {review.merge_base[:10]})."


def accepted_lines(code: CodeDiff) -> list[str]:
    return lines_that_matter(code.diff.split("\n")[1:], (), EVIDENCE_LINES)


def strict_failure(review: Review) -> str:
    causes = []
    if count := sum(not each.memory.private for each in review.broken_rules):
        causes.append(f"breaks a rule in {counted(count, 'place')}")
    if review.stale:
        causes.append(f"alters the code of {counted(len(review.stale), 'memory', 'memories')} that it does not update")
    if review.not_checked:
        causes.append("could not be checked in full")
    return f"this change {', and '.join(causes)}."


def done_by(change: MemoryChange) -> str:
    if change.confirmed_by:
        action = "confirmed" if change.action == "confirmed" else f"{change.action}, and confirmed"
        committed = f"committed by {change.author}" if change.author else "not committed"
        return f"{action} by an agent ({change.confirmed_by}), {committed}"
    return f"{change.action} by {change.author}" if change.author else f"{change.action}, not committed"


def related(change: MemoryChange) -> Iterator[tuple[str, Brief]]:
    """The other memories that a reviewer should see beside this one, and why."""
    yield from (("possible conflict with", other) for other in change.conflicts)
    yield from (("similar to", other) for other in change.similar if other not in change.conflicts)
    yield from (("already superseded, so readers are sent to", other) for other in change.superseded_by)


def touched_files(relevant: Relevant) -> str:
    more = len(relevant.touched) - _FILES_NAMED
    return ", ".join(relevant.touched[:_FILES_NAMED]) + (f" and {more} more" if more > 0 else "")


def _broken_rules(review: Review, paint: Paint) -> Iterator[str]:
    for group in by_pattern(review):
        alert = group[0].alert
        yield paint(f"{alert.rule}: {alert.message}", "red")
        yield f"  {paint(group[0].memory.path, 'cyan')}{' [private]' if group[0].memory.private else ''}"
        yield from (f"    {match_line(match)}" for match in group)
    yield paint(WHAT_TO_DO, "dim")


def _weakened_rules(review: Review, paint: Paint) -> Iterator[str]:
    for rule in review.weakened_rules:
        yield brief_title(rule.memory, paint)
        yield f"  {paint(weakening(rule), 'yellow')}"


def _stale(review: Review, paint: Paint, word: Callable[[str], str]) -> Iterator[str]:
    for group in by_cause(review):
        yield paint(cause_text(group[0]), "red" if group[0].alert.severity == "high" else "yellow")
        shown = None
        for explained in group:
            # Two memories can each have their own lines in a long diff.
            if (lines := evidence_lines(explained)) != shown:
                shown = lines
                yield from (f"    {line}" for line in painted_diff(lines, paint))
            yield from (f"  {line}" for line in claim_lines(explained, paint))
            yield f"    {paint(word(what_to_do(explained)), 'dim')}"


def _reversals(review: Review, paint: Paint) -> Iterator[str]:
    for reversal in review.reversals:
        for label, memory in (("was", reversal.old), ("now", reversal.new)):
            yield f"{label}: {brief_title(memory, paint)}"
            yield from (f"     {one_line(text)}" for text in (memory.what, memory.why and f"Why: {memory.why}") if text)


def _changes(review: Review, paint: Paint) -> Iterator[str]:
    for change in review.changes:
        yield brief_title(change.memory, paint)
        yield f"  {one_line(done_by(change))}: {paint(change.memory.path, 'cyan')}"
        yield from (f"  {paint(why, 'yellow')} {brief_title(other, paint)}" for why, other in related(change))
        if change.accepted and (claim := change.memory.what or change.memory.why):
            yield f"  > {one_line(claim)}"
        for code in change.accepted:
            yield f"  {paint(f'accepts {code_state(code)}', 'yellow')}"
            yield from (f"    {line}" for line in painted_diff(accepted_lines(code), paint))


def _standing(review: Review, paint: Paint) -> Iterator[str]:
    for relevant in review.standing:
        memory = relevant.memory
        yield brief_title(memory, paint) + (f" {paint('[stale]', 'yellow')}" if relevant.alerts else "")
        yield f"  {paint(memory.path, 'cyan')}"
        yield from (f"  {one_line(text)}" for text in (memory.what or memory.why,) if text)
        yield f"  covers {one_line(touched_files(relevant))}"
        yield from (f"  {paint(f'{alert.severity}: {alert.message}', 'yellow')}" for alert in relevant.alerts)
