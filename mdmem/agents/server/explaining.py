"""The tool that says why code is as it is."""

from typing import Any

from mdmem.agents.server.arguments import Parameter
from mdmem.agents.server.replies import Reply
from mdmem.agents.server.tool import Call, Tool
from mdmem.render.remedies import for_agents
from mdmem.render.why import why_text
from mdmem.store import DEFAULT_WHY_LIMIT

_TOKENS_OF_THE_SHORTEST_ENTRY = 15


def _why(call: Call, arguments: dict[str, Any]) -> str:
    limit = min(arguments.get("limit", DEFAULT_WHY_LIMIT), call.max_tokens // _TOKENS_OF_THE_SHORTEST_ENTRY)
    why = call.store.why(arguments["target"], limit=limit)
    return Reply(call.max_tokens, why.warnings).finish(why_text(why, word=for_agents))


WHY = Tool(
    "why",
    "Why code is as it is: its memories, the commits that shaped it with their reasons, and past sessions. Ask "
    "before you change or remove code that looks odd.",
    (
        Parameter("target", description="PATH, PATH:LINE, PATH:FIRST-LAST or PATH#SYMBOL", required=True),
        Parameter("limit", "integer", minimum=1),
    ),
    _why,
)
