"""Small transcripts in each agent's format, and a way to read them."""

import json
import tracemalloc
from datetime import UTC, datetime
from pathlib import Path

from mdmem.git.repo import find_repo
from mdmem.sessions.discovery import READERS, source_of
from mdmem.sessions.extract import Extractor
from mdmem.sessions.places import Places
from mdmem.sessions.transcript import Session
from mdmem.text.secrets import redact
from mdmem.text.turns import read_turns

FOLDER = "/home/dev/shop"
TIME = "2026-03-01T09:00:00.000Z"
NINE = datetime(2026, 3, 1, 9, tzinfo=UTC)
TOKEN = "ghp_" + "k3Jd9sLq0Zx8Vb2Nm5Rt7Yw1Ue4Io6Pa3Sd8"


def places_of(root):
    return Places(root, find_repo(root))


def redacted(text):
    return redact(text)[0]


def peak_while(work):
    """What `work` gives, and the most memory that it held."""
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def write_lines(path: Path, *records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records), "utf-8")
    return path


def drafts_of(path):
    session = Session(source_of(path))
    extractor = Extractor(Places(path.parent / "project", None), redacted)
    return list(extractor.drafts(session, READERS[session.source](path, session), NINE))


def dialogue(memory):
    return [(turn.role, turn.text) for turn in read_turns(memory.body)]


def claude(kind, content, **fields):
    message = {"role": kind, "content": content} | fields.pop("message", {})
    common = {"type": kind, "sessionId": "s1", "cwd": FOLDER, "gitBranch": "main", "timestamp": TIME}
    return common | {"message": message} | fields


def claude_says(text, **fields):
    return claude("assistant", [{"type": "text", "text": text}], **fields)


def claude_edits(path, call="call", **fields):
    block = {"type": "tool_use", "id": call, "name": "Edit", "input": {"file_path": str(path)}}
    return claude("assistant", [block], **fields)


def codex(kind, **payload):
    return {"timestamp": TIME, "type": kind, "payload": payload}


def codex_start(**fields):
    return codex("session_meta", **{"id": "t1", "timestamp": TIME, "cwd": FOLDER, "git": {"branch": "main"}} | fields)


def codex_prompt(text):
    return codex("event_msg", type="user_message", message=text)


def copilot_request(text, *response):
    return {"requestId": "request_r1", "timestamp": 1772355600000, "message": {"text": text}, "response": [*response]}
