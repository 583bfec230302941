"""`changed-value` without a tie: a sentence names a definition and states a value that it had and has lost."""

import re

from mdmem.alerts.comparison import compare, redacted
from mdmem.alerts.inquiry import Inquiry
from mdmem.cache import digest
from mdmem.claims.model import Claim
from mdmem.claims.statements import Statements
from mdmem.claims.wording import tells_of_a_change
from mdmem.code.code_file import CodeFile
from mdmem.code.definition_lines import literals_of
from mdmem.code.occurrences import stands_in_code
from mdmem.code.tokens.model import number
from mdmem.history.history import first_edit_with
from mdmem.model.alerts import Alert
from mdmem.model.dates import UNDATED
from mdmem.model.memory import Memory, Tie

# A name that more files define could mean any of them.
_MOST_DEFINITIONS = 4


def find(inquiry: Inquiry) -> None:
    cases = inquiry.cases("value")
    homes = inquiry.finder.definitions_now({claim.probe for _, claim in cases}, _MOST_DEFINITIONS + 1)
    cases = [case for case in cases if 0 < len(homes[case[1].probe]) <= _MOST_DEFINITIONS]
    written = inquiry.written(cases)
    for note, claim in sorted(cases, key=lambda case: homes[case[1].probe]):
        result, paths = inquiry.results[note], homes[claim.probe]
        result.files.update(paths)
        result.needs_history = True
        # The latest wording is tried first, since it may have put a new value in place of the first one.
        found = (_alert(inquiry, claim, commit, paths) for commit in written[note, claim][::-1])
        alert = next(filter(None, found), None)
        is_told = alert and any(each[:3] == alert[:3] and each.subject == alert.subject for each in result.alerts)
        if alert and not is_told:
            inquiry.add(note, alert._replace(line=claim.line, column=claim.column))


def _alert(inquiry: Inquiry, claim: Claim, commit: str, paths: list[str]) -> Alert | None:
    """`paths` define the name now."""
    checkout, history = inquiry.checkout, inquiry.history
    olds = [(path, blob, path) for path in paths if (blob := history.blob_at(commit, path))]
    if olds and all(blob == inquiry.finder.blob_now(path) for path, blob, _ in olds):
        return None
    olds = [each for each in olds if len(paths) > 1 or _may_define(inquiry, claim, *each[:2])]
    if not olds and len(paths) == 1 and claim.name.isupper():
        olds = [(*home, paths[0]) for home in inquiry.finder.then([(claim.probe, commit)])[claim.probe, commit]]
    changed = [(path, blob, now) for path, blob, now in olds if blob != inquiry.finder.blob_now(now)]
    found = [(each, alert) for each in changed if (alert := _compared(inquiry, claim, *each, None))]
    if len(found) != 1 or (len(olds) > 1 and not claim.owner):
        return None
    ((old_path, old_blob, path), alert), now = found[0], checkout.source(found[0][0][2])
    edits = history.edits_since(path, old_blob) if path == old_path else []
    cause = first_edit_with(edits, lambda edit: bool(_compared(inquiry, claim, old_path, old_blob, path, edit.blob)))
    return redacted(alert, checkout, now)._replace(line=claim.line, commit=cause and cause.commit)


def _may_define(inquiry: Inquiry, claim: Claim, path: str, blob: str) -> bool:
    """Only a constant is followed to another file, so only then does the answer matter."""
    return not claim.name.isupper() or inquiry.finder.defines(claim.probe, path, blob)


def _compared(
    inquiry: Inquiry, claim: Claim, old_path: str, old_blob: str, path: str, blob: str | None
) -> Alert | None:
    """Compare the old blob with `blob`, or with the checkout's file if that is None."""
    history = inquiry.history

    def work_out() -> tuple[object, ...] | None:
        inquiry.checkout.budget.step()
        old = history.source(old_path, old_blob)
        new = inquiry.checkout.source(path) if blob is None else history.source(path, blob)
        if not (old and new) or not _may_have_lost_a_value(claim, old, new):
            return None
        symbols = old.outline.matching(f"{claim.owner}.{claim.name}")
        tie = Tie(old.path, old.outline.name_of(symbols[0])) if len(symbols) == 1 else None
        alert = tie and _contradiction(claim, tie, old, new)
        is_history = tie and alert and tells_of_a_change(claim.sentence) and _contradiction(claim, tie, new, old)
        # A value that nothing replaced, and that the file still has, has most often moved into a helper.
        has_moved = alert and alert.event == "value lost" and _is_in(alert.subject, new)
        return tuple(alert._replace(tie="")) if alert and not (is_history or has_moved) else None

    new_blob = inquiry.finder.blob_now(path) if blob is None else blob
    kept = history.answers.remember(digest("value", claim.probe, claim.sentence, old_blob, path, new_blob), work_out)
    return Alert._make(kept) if kept else None


def _may_have_lost_a_value(claim: Claim, old: CodeFile, new: CodeFile) -> bool:
    """Tell whether the definition lost a literal that the sentence could state. Nothing is parsed."""
    lost = literals_of(old, claim.name) - literals_of(new, claim.name)
    numbers = _statements(claim.sentence).numbers if any(each[:1].isdigit() for each in lost) else {}

    def is_stated(literal: str) -> bool:
        value = token.value if (token := number(literal)) else None
        # An hour may be written as `60 * 60`.
        is_factor = value and value > 2 and any(each % value == 0 and by[0].marked for each, by in numbers.items())
        is_word = re.search(rf"(?i)(?<!\w){re.escape(literal)}(?!\w)", claim.sentence)
        return bool(is_word or is_factor or value in numbers or (value and -value in numbers))

    return any(map(is_stated, filter(None, lost)))


def _is_in(stated: str, source: CodeFile) -> bool:
    """Tell whether the code has the stated value. One of under three characters is in any file, so it never counts."""
    value = re.match(r"\d+|.*", stated.strip("\"'`"))
    return bool(value and value[0][2:] and stands_in_code(source, value[0]))


def _statements(sentence: str) -> Statements:
    return Statements(Memory("", "", "", UNDATED, body=sentence))


def _contradiction(claim: Claim, tie: Tie, old: CodeFile, new: CodeFile) -> Alert | None:
    alerts = compare(_statements(claim.sentence), tie, old, new).alerts
    return next((each for each in alerts if each.rule == "changed-value"), None)
