"""The tools that find memories and read them."""

from dataclasses import replace
from typing import Any, Literal

from mdmem.agents.server.arguments import Parameter
from mdmem.agents.server.replies import Reply, cited, page, results_reply, size
from mdmem.agents.server.tool import Call, Tool
from mdmem.model.errors import InvalidInputError, NotFoundError
from mdmem.model.query import OPTIONS
from mdmem.model.results import Hit
from mdmem.model.sections import NoteSection
from mdmem.recall.details import Detail
from mdmem.render.alerts import code_diff_text
from mdmem.render.hits import memory_text
from mdmem.render.outline import outline_text, parts_of
from mdmem.render.remedies import for_agents
from mdmem.render.terminal import one_line

_KINDS: dict[str, Literal["string", "array", "boolean", "integer", "number"]] = {
    "text": "string",
    "texts": "array",
    "flag": "boolean",
    "count": "integer",
    "fraction": "number",
}
# Descriptions cost tokens in every session, so an option with a clear name gets none.
_HELP = {
    "type": "Also session, prompt, commit",
    "file": "Path, name or folder",
    "when": "today, yesterday, this|last week|month, N days|weeks ago",
    "since": "Date or timestamp",
    "stale": "Only those with an alert",
    "all": "Archived too",
    "repo": "Other repositories too",
    "store": "local, personal, pulls or a link",
    "at": "As of a git revision",
    "history": "With deep: deleted ones too",
    "branches": "With deep: unmerged branches too",
}
_BYTES_OF_THE_SHORTEST_HIT = 100
_LEAST_SHARE, _NOTE_BYTES = 600, 120
_OUTLINED_TOKENS = 1000


def _search(call: Call, arguments: dict[str, Any]) -> str:
    text, is_deep, form = arguments.pop("query", ""), arguments.pop("deep", False), arguments.pop("format", "index")
    command = "deep" if is_deep else "search"
    for name, value in arguments.items():
        if value and command not in OPTIONS[name].commands:
            raise InvalidInputError(f"`{name}` works only {'without' if is_deep else 'with'} deep=true.")
    if "limit" in arguments:
        arguments["limit"] = min(arguments["limit"], 4 * call.max_tokens // _BYTES_OF_THE_SHORTEST_HIT)
    results = (call.store.deep if is_deep else call.store.search)(text, **arguments)
    commits = None if is_deep else call.store.fallback_commits(results, text, **arguments)
    return results_reply(results, call.max_tokens, full=form == "full", commits=commits)


def _get(call: Call, arguments: dict[str, Any]) -> str:
    references, offset = list(dict.fromkeys(arguments["ids"])), arguments.get("offset", 0)
    if not references or (len(references) > 1 and (offset or arguments.get("page", 1) > 1)):
        raise InvalidInputError("`ids` needs an id from search; with `offset` or `page`, exactly one.")
    number = arguments["page"] if arguments.get("page", 1) > 1 else None
    most = max(1, 2 * call.max_tokens // (_LEAST_SHARE + _NOTE_BYTES))
    texts, missing, warnings = dict[str, str](), list[str](), list[str]()
    for reference in references[:most]:
        try:
            found = call.store.details(reference, page=number)
        except NotFoundError as error:
            missing.append(for_agents(error.message))
            continue
        texts |= _whole(found.items[0], may_outline="offset" not in arguments)
        warnings += found.warnings
    if not texts:
        raise NotFoundError("\n".join(missing))
    unread = [f"only the first {most} ids were read. Ask again from {ref}." for ref in references[most : most + 1]]
    reply = Reply(call.max_tokens, [*unread, *missing, *dict.fromkeys(warnings)])
    # The short ones are placed first, and the long ones share what they leave.
    room, blocks = reply.room, {}
    for left, again in zip(range(len(texts), 0, -1), sorted(texts, key=lambda each: size(texts[each])), strict=True):
        blocks[again] = page(texts[again], offset, room // left - _NOTE_BYTES, again)
        room -= size(blocks[again]) + len("\n\n---\n")
    return reply.finish("\n\n---\n".join(blocks[again] for again in texts))


def _whole(detail: Detail, *, may_outline: bool) -> dict[str, str]:
    """The text of a memory, or of one page of a session, under the call that asks for it."""
    hit, part, diffs = detail
    again = f'get ids=["{one_line(hit.memory.id + hit.fragment)}"]'
    if part and hit.memory.type != "session":
        raise InvalidInputError("`page` is for sessions. A long memory continues at an `offset`.")
    if part is None:
        parts = parts_of(hit) if may_outline and hit.est_tokens > _OUTLINED_TOKENS else []
        text = _outlined(hit, parts, again) if parts else memory_text(hit)
        return {again: "\n\n".join([cited(text, hit), *map(code_diff_text, diffs)])}
    following = f" Next: {again} page={part.number + 1}" if part.number < part.count else ""
    footer = f"\n[Page {part.number} of {part.count}.{following}]" if part.count > 1 else ""
    return {f"{again} page={part.number}": cited(memory_text(part.hit, body=part.text), part.hit) + footer}


def _outlined(hit: Hit, parts: list[NoteSection], again: str) -> str:
    """What stands before the first of the parts, with its alerts, and then the parts as an outline."""
    memory, end = hit.memory, parts[0].line - 1
    opening = memory.text_of(hit.section.line if hit.section else 1, end) if end >= memory.body_line else ""
    alerts = tuple(alert for alert in hit.alerts if alert.line <= end)
    advice = f'Read sections with get ids=["{one_line(memory.id)}#ANCHOR"], or all of it with {again} offset=0.'
    text = memory_text(replace(hit, alerts=alerts), body=opening)
    return f"{text}\n\nSections:\n{outline_text(hit, parts)}\n[{advice}]"


SEARCH = Tool(
    "search",
    "Search the team's memories. Give many words and synonyms: each is optional, more matches rank higher. "
    'AND, OR, NOT, "phrases" and prefix* work. No query lists the newest. Read this index first, then get a few.',
    (
        Parameter("query"),
        *(
            Parameter(name, _KINDS[option.kind], _HELP.get(name, ""), option.choices, minimum=int(name == "limit"))
            for name, option in OPTIONS.items()
        ),
        Parameter("deep", "boolean", "Everything, archived and sessions too"),
        Parameter("format", choices=("index", "full")),
    ),
    _search,
)

GET = Tool(
    "get",
    "Read memories, sections (ID#anchor) or a past session. Fetch the few that matter, in one call.",
    (
        Parameter("ids", "array", "Ids, mdmem:// citations, paths, session ids or commits", required=True),
        Parameter("offset", "integer", "Where a cut reply continues"),
        Parameter("page", "integer", "Of a session", minimum=1),
    ),
    _get,
)
