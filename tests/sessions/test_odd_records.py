"""No vendor promises a shape, so any value may turn up in any place."""

import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mdmem.sessions.discovery import source_of
from mdmem.text.turns import read_turns
from tests.sessions.samples import (
    claude,
    claude_edits,
    claude_says,
    codex,
    codex_prompt,
    codex_start,
    copilot_request,
    drafts_of,
)
from tests.sessions.test_copilot_cli import event
from tests.sessions.test_gemini import START, call, message

EDIT = {"kind": "textEditGroup", "uri": {"path": "/shop/a.py"}}
TRANSCRIPTS = {
    "claude-code": [claude("user", "Hi"), claude_says("Hello"), claude_edits("a.py")],
    "codex": [
        codex_start(),
        codex_prompt("Hi"),
        codex("event_msg", type="patch_apply_end", success=True, changes={"a.py": {"move_path": "b.py"}}),
        codex("response_item", type="function_call", name="apply_patch", arguments="*** Add File: c.py"),
    ],
    "copilot": [
        {"kind": 0, "v": {"sessionId": "c1", "requests": [copilot_request("Hi", {"value": "Hello"}, EDIT)]}},
        {"kind": 2, "k": ["requests", 0, "response"], "i": 1, "v": [EDIT]},
    ],
    "copilot-cli": [
        event("session.start", sessionId="c2", context={"cwd": "/shop", "branch": "main"}),
        event("user.message", content="Hi", source="user"),
        event("assistant.message", content="Hello"),
        event("tool.execution_complete", success=True, fileEdits=[{"path": "/shop/a.py"}]),
    ],
    "gemini": [
        START,
        message(1, "user", [{"text": "Hi"}]),
        message(2, "gemini", "Hello", toolCalls=[call("a.py", "success")]),
        message(3, "user", "A wrong turn"),
        {"$rewindTo": "m3"},
        {"$set": {"summary": "Greetings"}},
    ],
}
ODD = [None, True, -1, 1e308, 10**30, float("nan"), "", "\0", "\ud800", "../..", "## User", [], [None], [{}], {}]


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(value[key])


@pytest.mark.parametrize("source", TRANSCRIPTS)
@settings(max_examples=150)
@given(st.data())
def test_any_value_in_any_place_is_read_or_skipped(tmp_path_factory, source, data):
    records = copy.deepcopy(TRANSCRIPTS[source])
    places = list(places_in(records))
    for at in data.draw(st.lists(st.integers(0, len(places) - 1), min_size=1, max_size=3)):
        holder, key = places[at]
        holder[key] = data.draw(st.sampled_from(ODD))
    path = tmp_path_factory.getbasetemp() / "odd.jsonl"
    path.write_text("\n".join(map(json.dumps, records)))
    for draft in drafts_of(path) if source_of(path) else ():
        assert draft.title and read_turns(draft.body) and draft.body.encode()
        assert not any(tie.path.startswith(("/", "..")) for tie in draft.files)
