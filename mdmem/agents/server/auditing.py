"""The tool that hands an agent the claims that no rule can settle."""

from typing import Any

from mdmem.agents.server.arguments import Parameter
from mdmem.agents.server.replies import Reply, size
from mdmem.agents.server.tool import Call, Tool
from mdmem.audit.report import Audit
from mdmem.render.audit import audit_summary, claim_text
from mdmem.render.terminal import counted
from mdmem.store import DEFAULT_AUDIT_LIMIT


def queue_text(call: Call, arguments: dict[str, Any], opening: str = "") -> str:
    limit = arguments.get("limit", DEFAULT_AUDIT_LIMIT)
    audit = call.store.audit(arguments.get("paths", ()), limit=limit, since=arguments.get("since"))
    reply, blocks = Reply(call.max_tokens, audit.warnings), list(map(claim_text, audit.claims))
    while len(blocks) > 1 and size("\n\n".join([opening, audit_summary(audit), *blocks])) > reply.room:
        blocks.pop()
    summary = audit_summary(Audit(audit.claims[: len(blocks)], audit.total))
    return reply.finish("\n\n".join(filter(None, [opening if blocks else "", summary, *blocks])))


def _audit(call: Call, arguments: dict[str, Any]) -> str:
    if ids := arguments.get("confirm"):
        return f"Confirmed {counted(len(call.store.confirm_claims(ids)), 'claim')}."
    return queue_text(call, arguments)


AUDIT = Tool(
    "audit",
    "Lines of the docs that may be wrong, with the code that bears on each. Correct the wrong ones in their files.",
    (
        Parameter("paths", "array"),
        Parameter("since", description="A revision"),
        Parameter("limit", "integer", minimum=1),
        Parameter("confirm", "array", description="Ids of claims that you found true"),
    ),
    _audit,
    writes=True,
)
