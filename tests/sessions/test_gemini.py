import hashlib
import json

from tests.sessions.samples import NINE, TIME, dialogue, drafts_of, write_lines

START = {"sessionId": "g1", "projectHash": "0", "startTime": TIME, "kind": "main"}


def message(number, kind, content, **fields):
    return {"id": f"m{number}", "timestamp": TIME, "type": kind, "content": content, **fields}


def call(path, status, name="replace"):
    return {"id": path, "name": name, "args": {"file_path": path}, "status": status}


def test_a_log_is_replayed(tmp_path):
    calls = [call("src/auth.py", "success"), call("bad.py", "error"), call("read.py", "success", "read_file")]
    path = write_lines(
        tmp_path / "chats/session-1.jsonl",
        START,
        message(0, "user", [{"text": "<session_context>\nSetting up.</session_context>"}]),
        message(1, "user", [{"text": "<hook_context>A briefing</hook_context>\n\nWhy is login slow?"}]),
        message(2, "gemini", "auth.py hashes twice.", toolCalls=[call("src/auth.py", "scheduled")]),
        message(2, "gemini", "auth.py hashes twice.", toolCalls=calls),
        message(3, "user", [{"functionResponse": {"response": {"output": "done"}}}]),
        message(4, "user", "A wrong turn"),
        message(5, "gemini", "Taken back"),
        {"$rewindTo": "m4"},
        message(6, "user", [{"text": "See @a.md"}, {"text": "\n--- Content from referenced files ---\nA"}]),
        message(7, "info", "Update available"),
        message(8, "user", "mdmem reminder: in this session 3 files were edited"),
        {"$patch": {"removeIds": ["m1"]}},
        {"$set": {"summary": "Slow login"}},
        {"$set": 1, "$rewindTo": []},
    )
    edit = message(1, "gemini", "Inner", toolCalls=[call("sub.py", "success")])
    subagent = write_lines(tmp_path / "chats/g1/sub.jsonl", START | {"kind": "subagent"}, edit)
    (draft,) = drafts_of(path)
    assert (draft.title, draft.source, draft.session, draft.created) == ("Slow login", "gemini", "g1", NINE)
    said = [("user", "Why is login slow?"), ("agent", "auth.py hashes twice."), ("user", "See @a.md")]
    assert dialogue(draft) == said
    assert [tie.path for tie in draft.files] == ["src/auth.py", "sub.py"] and drafts_of(subagent) == []


def test_only_this_projects_chats_are_found_in_either_layout(repo, shop, home):
    chats = home / ".gemini/tmp"
    for name, root in (("shop", shop), ("other", home)):
        write_lines(chats / name / "chats/session-1.jsonl", START | {"sessionId": name}, message(1, "user", name))
        (chats / name / ".project_root").write_text(str(root))
    old = chats / hashlib.sha256(str(shop).encode()).hexdigest() / "chats/session-0.json"
    old.parent.mkdir(parents=True)
    old.write_text(json.dumps(START | {"messages": [message(1, "user", "earlier")]}, indent=2))
    assert repo.store.sync_sessions().warnings == ()
    assert sorted(repo.titles(type="session", source="gemini")) == ["earlier", "shop"]
