import pytest

from mdmem.text.turns import changed_files
from tests.sessions.samples import FOLDER, NINE, claude, claude_edits, claude_says, dialogue, drafts_of, write_lines

PROMPT = claude("user", "Why is login slow?", uuid="u1")


@pytest.fixture
def extract(tmp_path):
    return lambda *records: drafts_of(write_lines(tmp_path / "s2.jsonl", *records))[0]


def test_an_extract_has_the_session_and_its_dialogue(extract):
    reply = {"message": {"id": "m1"}}
    draft = extract(
        {"type": "file-history-snapshot", "messageId": "u1"},
        PROMPT,
        claude("assistant", [{"type": "thinking", "thinking": "Hmm"}], **reply),
        claude_says("It hashes twice.", **reply),
        claude_says("I'll hash once:", **reply),
        claude_edits(f"{FOLDER}/src/auth.py"),
        claude_says("Done."),
    )
    assert (draft.title, draft.created, draft.source, draft.session) == (
        "Why is login slow?",
        NINE,
        "claude-code",
        "s1",
    )
    assert (draft.type, draft.private, draft.extra) == ("session", True, {"branch": "main"})
    assert dialogue(draft)[1:] == [("agent", "It hashes twice.\n\nI'll hash once:"), ("agent", "Done.")]
    assert changed_files(draft.body) == {"src/auth.py": "I'll hash once."}


@pytest.mark.parametrize(
    "record",
    [
        claude("user", [{"type": "tool_result", "content": "out"}, {"type": "text", "text": "more"}]),
        *(claude("user", "x", **{flag: True}) for flag in ("isMeta", "isCompactSummary", "isSidechain")),
        claude("user", "x", promptSource="system"),
        claude("user", "<command-name>/exit</command-name><command-args></command-args>"),
        claude("user", "<command-name>/model</command-name><command-args>large</command-args>"),
        claude("user", "<local-command-stdout>Bye</local-command-stdout>"),
        claude("user", [{"type": "text", "text": "[Request interrupted by user]"}]),
        claude_says("Overloaded", isApiErrorMessage=True),
        {"type": "attachment", "attachment": {"type": "hook_success", "content": "x"}},
        {
            "type": "attachment",
            "attachment": {"type": "queued_command", "prompt": "x", "commandMode": "task-notification"},
        },
        {"type": ["user"], "message": 3, "uuid": {}},
        claude("assistant", [None, 3, {"type": "text", "text": 4}, {"type": "tool_use", "name": []}]),
        PROMPT,
    ],
)
def test_what_nobody_said_is_left_out(extract, record):
    assert dialogue(extract(PROMPT, record)) == [("user", "Why is login slow?")]


def test_typed_text_is_found_wherever_it_is(extract):
    draft = extract(
        claude("user", "<system-reminder>a\nb</system-reminder><ide_selection>c</ide_selection>First"),
        claude(
            "user", "<command-message>r</command-message><command-name>/r</command-name><command-args>it</command-args>"
        ),
        {"type": "attachment", "attachment": {"type": "queued_command", "prompt": [{"type": "text", "text": "Third"}]}},
    )
    assert [text for _, text in dialogue(draft)] == ["First", "/r it", "Third"]


def test_the_best_title_wins(extract):
    own, foreign = ({"type": "summary", "summary": leaf, "leafUuid": leaf} for leaf in ("u1", "elsewhere"))
    generated, custom = {"type": "ai-title", "aiTitle": "Generated"}, {"type": "custom-title", "customTitle": "Mine"}
    assert extract(foreign, PROMPT).title == "Why is login slow?"
    assert extract(own, foreign, PROMPT).title == "u1"
    assert extract(own, PROMPT, generated).title == "Generated"
    assert extract(PROMPT, custom, generated).title == "Mine"


def test_failed_edits_and_files_elsewhere_are_not_changes(extract):
    failure = claude("user", [{"type": "tool_result", "tool_use_id": "c1", "is_error": True}])
    edits = [claude_edits(f"{FOLDER}/a.py", "c1"), claude_edits(f"{FOLDER}/b.py", "c2"), claude_edits("/etc/c", "c3")]
    assert [tie.path for tie in extract(PROMPT, *edits, failure).files] == ["b.py"]


def test_a_subagent_adds_its_changes_but_not_its_words(extract, tmp_path):
    records = claude_says("Aside", isSidechain=True), claude_edits(f"{FOLDER}/a.py", isSidechain=True)
    write_lines(tmp_path / "s2/subagents/agent-1.jsonl", *records)
    draft = extract(PROMPT, claude_says("Done."))
    assert changed_files(draft.body) == {"a.py": ""}
    assert "Aside" not in draft.body


def test_a_fork_has_its_own_id(extract):
    assert extract(PROMPT, claude("user", "And now?", sessionId="s2")).session == "s2"


def test_a_workflows_subagents_are_read_as_others_are(repo, shop, tmp_path):
    folder = tmp_path / "project"
    write_lines(folder / "s1.jsonl", claude("user", "Rename it"))
    inner = claude("user", "A task", isSidechain=True), claude_edits("src/a.py", isSidechain=True)
    write_lines(folder / "s1/subagents/workflows/wf_1/agent-a1.jsonl", *inner)
    assert repo.store.sync_sessions(folder).warnings == ()
    (hit,) = repo.store.list(type="session")
    assert [tie.path for tie in hit.memory.files] == ["src/a.py"]
