"""The tools that write."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from mdmem.agents.server.arguments import Parameter
from mdmem.agents.server.replies import Reply
from mdmem.agents.server.tool import Call, Tool
from mdmem.files.parse import CONFIRMED_BY
from mdmem.model.clients import agent_of
from mdmem.model.drafts import Written
from mdmem.model.errors import InvalidInputError, MdmemError
from mdmem.model.memory import CONFIDENCES, TYPES
from mdmem.model.remedies import Argument, Command, Message
from mdmem.render.remedies import for_agents
from mdmem.render.terminal import one_line
from mdmem.render.upkeep import written_notices

_LONGEST_TITLE = 1000
_TYPES = ", ".join(name for name in TYPES if name != "session")


def _save(call: Call, arguments: dict[str, Any]) -> str:
    written = call.store.add(**arguments, source=call.client)
    return _reply(call, "Saved", [written], list(_advice(call, written)))


def _advice(call: Call, written: Written) -> Iterator[str]:
    memory = written.memory
    if any(other not in written.conflicts for other in written.similar):
        undo = f"`update id={memory.id} archive=true`"
        yield f"If a similar one says the same, add what is new to that one with `update`, and run {undo}."
    # The memory is saved, and an error would make the agent save it again.
    with contextlib.suppress(MdmemError):
        if ties := call.store.propose_ties(memory.id, since=call.first_commit, began=call.began):
            command = Command("edit", memory.id, tuple(Argument("add_file", tie.label) for tie in ties))
            yield for_agents(Message("This session changed these symbols. Tie it to those that it is about: ", command))


def _update(call: Call, arguments: dict[str, Any]) -> str:
    reference, archive, confirm = arguments.pop("id"), arguments.pop("archive", None), arguments.pop("confirm", False)
    dismissal = arguments.pop("dismiss", "")
    if "body" in arguments and not arguments["body"].strip():
        raise InvalidInputError("an empty `body` would erase the text. Leave it out to keep the text.")
    agent = agent_of(call.client) or call.client or "mcp"
    if arguments.get("confidence") == "confirmed" and call.store.get(reference).memory.confidence != "confirmed":
        arguments["extra"] = {CONFIRMED_BY: agent}
    steps = [call.store.edit(reference, **arguments)] if arguments else []
    try:
        if confirm:
            confirmed = call.store.confirm(reference, agent=agent)
            steps.append(replace(confirmed.results[0], warnings=confirmed.warnings))
        if dismissal:
            rule, _, subject = dismissal.strip().partition(" ")
            dismissed = call.store.dismiss(reference, rule, subject)
            steps.append(Written(call.store.get(reference).memory, warnings=dismissed.warnings))
        if archive is not None:
            steps.append((call.store.archive if archive else call.store.restore)(reference))
    except MdmemError as error:
        if not any(step.changed for step in steps):
            raise
        # Told only of the failure, an agent would send its `append` again.
        raise InvalidInputError(Message("the edit was saved, but ", error.message)) from error
    if not steps:
        raise InvalidInputError("nothing to change. Give a field to edit, `archive` or `confirm`.")
    return _reply(call, "Updated", steps)


def _reply(call: Call, verb: str, steps: list[Written], advice: Sequence[str] = ()) -> str:
    memory = steps[-1].memory
    notices = dict.fromkeys(notice for step in steps for notice in written_notices(step, for_agents, cite=True))
    lines = [f"{verb if any(step.changed for step in steps) else 'Unchanged:'} {memory.uri} {memory.path}"]
    lines += [notice[0].upper() + notice[1:] for notice in notices]
    warnings = dict.fromkeys(warning for step in steps for warning in step.warnings)
    return Reply(call.max_tokens, list(warnings)).finish("\n".join(map(one_line, [*lines, *advice])))


SAVE = Tool(
    "save",
    "Record one durable fact that the code does not tell: a decision and its reason, a pitfall, a root cause. "
    "Search first. Tie it to a symbol. If it reverses a memory, supersede that one rather than contradict it.",
    (
        Parameter("title", description="The fact, as a sentence", required=True, longest=_LONGEST_TITLE),
        Parameter("body", description="Markdown"),
        Parameter("why"),
        Parameter("impact"),
        Parameter("type", description=_TYPES.replace("anti_pattern", "anti_pattern (a pitfall)")),
        Parameter("description", description="One line"),
        Parameter("tags", "array", "Concepts and synonyms"),
        Parameter("domain", description="Such as backend/auth"),
        Parameter("files", "array", "path#Class.method, path:12-18, a file, folder or glob"),
        Parameter("forbid", "array", "ast-grep patterns to ban: f($$$)", splits=False),
        Parameter("forbid_text", "array", "Regexes", splits=False),
        Parameter("supersedes", "array", "Ids it replaces"),
        Parameter("confidence", choices=CONFIDENCES),
        Parameter("pinned", "boolean", "In every briefing"),
        Parameter("stale_after", description="Date"),
        Parameter("private", "boolean", "This clone only"),
        Parameter("personal", "boolean", "The user's, in every project"),
    ),
    _save,
    writes=True,
)

UPDATE = Tool(
    "update",
    "Edit a memory; only the given fields change. If the fact itself changed, save a new one that supersedes it.",
    (
        Parameter("id", required=True),
        Parameter("title", longest=_LONGEST_TITLE),
        *map(Parameter, ("body", "append", "why", "impact", "type", "description", "domain", "stale_after")),
        *(Parameter(name, "array") for name in ("add_tags", "remove_tags", "add_files", "remove_files", "supersedes")),
        *(Parameter(name, "array", splits=False) for name in ("forbid", "forbid_text", "forbid_except")),
        Parameter("confidence", choices=CONFIDENCES),
        Parameter("pinned", "boolean"),
        Parameter("archive", "boolean", "true hides it or closes a task; false restores"),
        Parameter("confirm", "boolean", "You checked that it holds for the code as it is now"),
        Parameter("dismiss", description="RULE SUBJECT of an alert that is mistaken"),
    ),
    _update,
    writes=True,
)
