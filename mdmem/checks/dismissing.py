"""`dismiss`: which finding the user means, and whether the file has it."""

import shlex
from dataclasses import replace

from mdmem.checks.rules import RULES, checked_rule
from mdmem.checks.run import check, findings
from mdmem.checks.scan import Scan
from mdmem.model.errors import InvalidInputError
from mdmem.model.remedies import Command, Message, joined
from mdmem.reader.reader import Reader
from mdmem.writing.dismissing import Dismissed, dismiss, dismissed_path


def dismiss_finding(reader: Reader, reference: str, rule: str, subject: str) -> Dismissed:
    """Without a rule, `reference` is a place as `check` prints it."""
    if not rule:
        return dismiss(reader, *_finding_at(reader, reference))
    rule, path = checked_rule(rule), dismissed_path(reader, reference)
    idle = _warnings_of_no_effect(reader, path, rule, subject)
    dismissed = dismiss(reader, path, rule, subject)
    return replace(dismissed, warnings=(*dismissed.warnings, *idle))


def _finding_at(reader: Reader, place: str) -> tuple[str, str, str]:
    """Return the path, the rule and the subject of the one finding at `PATH:LINE`."""
    reference, _, line = place.removesuffix(":").rpartition(":")
    if not (reference and line.isdecimal()):
        raise InvalidInputError(f"name the finding as `check` prints it, such as {place}:12, or give its rule too.")
    path = dismissed_path(reader, reference)
    in_file = check(reader, [reader.workspace.root / path]).findings
    found = sorted({(path, each.rule, each.subject) for each in in_file if str(each.line) == line})
    if not found:
        raise InvalidInputError(Message(f"{path} has no finding on line {line}. Run ", Command("check"), " again."))
    if len(found) > 1:
        choices = [Command("dismiss", shlex.join(filter(None, (reference, *each[1:])))) for each in found]
        raise InvalidInputError(Message("that line has several findings. Run ", joined(" or ", choices), "."))
    return found[0]


def _warnings_of_no_effect(reader: Reader, path: str, rule: str, subject: str) -> list[str]:
    """Warn if the file has no such finding, since a mistyped subject would pass for a dismissal."""
    shared = reader.shared()
    if path not in shared.by_path:
        return []
    scan = Scan(shared, read={path}, followed={path})
    subjects = sorted({each.subject for each in findings(scan, rules={rule: RULES[rule]}) if each.path == path})
    if subject in subjects or (subjects and not subject):
        return []
    named = ", ".join(repr(each) for each in subjects if each)
    found = f"its {rule} findings have the subjects {named}" if named else f"it has no such {rule} finding"
    return [f"this silences nothing in {path} today: {found}."]
