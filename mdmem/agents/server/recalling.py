"""The tools that need no query: the briefing, the timeline and the review."""

import json
from dataclasses import replace
from typing import Any

from mdmem.agents.server.arguments import Parameter
from mdmem.agents.server.replies import TRAILER_TOKENS, Reply, results_reply, size
from mdmem.agents.server.tool import Call, Tool
from mdmem.model.errors import InvalidInputError
from mdmem.recall.briefing import LEAST_BUDGET
from mdmem.recall.timeline import Timeline
from mdmem.render.recall import summary_text, timeline_text
from mdmem.render.remedies import for_agents
from mdmem.render.review import review_text
from mdmem.store import DEFAULT_BUDGET

_TOKENS_OF_THE_SHORTEST_EVENT = 10


def _context(call: Call, arguments: dict[str, Any]) -> str:
    # A quarter of a reply may go to warnings.
    budget = min(arguments.pop("budget", DEFAULT_BUDGET), call.max_tokens * 3 // 4) - TRAILER_TOKENS
    briefing = call.store.context(budget=budget, agent=call.client, **arguments)
    return Reply(call.max_tokens, briefing.warnings).finish(briefing.text)


def _timeline(call: Call, arguments: dict[str, Any]) -> str:
    if period := arguments.pop("summary", ""):
        if others := [name for name, value in arguments.items() if value]:
            raise InvalidInputError(f"`summary` counts a whole period. Leave out `{others[0]}`.")
        summary = call.store.summary(period)
        return Reply(call.max_tokens, summary.warnings).finish(summary_text(summary))
    for name in arguments.keys() & {"before", "after"}:
        arguments[name] = min(arguments[name], call.max_tokens // _TOKENS_OF_THE_SHORTEST_EVENT)
    timeline = call.store.timeline(**arguments)
    if timeline.candidates is not None:
        return results_reply(replace(timeline.candidates, total=len(timeline.candidates)), call.max_tokens)
    reply = Reply(call.max_tokens, timeline.warnings)
    while size(text := timeline_text(timeline, cite=True)) > reply.room and len(timeline.events) > 1:
        timeline = _narrowed(timeline)
    onward = " To go on, anchor on the first or the last event." if timeline.earlier or timeline.later else ""
    return reply.finish(text + onward)


def _narrowed(timeline: Timeline) -> Timeline:
    """Without some of the events that lie farthest from the anchor."""
    events, moment = timeline.events, timeline.anchor_time
    before = sum(not moment or event.time < moment for event in events)
    before = next((at for at, event in enumerate(events) if event.is_anchor), before)
    count = max(1, len(events) // 20)
    if 2 * before >= len(events):
        return replace(timeline, events=events[count:], earlier=timeline.earlier + count)
    return replace(timeline, events=events[:-count], later=timeline.later + count)


def _review(call: Call, arguments: dict[str, Any]) -> str:
    base = arguments.get("base", "")
    review = call.store.review(base or None, private=True)
    again = f"review base={json.dumps(base)}" if base else "review"
    return Reply(call.max_tokens, review.warnings).paged(
        review_text(review, word=for_agents), arguments.get("offset", 0), again
    )


CONTEXT = Tool(
    "context",
    "A briefing to start work with: pinned memories, the latest checkpoint, open tasks, what is tied to the files "
    "this branch changes, recent work, and the tags in use.",
    (
        Parameter("budget", "integer", f"Tokens; {DEFAULT_BUDGET}", minimum=LEAST_BUDGET + TRAILER_TOKENS),
        Parameter("file", "array", "Files you will work on"),
        Parameter("domain"),
    ),
    _context,
)

TIMELINE = Tool(
    "timeline",
    "Memories, commits, sessions and prompts in order of time: around an anchor, for one file, or else the latest.",
    (
        Parameter("anchor", description="A memory, session, commit or timestamp"),
        Parameter("query", description="Anchor on the best match"),
        Parameter("pick", "boolean", "List the query's matches instead"),
        Parameter("file"),
        Parameter("before", "integer"),
        Parameter("after", "integer"),
        Parameter("all", "boolean", "Archived too"),
        Parameter("summary", description="A period, such as last week: give its counts and topics instead"),
    ),
    _timeline,
)

REVIEW = Tool(
    "review",
    "Before a pull request: the memories that this branch breaks, makes stale, reverses or adds, and the decisions "
    "that cover its files.",
    (
        Parameter("base", description="Revision; the default branch"),
        Parameter("offset", "integer", "Where a cut reply continues"),
    ),
    _review,
)
