"""The command line as a process, where Windows differs: its arguments, its streams and the programs that it starts."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from mdmem.agents.hooks.answering import HookCall, answer_hook
from mdmem.processes import DETACHED, find_program
from tests.support import MDMEM, only_on_windows


@pytest.mark.parametrize("title", ["Staging reads $DB_NAME", "Staging reads %DB_NAME%", "*.toml", "~/notes is synced"])
def test_a_title_is_saved_as_typed(folder, title):
    folder.spawn("add", title, "-m", title, env={"DB_NAME": "the-value"})
    (hit,) = folder.store.list()
    assert (hit.memory.title, hit.memory.body.strip()) == (title, title)


def test_redirected_output_is_utf8(folder):
    folder.note("tokens", "Text", title="Größe 令牌")
    done = subprocess.run([*MDMEM, "list"], cwd=folder.root, stdin=subprocess.DEVNULL, capture_output=True, check=True)
    assert "Größe 令牌".encode() in done.stdout


def test_a_day_of_commands(folder):
    folder.write("src/auth.py", "def ttl():\r\n    return 900\r\n")
    tie = os.path.join("SRC", "Auth.py#ttl")
    written = folder.json("add", "Tokens live for 900 seconds", "--file", tie)
    assert "src/auth.py#ttl (unchanged)" in folder.run("search", "tokens").stdout
    folder.replace("src/auth.py", "900", "75")
    assert "[stale]" in folder.run("show", written["id"]).stdout
    folder.run("edit", written["id"], "--title", "Tokens live for 75 seconds")
    folder.run("rm", written["id"])
    folder.run("undo")
    assert folder.titles("tokens") == ["Tokens live for 75 seconds"]


def test_a_hook_answers_from_a_large_store(folder):
    folder.write("src/auth.py", "TTL = 900\n")
    for number in range(201):
        folder.note(f"n{number}", f"Note {number}")
    folder.note("tokens", "Text", title="Tokens live long", files="[src/auth.py]")
    folder.run("index")
    command = f"Get-Content {os.path.join('.', 'src', 'auth.py')}"
    payload = {"cwd": str(folder.root), "tool_name": "PowerShell", "tool_input": {"command": command}}
    # Not as a process, which gives up after a few seconds on a busy machine.
    assert "Tokens live long" in answer_hook(HookCall("file", json.dumps(payload), folder.root, {}, False))


def test_a_program_in_the_current_folder_is_not_found(tmp_path, monkeypatch):
    shutil.copy(sys.executable, program := tmp_path / ("git.exe" if os.name == "nt" else "git"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.pathsep.join(["", ".", str(tmp_path / "empty")]))
    assert find_program("git") is None
    monkeypatch.setenv("PATH", str(tmp_path))
    assert find_program("git") == str(program)


@only_on_windows
def test_work_in_the_background_gets_a_hidden_console():
    assert DETACHED == subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
