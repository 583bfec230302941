import json

from mdmem.text.turns import changed_files, read_turns
from tests.sessions.samples import NINE, copilot_request, dialogue, drafts_of, peak_while, write_lines

FILE = {"fsPath": "c:\\dev\\my shop\\src\\cart.ts", "path": "/c:/dev/my shop/src/cart.ts"}
REQUEST = copilot_request(
    "Round the total",
    {"kind": "thinking", "value": "Hmm"},
    {"value": "\n```\n"},
    {"kind": "codeblockUri", "uri": FILE},
    {"kind": "textEditGroup", "uri": FILE, "edits": [[{"text": "code"}]]},
    {"value": "\n```\n"},
    {"value": "I changed "},
    {"kind": "inlineReference", "inlineReference": FILE},
    {"value": ".\n```ts\nround(x)"},
    {"value": "\n```"},
)


def test_a_whole_session(tmp_path):
    write_lines(tmp_path / "workspace.json", {"folder": "file:///c%3A/dev/my%20shop"})
    session = {"sessionId": "c1", "creationDate": 1772355600000, "customTitle": "Totals", "requests": [REQUEST]}
    [draft] = drafts_of(write_lines(tmp_path / "chatSessions/c1.json", session))
    assert (draft.source, draft.session, draft.title, draft.created) == ("copilot", "c1", "Totals", NINE)
    assert dialogue(draft) == [("user", "Round the total"), ("agent", "I changed `cart.ts`.\n```ts\nround(x)\n```")]
    assert changed_files(draft.body) == {"src/cart.ts": "I changed `cart.ts`."}


def test_an_export_has_no_id_date_or_folder(tmp_path):
    path = tmp_path / "chat.json"
    path.write_text(json.dumps({"requests": [REQUEST]}, indent=2))
    [draft] = drafts_of(path)
    assert (draft.session, draft.title, draft.created) == ("r1", "Round the total", NINE)
    assert [tie.path for tie in draft.files] == ["cart.ts"]


def test_a_log_of_changes_is_replayed(tmp_path):
    path = write_lines(
        tmp_path / "c1.jsonl",
        {"kind": 0, "v": {"sessionId": "c1", "customTitle": "Gone", "requests": []}},
        {"kind": 1, "k": ["inputState", "inputText"], "v": "An unsent draft"},
        {"kind": 2, "k": ["requests"], "v": [copilot_request("One", {"value": "Sta"}), copilot_request("Undone")]},
        {"kind": 2, "k": ["requests", 0, "response"], "i": 0, "v": [{"value": "Started"}]},
        {"kind": 2, "k": ["requests"], "i": 1},
        {"kind": 1, "k": ["requests", 0, "message", "text"], "v": "First"},
        {"kind": 1, "k": ["requests", 9, "timestamp"], "v": 1},
        {"kind": 3, "k": ["customTitle"]},
        {"kind": 7},
    )
    [draft] = drafts_of(path)
    assert (draft.title, dialogue(draft)) == ("First", [("user", "First"), ("agent", "Started")])


def test_an_exported_path_is_matched_with_the_files_here(tmp_path):
    write_lines(tmp_path / "project/src/cart.ts")
    [draft] = drafts_of(write_lines(tmp_path / "chat.json", {"requests": [REQUEST]}))
    assert [tie.path for tie in draft.files] == ["src/cart.ts"]


def test_a_change_in_the_windows_other_folder_is_not_this_projects(tmp_path):
    folder = tmp_path.resolve() / "chatSessions"
    file = write_lines(folder / "all.code-workspace", {"folders": [{"path": "site"}, {"path": "project"}]})
    write_lines(tmp_path / "workspace.json", {"workspace": file.as_uri()})
    edits = [{"kind": "textEditGroup", "uri": (folder / name).as_uri()} for name in ("site/a.py", "project/b.py")]
    [draft] = drafts_of(write_lines(folder / "c1.json", {"requests": [copilot_request("Edit both", *edits)]}))
    assert [tie.path for tie in draft.files] == ["b.py"]


def test_an_older_session_times_its_reply_by_the_wait(tmp_path):
    request = REQUEST | {"result": {"timings": {"totalElapsed": 12361}}}
    [draft] = drafts_of(write_lines(tmp_path / "chat.json", {"requests": [request]}))
    assert [(turn.time - NINE).seconds for turn in read_turns(draft.body)] == [0, 12]


def test_a_large_session_is_read_whole_without_holding_its_thinking(tmp_path):
    thinking = {"kind": "thinking", "value": "x" * 200_000}
    requests = [copilot_request(f"Question {number}", thinking) for number in range(150)]
    path = write_lines(tmp_path / "chat.json", {"requests": requests})
    [draft], peak = peak_while(lambda: drafts_of(path))
    assert len(dialogue(draft)) == len(requests)
    assert peak < path.stat().st_size / 2
