import json

import pytest

from mdmem.text.turns import changed_files
from tests.sessions.samples import (
    FOLDER,
    NINE,
    TIME,
    codex,
    codex_prompt,
    codex_start,
    dialogue,
    drafts_of,
    write_lines,
)

PATCH = "*** Begin Patch\n*** Update File: x.py\n*** Move to: y.py\n+*** Add File: quoted.py\n*** End Patch"
CHANGES = {f"{FOLDER}/x.py": {"type": "update"}}
DIALOGUE = [("user", "Rename foo"), ("agent", "Done.")]


def message(role, text):
    return codex("response_item", type="message", role=role, content=[{"type": "input_text", "text": text}])


def item(kind, **fields):
    return codex("event_msg", type="item_completed", item={"type": kind, **fields})


@pytest.fixture
def extract(tmp_path):
    return lambda *records: drafts_of(write_lines(tmp_path / "sessions/rollout.jsonl", codex_start(), *records))[0]


LEGACY = [
    codex_prompt("Open tabs: a\n## My request for Codex:\nRename foo"),
    codex("event_msg", type="patch_apply_end", success=True, changes=CHANGES),
    codex("event_msg", type="agent_reasoning", text="Hmm"),
    codex("event_msg", type="agent_message", message="Done."),
]
PAGINATED = [
    item("UserMessage", content=[{"type": "text", "text": "Rename foo"}]),
    item("FileChange", status="completed", changes=CHANGES),
    item("FileChange", status="declined", changes={f"{FOLDER}/z.py": {}}),
    item("AgentMessage", content=[{"type": "Text", "text": "Done."}]),
]


@pytest.mark.parametrize("events", [LEGACY, PAGINATED])
def test_both_history_modes_give_each_message_once(extract, events):
    injected = message("user", "Some instructions of a kind not seen before")
    parent = codex_start(id="parent", cwd="/elsewhere")
    draft = extract(parent, injected, message("user", "Rename foo"), *events, message("assistant", "Done."))
    assert (draft.source, draft.session, draft.created, draft.extra) == ("codex", "t1", NINE, {"branch": "main"})
    assert dialogue(draft) == DIALOGUE
    assert changed_files(draft.body) == {"x.py": "Done."}


def test_a_prompt_given_twice_is_kept_twice(extract):
    assert dialogue(extract(codex_prompt("Go on"), codex_prompt("Go on"))) == [("user", "Go on")] * 2


def test_the_oldest_rollouts_have_no_wrapper_and_no_events(tmp_path):
    context = message("user", f"<environment_context><cwd>{FOLDER}</cwd></environment_context>")
    messages = [context, message("developer", "Rules"), message("user", "Rename foo"), message("assistant", "Done.")]
    path = write_lines(tmp_path / "old.jsonl", {"id": "t0", "timestamp": TIME}, *(each["payload"] for each in messages))
    [draft] = drafts_of(path)
    assert (draft.session, dialogue(draft)) == ("t0", DIALOGUE)


@pytest.mark.parametrize(
    "call",
    [
        {"type": "custom_tool_call", "name": "apply_patch", "input": PATCH},
        {"type": "function_call", "name": "apply_patch", "arguments": json.dumps({"patch": PATCH})},
        {"type": "function_call", "name": "shell", "arguments": json.dumps({"command": ["apply_patch", PATCH]})},
    ],
)
@pytest.mark.parametrize(
    ("output", "files"),
    [
        ('{"output":"Success.\\nM errors.py","metadata":{"exit_code":0}}', ["api/x.py", "api/y.py"]),
        (json.dumps({"output": "x" * 999, "metadata": {"exit_code": 1}}), []),
        ("apply_patch verification failed: no such lines", []),
        ("patch rejected by user", []),
    ],
    ids=["applied", "exit code", "unverified", "rejected"],
)
def test_a_patch_changes_files_unless_it_fails(extract, call, output, files):
    draft = extract(
        codex_prompt("Rename foo"),
        codex("turn_context", cwd=f"{FOLDER}/api"),
        codex("response_item", call_id="c1", **call),
        codex("response_item", call_id="c1", type=f"{call['type']}_output", output=output),
    )
    assert [tie.path for tie in draft.files] == files


def test_the_title_comes_from_the_rollout_or_the_index(extract, tmp_path):
    write_lines(tmp_path / "session_index.jsonl", {"id": "t1", "thread_name": "Indexed"}, {"id": "t2"})
    assert extract(*LEGACY).title == "Indexed"
    assert extract(*LEGACY, codex("event_msg", type="thread_name_updated", thread_name="Named")).title == "Named"


def test_a_subagent_gives_no_extract(tmp_path):
    assert drafts_of(write_lines(tmp_path / "r.jsonl", codex_start(source={"subagent": "review"}), *LEGACY)) == []


def test_the_title_is_the_request_and_not_the_files_before_it(tmp_path):
    prompt = "\n# Files mentioned by the user:\n\n## a.py: /src/a.py\n\n## My request:\nRename foo\n"
    (draft,) = drafts_of(write_lines(tmp_path / "rollout-1.jsonl", codex_start(), codex_prompt(prompt)))
    assert draft.title == "Rename foo"
