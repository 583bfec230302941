"""Rules and their matches, as text."""

from collections import defaultdict
from collections.abc import Iterator

from mdmem.model.rule_matches import RuleMatch, RuleMatches
from mdmem.render.terminal import counted, one_line

WHAT_TO_DO = "Change the code or, for a true exception, put an `mdmem-ignore` comment on the line."
_FILES_NAMED = 3


def match_line(match: RuleMatch) -> str:
    return one_line(f"{match.path}:{match.line}: {match.text}").rstrip(": ")


def count_text(rule: RuleMatches) -> str:
    return f"{counted(rule.total, 'match', 'matches')} in the {counted(rule.files, 'file')} that it covers"


def saved_rule_lines(rule: RuleMatches) -> Iterator[str]:
    """What the writer of a rule needs to see that its pattern is neither too wide nor too narrow."""
    effect = "Only new ones will be reported." if rule.total else "If you expected some, check the pattern."
    effect = effect if rule.state == "current" else f"It enforces nothing while it is {rule.state}."
    yield f"the rule has {count_text(rule)}. {effect}"
    yield from (f"  {match_line(match)}" for match in rule.matches)
    if rule.total > len(rule.matches):
        yield f"  and {rule.total - len(rule.matches):,} more"
    yield from gap_lines(rule)


def gap_lines(rule: RuleMatches) -> Iterator[str]:
    """One line for each reason why files were not checked. Those that may hold a match are named first."""
    paths = defaultdict(list)
    for gap in sorted(rule.not_checked, key=lambda gap: not gap.may_match):
        paths[gap.reason].append(gap.path)
    for reason, files in paths.items():
        more = f" and {len(files) - _FILES_NAMED:,} more" if len(files) > _FILES_NAMED else ""
        yield one_line(f"not checked: {', '.join(files[:_FILES_NAMED])}{more}: {reason}")
