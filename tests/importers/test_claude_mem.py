import pytest

from mdmem.importers import claude_mem
from mdmem.text.turns import changed_files
from tests.importers.sources import CREATED, observation, read, write_database
from tests.sessions.samples import NINE, dialogue

SESSIONS = [
    {"id": 1, "content_session_id": "s1", "memory_session_id": "m1", "project": "shop"},
    {"id": 2, "content_session_id": "s2", "memory_session_id": "m2", "project": "blog"},
]


def test_an_observation_keeps_its_fields(shop, home):
    row = observation(
        1,
        "Totals round once",
        subtitle="Rounding moved",
        narrative="Each line was rounded.",
        facts='["Cents are integers"]',
        concepts='["gotcha"]',
        files_modified='["/old/laptop/shop/src/cart.py"]',
        files_read='["src/tax.py", "/etc/hosts"]',
    )
    write_database(home / ".claude-mem/claude-mem.db", observations=[row], sdk_sessions=SESSIONS)
    drafts, reading = read(claude_mem, shop)
    draft = drafts["Totals round once"]
    assert (draft.type, draft.created, draft.tags, draft.session) == ("bugfix", NINE, ["gotcha"], "s1")
    assert (draft.description, draft.private) == ("Rounding moved", False)
    assert draft.body == "Each line was rounded.\n\n## Facts\n\n- Cents are integers"
    assert [tie.path for tie in draft.files] == ["src/cart.py", "src/tax.py"]
    assert reading.gaps == {"paths outside the project left out": 1}


def test_only_this_project_is_taken_unless_asked(shop, tmp_path):
    rows = [
        observation(1, "Worktree", project="shop/fix"),
        observation(2, "Merged", project="fix", merged_into_project="shop"),
        observation(3, "Other", project="shopping"),
        observation(4, "Secret", type="sensitive"),
        observation(5, None),
    ]
    path = write_database(tmp_path / "a.db", observations=rows)
    drafts, reading = read(claude_mem, shop, path)
    assert {title: draft.private for title, draft in drafts.items()} == {
        "Worktree": False,
        "Merged": False,
        "Secret": True,
    }
    assert reading.skipped == {"of another project: shopping": 1, "empty": 1}
    assert read(claude_mem, shop, path, all_projects=True)[0]["Other"].project == "shopping"


def test_prompts_and_summaries_become_a_private_extract(shop, tmp_path):
    summary = {"memory_session_id": "m1", "project": "shop", "request": "Fix totals", "next_steps": "Release"}
    path = write_database(
        tmp_path / "a.db",
        observations=[observation(1, "Any")],
        sdk_sessions=SESSIONS,
        user_prompts=[
            {"content_session_id": "s1", "prompt_text": "Why a cent off?", "created_at": CREATED},
            {"session_db_id": 2, "prompt_text": "About the blog", "created_at": CREATED},
        ],
        session_summaries=[summary | {"files_edited": '["cart.py"]', "created_at": "2026-03-01T09:05:00Z"}],
    )
    drafts, reading = read(claude_mem, shop, path)
    extract = drafts["Fix totals"]
    assert (extract.type, extract.session, extract.private, extract.created) == ("session", "s1", True, NINE)
    assert dialogue(extract) == [
        ("user", "Why a cent off?"),
        ("agent", "**Request:** Fix totals\n\n**Next steps:** Release"),
    ]
    assert list(changed_files(extract.body)) == ["cart.py"]
    assert reading.skipped == {"of another project: blog": 1}


def test_an_old_database_has_other_columns(shop, tmp_path):
    row = {"id": 1, "sdk_session_id": "m1", "project": "shop", "text": "Old\nbody", "created_at_epoch": 1772355600000}
    session = {"id": 1, "claude_session_id": "s1", "sdk_session_id": "m1", "project": "shop", "user_prompt": "First"}
    drafts, _ = read(claude_mem, shop, write_database(tmp_path / "a.db", observations=[row], sdk_sessions=[session]))
    assert (drafts["Old"].body, drafts["Old"].created, drafts["Old"].session) == ("Old\nbody", NINE, "s1")
    assert dialogue(drafts["First"]) == [("user", "First")]


def test_a_worktrees_record_can_name_files_of_either_checkout(shop, tmp_path):
    row = observation(1, "Both", project="shop/fix", files_modified='["/old/fix/a.py", "/old/shop/b.py"]')
    drafts, _ = read(claude_mem, shop, write_database(tmp_path / "a.db", observations=[row]))
    assert [tie.path for tie in drafts["Both"].files] == ["a.py", "b.py"]


def test_injected_text_is_no_prompt(shop, tmp_path):
    texts = ["<task-notification>Done</task-notification>", "<ide_selection>x = 1</ide_selection>Explain"]
    prompts = [{"session_db_id": 1, "prompt_text": text} for text in texts]
    rows = [observation(1, "Any")]
    path = write_database(tmp_path / "a.db", observations=rows, sdk_sessions=SESSIONS, user_prompts=prompts)
    drafts, reading = read(claude_mem, shop, path)
    assert (dialogue(drafts["Explain"]), reading.skipped) == ([("user", "Explain")], {"a prompt that nobody typed": 1})


@pytest.mark.parametrize("form", ['{{"CLAUDE_MEM_DATA_DIR": "{}"}}', '{{"env": {{"CLAUDE_MEM_DATA_DIR": "{}"}}}}'])
def test_its_settings_can_move_the_database(shop, home, tmp_path, form):
    write_database(tmp_path / "moved/claude-mem.db", observations=[observation(1, "Found")])
    (home / ".claude-mem").mkdir()
    (home / ".claude-mem/settings.json").write_text(form.format((tmp_path / "moved").as_posix()))
    assert list(read(claude_mem, shop)[0]) == ["Found"]
