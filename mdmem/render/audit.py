"""The audit's queue, for a terminal and for an agent."""

from mdmem.audit.report import Audit, AuditedClaim
from mdmem.render.terminal import NO_COLOUR, Paint, counted, one_line

_MOST_REASONS = 3


def claim_text(claim: AuditedClaim, paint: Paint = NO_COLOUR) -> str:
    lines = [f"{paint(one_line(f'{claim.path}:{claim.line}'), 'cyan')}  {one_line(claim.text)}"]
    lines += [f"  {paint('why:', 'yellow')} {one_line('; '.join(claim.reasons[:_MOST_REASONS]))}"]
    lines += [
        f"  {paint(one_line(f'{each.path}:{each.line}'), 'dim')}  {one_line(each.text)}" for each in claim.evidence
    ]
    return "\n".join([*lines, *([] if claim.has_alert else [paint(f"  id: {one_line(claim.id)}", "dim")])])


def audit_summary(audit: Audit) -> str:
    if not audit.total:
        return "No claim is waiting for a reader."
    return f"{len(audit.claims)} of {counted(audit.total, 'claim')}, the likeliest to be wrong first."
