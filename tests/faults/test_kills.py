"""`kill -9` at a random step of a command. A step is a call that reaches the system, so kills land inside writes."""

import json
import os
import random
import signal
import sys
from importlib import import_module

import pytest

from mdmem.cli.app import app
from mdmem.writing.disk import Disk
from tests.support import STRESS

KILLS = 200 if STRESS else 48
SYSTEM_CALLS = {"open", "write", "flush", "fsync", "replace", "rename", "unlink", "rmdir", "mkdir", "close", "flock"}
BODY = "cache " * 3000 + "END"

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


def run_until(step, repo, *arguments):
    """Run a command in a child that is killed at its `step`th system call. Gives whether it ended, and its steps."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        taken = 0

        def count(_frame, event, function):
            nonlocal taken
            if event == "c_call" and function.__name__ in SYSTEM_CALLS:
                taken += 1
                if taken == step:
                    os.kill(os.getpid(), signal.SIGKILL)

        status = 1
        try:
            sys.setprofile(count)
            status = app.main(["-C", str(repo.root), *map(str, arguments)], standalone_mode=False) or 0
            sys.setprofile(None)
            os.write(writing, str(taken).encode())
        finally:
            os._exit(status)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        steps = int(pipe.read() or 0)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return status == 0, steps


def append_prompt(transcript, repo, number):
    record = {"type": "user", "uuid": f"u{number}", "sessionId": "s1", "cwd": str(repo.root)}
    record |= {"timestamp": "2026-03-01T09:00:00Z", "message": {"role": "user", "content": f"ask{number} END"}}
    with transcript.open("a") as file:
        print(json.dumps(record), file=file)


def test_no_kill_loses_an_acknowledged_write_or_leaves_a_trace(repo, tmp_path):
    # Imported here so that the children spend their steps on the work itself.
    for module in ("writing.adding", "writing.editing", "index.update", "search.find", "sessions.syncing"):
        import_module(f"mdmem.{module}")
    dice, transcript = random.Random(7), tmp_path / "session.jsonl"
    edited = repo.store.add("Edited", BODY).memory
    titles, appended, prompts, longest, killed = {"Edited"}, [], [], {}, 0
    for number in range(KILLS + 4):
        kind = ("add", "edit", "index", "sync")[number % 4]
        arguments = {
            "add": ["add", f"Added {number}", "-m", BODY],
            "edit": ["edit", edited.id, "--append", f"step{number} END"],
            "index": ["index", "--rebuild"],
            "sync": ["sessions", "sync", transcript],
        }[kind]
        if kind == "sync":
            append_prompt(transcript, repo, number)
        # Half of the kills aim at the first steps, where the memory itself is written.
        last = longest.get(kind, 0)
        step = dice.randint(1, last if dice.random() < 0.5 else min(last, 40)) if last else 0
        ended, steps = run_until(step, repo, *arguments)
        longest.setdefault(kind, steps)
        killed += not ended
        if ended:
            titles |= {f"Added {number}"} if kind == "add" else set()
            appended += [f"step{number}"] * (kind == "edit")
            prompts += [f"ask{number}"] * (kind == "sync")

        on_disk = [*(repo.root / "memories").iterdir(), *(repo.root / ".git/mdmem-private").rglob("*.md")]
        assert all(path.suffix == ".md" and path.read_text().endswith("END\n") for path in on_disk), (kind, step)
        assert all(line.endswith(".md") for line in repo.git("status", "--porcelain", "-uall").split("\n"))
        found = repo.store.deep("end", limit=1000)
        assert {repo.root / hit.memory.path for hit in found} == set(on_disk), (kind, step)
        assert titles <= {hit.memory.title for hit in found}
        assert all(repo.store.deep(word).total == 1 for word in (*appended, *prompts))
        assert found.warnings == ()
    assert killed > KILLS * 0.7


def test_an_extract_written_just_before_a_kill_is_not_taken_for_an_edited_one(repo, tmp_path, monkeypatch):
    transcript = tmp_path / "session.jsonl"
    ledger = repo.root / ".git/mdmem-private/sessions/ledger.json"
    write, at_the_kill = Disk.write, []
    monkeypatch.setattr(
        Disk, "write", lambda *given: (write(*given), at_the_kill.append(ledger.exists() and ledger.read_bytes()))
    )
    for number in range(3):
        append_prompt(transcript, repo, number)
        assert repo.store.sync_sessions(transcript).to_dict()["warnings"] == []
        if number == 1:
            ledger.write_bytes(at_the_kill[-1])
    assert repo.store.deep("ask2").total == 1
