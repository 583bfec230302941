"""The hook before an edit."""

import json
import subprocess
import sys

import pytest

from mdmem.agents.hooks.answering import HookCall, answer_hook

FILE, OLD, NEW = "app/jobs.py", "    return 1", "    time.sleep(2)"
PATCH = f"*** Begin Patch\n*** Update File: {FILE}\n@@ def poll():\n-{OLD}\n+{NEW}\n*** End Patch"


@pytest.fixture
def shop(repo):
    repo.write(FILE, f"def poll():\r\n    time.sleep(1)\r\n{OLD}\r\n")
    repo.note("sleep", "## Why\n\nIt pins a worker.", title="Never sleep", files="[app]", forbid="time.sleep($$$)")
    repo.commit()
    return repo


def answer(repo, tool, arguments, **more):
    payload = {"session_id": "s1", "tool_name": tool, "tool_input": arguments, **more}
    return json.loads(answer_hook(HookCall("before-edit", json.dumps(payload), repo.root, {})) or "{}")


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("Edit", {"file_path": FILE, "old_string": f"(1)\n{OLD}", "new_string": f"(1)\n{NEW}"}),
        ("MultiEdit", {"file_path": FILE, "edits": [{"old_string": OLD, "new_string": NEW}]}),
        ("Write", {"file_path": FILE, "content": f"def poll():\n    time.sleep(1)\n{NEW}\n"}),
        ("apply_patch", {"command": PATCH}),
        ("replace_string_in_file", {"filePath": FILE, "oldString": OLD, "newString": NEW}),
    ],
)
def test_an_edit_is_refused_once_in_a_session_with_the_rule_and_its_reason(shop, tool, arguments):
    said = answer(shop, tool, arguments)["hookSpecificOutput"]
    reason = said["permissionDecisionReason"]
    assert said["permissionDecision"] == "deny" and f"{FILE}:2" not in reason
    assert all(text in reason for text in (f"{FILE}:3", "Never sleep", "It pins a worker."))
    assert answer(shop, tool, arguments) == {}
    assert answer(shop, tool, arguments, session_id="s2")


def test_each_client_is_refused_in_its_own_format(shop):
    edit = {"file_path": "app/new.py", "content": "time.sleep(2)"}
    assert answer(shop, "write_file", edit, hook_event_name="BeforeTool")["decision"] == "deny"
    assert answer(shop, "Write", edit, hook_event_name="preToolUse", session_id="c")["permission"] == "deny"
    assert answer(shop, "Write", edit, session_id="") and not answer(shop, "Write", edit, session_id="")


def test_other_edits_go_through(shop):
    shop.write(".gitignore", "app/built.py\n")
    shop.store.add("No naps", forbid_text="nap")
    for path, content in [
        (FILE, "def poll():\n    if a:\n        time.sleep(1)\n"),
        ("app/a.py", "time.sleep(2)  # mdmem-ignore\n'time.sleep(3)'\n"),
        ("app/built.py", "time.sleep(2)"),
        ("tools/a.py", "time.sleep(2)"),
        ("memories/new.md", "We do not nap."),
        ("../outside.py", "nap"),
        ("app/a.py", 7),
    ]:
        assert answer(shop, "Write", {"file_path": path, "content": content}) == {}, path
    assert answer(shop, "Edit", {"file_path": FILE, "old_string": "absent", "new_string": NEW}) == {}


def test_a_private_rule_stops_its_owners_agent(shop):
    shop.store.add("I never print", private=True, forbid="print($$$)")
    assert "I never print" in str(answer(shop, "Write", {"file_path": "a.py", "content": "print(1)"}))


@pytest.mark.parametrize(("path", "is_loaded"), [("tools/a.py", False), ("app/a.py", True)])
def test_ast_grep_is_loaded_only_for_a_file_that_a_rule_covers(shop, path, is_loaded):
    payload = json.dumps({"tool_name": "Write", "tool_input": {"file_path": path, "content": "time.sleep(2)"}})
    command = [sys.executable, "-X", "importtime", "-m", "mdmem", "hook", "before-edit"]
    done = subprocess.run(command, cwd=shop.root, input=payload, capture_output=True, text=True, check=True)
    assert ("ast_grep_py" in done.stderr, "deny" in done.stdout) == (is_loaded, is_loaded)


def test_an_edit_is_refused_if_it_completes_a_match_that_starts_further_up(shop):
    shop.store.add("Verify certificates", forbid="requests.get($$$, verify=False)")
    shop.write("a.py", "def f():\n    return requests.get(\n        url,\n\n        verify=True\n    )\n")
    assert "a.py:2" in str(answer(shop, "Edit", {"file_path": "a.py", "old_string": "True", "new_string": "False"}))
