"""The alerts that a change causes. It is not blamed for what was wrong before it."""

from collections.abc import Iterator

from mdmem.alerts.comparison import compare, redacted
from mdmem.alerts.engine import alerts_of
from mdmem.claims.statements import Statements
from mdmem.code.code_file import pins_code
from mdmem.model.alerts import Alert
from mdmem.model.errors import InvalidInputError
from mdmem.model.memory import Memory, Tie, TieStatus
from mdmem.review.change import Change
from mdmem.review.edits import is_reworded
from mdmem.review.evidence import ExplainedAlert
from mdmem.ties.diff_excerpts import focus_of
from mdmem.ties.diffs import CodeDiff, diff_since
from mdmem.ties.stamping import restamp
from mdmem.ties.states import tie_states


def caused_alerts(change: Change) -> list[ExplainedAlert]:
    """The high ones first, and those with one cause together."""
    after = change.after
    docs = [doc for doc in after.current if doc in change.origins]
    alerts_of(after).load(docs)
    alerts_of(change.before).load(change.origins[doc] for doc in docs if alerts_of(after).of(doc))
    found = [each for doc in _by_file(change, docs) for each in _of_memory(change, doc)]
    return sorted(found, key=lambda each: (each.alert.severity != "high", cause_of(each)))


def _by_file(change: Change, docs: list[int]) -> list[int]:
    """Order the work by file, so that each file is read and parsed once."""
    return sorted(docs, key=lambda doc: change.after.rows[doc].files[:1])


def cause_of(explained: ExplainedAlert) -> str:
    """The code that changed, or the name that went."""
    alert, code = explained.alert, explained.code
    return (
        code.status.tie.label
        if code
        else alert.subject
        if alert.rule == "dead-mention"
        else alert.path or alert.subject
    )


def accepted_code(change: Change, old: Memory, new: Memory) -> Iterator[CodeDiff]:
    """What the change does to the code of ties that it also stamps anew."""
    for tie in new.files:
        if pins_code(tie) and tie not in old.files and (altered := _altered(change, old, TieStatus(tie, "unchanged"))):
            yield _diff(change, *altered)


def unseen_code(change: Change) -> Iterator[str]:
    for doc in change.after.current:
        for status in alerts_of(change.after).ties(doc):
            tie = status.tie
            if pins_code(tie) and change.may_touch(tie.path):
                at_base = change.before.checkout.why_unseen(tie.path) if status.state != "unchanged" else None
                if reason := change.after.checkout.why_unseen(tie.path) or at_base:
                    yield f"{tie.path}: {reason}"


def _of_memory(change: Change, doc: int) -> Iterator[ExplainedAlert]:
    after = change.after
    # A tie with no hash can read as unchanged, but here the base can stand in for the hash.
    suspects = [
        each for each in alerts_of(after).ties(doc) if each.state in ("changed", "missing") or _has_no_hash(each.tie)
    ]
    if not (suspects or alerts_of(after).of(doc)) or (old := change.earlier(doc)) is None:
        return
    found: dict[tuple[str, str], tuple[Alert, CodeDiff | None]] = {}
    compared = {each.tie.label for each in alerts_of(after).ties(doc) if each.state == "moved"}
    for status in suspects:
        if (pins_code(status.tie) or not after.is_included(doc)) and (altered := _altered(change, old, status)):
            compared.add(status.tie.label)
            if alert := _alert(change, doc, *altered):
                found[alert.rule, alert.subject] = alert, _diff(change, *altered, alert)
    known = (
        {(alert.rule, alert.subject, alert.severity) for alert in alerts_of(change.before).of(change.origins[doc])}
        if alerts_of(after).of(doc)
        else ()
    )
    for alert in alerts_of(after).of(doc):
        is_new = (alert.rule, alert.subject, alert.severity) not in known and alert.subject not in compared
        if is_new and alert.rule not in ("expired", "possible-conflict"):
            found.setdefault((alert.rule, alert.subject), (alert, None))
    # If the change rewords a memory along with its code, report only what the new text still gets wrong.
    reworded = is_reworded(old, after.memory(doc))
    for alert, code in found.values():
        if alert.severity == "high" or not reworded:
            yield change.explainer.explained(doc, alert, code)


def _has_no_hash(tie: Tie) -> bool:
    return pins_code(tie) and not tie.hash


def _altered(change: Change, old: Memory, status: TieStatus) -> tuple[Tie, TieStatus] | None:
    """The tie as stamped at the base, and its status now, if the change alters its code."""
    earlier = _tie_at_base(status.tie, old.files)
    try:
        stamped = restamp(change.before.checkout, earlier) if earlier and change.may_touch(earlier.path) else None
    except InvalidInputError:
        return None
    if stamped is None:
        return None
    (now,) = tie_states(change.after.checkout, [stamped])
    if now.state not in ("changed", "missing"):
        return None
    return stamped, now._replace(tie=status.tie) if status.state == "unchanged" else status


def _alert(change: Change, doc: int, stamped: Tie, status: TieStatus) -> Alert | None:
    """Return the alert that the change raises. The code is compared with the base, not with the last `confirm`."""
    after = change.after
    known = [each for each in alerts_of(after).of(doc) if each.rule in ("stale-tie", "changed-value")]
    old, new = change.before.checkout.source(stamped.path), after.checkout.source(status.moved_to or status.tie.path)
    if status.state == "missing" or old is None:
        return next((each for each in known if each.subject == status.tie.label), None)
    statements = Statements(after.memory(doc), after.texts.of(doc).split("\n"))
    found = compare(statements, stamped._replace(path=status.tie.path), old, new).alerts
    for alert in alerts_of(after).shown(doc, found):
        commit = next((each.commit for each in known if (each.rule, each.subject) == (alert.rule, alert.subject)), None)
        return redacted(alert, after.checkout, new)._replace(commit=commit if commit in change.commits else None)
    return None


def _diff(change: Change, stamped: Tie, status: TieStatus, alert: Alert | None = None) -> CodeDiff:
    old, focus = change.before.checkout.source(stamped.path), focus_of(alert) if alert else ()
    return diff_since(change.after.checkout, status, old, stamped, change.base.commit, focus)


def _tie_at_base(tie: Tie, old_ties: tuple[Tie, ...]) -> Tie | None:
    """What `tie` was at the base, before `check --fix` gave it a new path or `confirm` a new hash."""

    def resemblance(old: Tie) -> tuple[bool, ...]:
        both_pin_code = pins_code(old) and pins_code(tie)
        same_name = old.symbol == tie.symbol if tie.symbol else old.start == tie.start
        return (
            old == tie,
            both_pin_code and old[1:] == tie[1:],
            both_pin_code and same_name and old.path == tie.path,
        )

    best = max(old_ties, key=resemblance, default=None)
    return best if best and any(resemblance(best)) else None
