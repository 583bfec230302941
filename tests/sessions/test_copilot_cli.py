from tests.sessions.samples import TIME, dialogue, write_lines


def event(kind, **data):
    return {"type": kind, "timestamp": TIME, "data": data}


def test_this_projects_event_log_becomes_an_extract(repo, shop, home):
    for name, folder in (("ours", shop), ("theirs", home)):
        write_lines(
            home / ".copilot/session-state" / name / "events.jsonl",
            event("session.start", sessionId=name, startTime=TIME, context={"cwd": str(folder), "branch": "main"}),
            event("system.message", content="You are an assistant."),
            event("user.message", content="Why is login slow?", transformedContent="More"),
            event("assistant.message", content="auth.py hashes twice."),
            event("assistant.message", content="A subagent's words", parentToolCallId="c1"),
            event("tool.execution_complete", success=True, fileEdits=[{"path": f"{folder}/auth.py"}]),
            event("tool.execution_complete", success=False, fileEdits=[{"path": f"{folder}/bad.py"}]),
        )
    repo.store.sync_sessions()
    (hit,) = repo.store.list(type="session", source="copilot")
    assert dialogue(hit.memory) == [("user", "Why is login slow?"), ("agent", "auth.py hashes twice.")]
    assert (hit.memory.session, [tie.path for tie in hit.memory.files]) == ("ours", ["auth.py"])
