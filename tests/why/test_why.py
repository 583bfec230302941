import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdmem import MdmemError
from mdmem.history.aligning import hunks

CODE = """\
import time


def fetch(url, session):
    # The gateway drops idle streams.
    timeout = 5
    response = session.get(url, timeout=timeout, allow_redirects=False)
    response.raise_for_status()
    return response.json()


def pause(attempt):
    time.sleep(2**attempt)
"""
PATH = "src/net.py"
FETCH = CODE[CODE.index("def fetch") : CODE.index("def pause")]


@pytest.fixture
def repo(repo):
    repo.write(PATH, CODE)
    repo.commit("Add the client")
    edit(repo, "timeout = 5", "timeout = 30", "Wait longer\n\nExports take 20 seconds.")
    edit(repo, "2**attempt", "3**attempt", "Back off harder")
    return repo


def edit(repo, old, new, message, path=PATH):
    repo.replace(path, old, new)
    return repo.commit(message)


def titles(repo, target, **options):
    return [commit.title for commit in repo.store.why(target, **options).commits]


def test_a_line_a_symbol_a_file_and_a_folder(repo):
    assert titles(repo, f"{PATH}:6") == titles(repo, "net.py#fetch") == ["Wait longer", "Add the client"]
    assert titles(repo, f"{PATH}#L7-L9") == titles(repo, f"{PATH}:7:12") == ["Add the client"]
    assert titles(repo, PATH) == titles(repo, "src") == ["Back off harder", "Wait longer", "Add the client"]
    answer = repo.json("why", "net.py:6", "-n", 1, cwd="src")
    assert (answer["target"], answer["symbol"], answer["cut"]) == (f"{PATH}:6", "fetch", ["commits"])
    (commit,) = answer["commits"]
    assert commit["commit"] == repo.git("rev-parse", "HEAD~")
    assert (commit["author"], commit["body"]) == ("Test Author", "Exports take 20 seconds.")
    assert "Exports take 20 seconds." in repo.run("why", f"{PATH}:6").stdout


def test_a_commit_that_only_removed_lines_shaped_the_symbol(repo):
    edit(repo, "    response.raise_for_status()\n", "", "Let errors through")
    edit(repo, "    return response.json()\n", "", "Return nothing")
    assert titles(repo, f"{PATH}#fetch")[:2] == ["Return nothing", "Let errors through"]
    assert titles(repo, f"{PATH}#pause") == ["Back off harder", "Add the client"]


def test_cosmetic_and_listed_commits_are_looked_past(repo):
    wrapped = "session.get(\n        url,\n        timeout=timeout,\n        allow_redirects=False,\n    )"
    edit(repo, "session.get(url, timeout=timeout, allow_redirects=False)", wrapped, "Wrap")
    edit(repo, "(url, session)", "(url: str, session)", "Annotate")
    edit(repo, "idle streams", "idle streams after a minute", "Say when")
    listed = edit(repo, "timeout = 30", "timeout = int(30)", "Run a codemod")
    repo.write(".git-blame-ignore-revs", f"# A codemod\n{listed}\n")
    assert titles(repo, f"{PATH}#fetch") == titles(repo, f"{PATH}:6") == ["Wait longer", "Add the client"]
    assert repo.store.why(f"{PATH}#fetch").looked_past == 4
    assert titles(repo, f"{PATH}:10") == ["Add the client"]
    assert titles(repo, f"{PATH}:5") == ["Say when", "Add the client"]
    assert titles(repo, PATH) == ["Back off harder", "Wait longer", "Add the client"]


def test_code_is_followed_through_renames_and_moves(repo):
    fetch = FETCH.replace("= 5", "= 30")
    repo.write(PATH, repo.read(PATH).replace(fetch, "") + "\n\n" + fetch)
    repo.commit("Reorder")
    repo.git("mv", PATH, "src/http.py")
    repo.commit("Rename the file")
    assert titles(repo, "src/http.py")[-3:] == ["Back off harder", "Wait longer", "Add the client"]
    assert titles(repo, PATH)[0] == "Rename the file"
    edit(repo, "def fetch", "def download", "Rename the function", "src/http.py")
    download = fetch.replace("fetch", "download")
    repo.write("lib/files.py", f"import os\n\n\n{download}")
    edit(repo, download, "", "Split", "src/http.py")
    assert titles(repo, "lib/files.py#download") == ["Rename the function", "Wait longer", "Add the client"]
    assert titles(repo, "lib/files.py:6") == ["Wait longer", "Add the client"]
    assert titles(repo, "lib/files.py:1") == ["Split"]


def test_a_copy_is_new_code(repo):
    repo.write(PATH, repo.read(PATH) + "\n\n" + FETCH.replace("fetch", "post").replace(".get", ".post"))
    repo.commit("Add post")
    assert titles(repo, f"{PATH}#post") == ["Add post"]


def test_both_sides_of_a_merge_count_and_the_merge_does_not(repo):
    repo.git("switch", "-qc", "side")
    edit(repo, "response.json()", "response.text", "Return text")
    repo.git("switch", "-q", "main")
    repo.git("mv", PATH, "src/http.py")
    edit(repo, "timeout = 30", "timeout = 60", "Wait a minute", "src/http.py")
    repo.git("merge", "-q", "--no-edit", "side")
    assert set(titles(repo, "src/http.py#fetch")) == {"Return text", "Wait a minute", "Wait longer", "Add the client"}
    assert titles(repo, "src/http.py:9") == ["Return text", "Add the client"]


def test_a_reverted_commit_is_marked(repo):
    repo.git("revert", "--no-edit", "HEAD")
    revert, reverted, _ = repo.store.why(f"{PATH}#pause").commits
    assert (reverted.title, reverted.reverted_by) == ("Back off harder", revert.commit)


def test_lines_count_as_on_disk(repo):
    repo.write(PATH, "import sys\nimport re\n" + repo.read(PATH).replace("3**", "4**").replace("\n", "\r\n"))
    assert titles(repo, f"{PATH}:8") == ["Wait longer", "Add the client"]
    new, edited, kept = (repo.store.why(f"{PATH}:{line}") for line in (1, 15, 8))
    assert (new.uncommitted, new.commits, kept.uncommitted) == ("added", (), "")
    assert (edited.uncommitted, edited.commits[0].title) == ("changed", "Back off harder")
    (repo.root / PATH).rename(repo.root / "src/http.py")
    assert titles(repo, "src/http.py#fetch") == ["Wait longer", "Add the client"]
    assert titles(repo, "src/http.py")[0] == "Back off harder"


def test_memories_come_most_exact_first_with_their_alerts(repo):
    add = repo.store.add
    add("Exact", "`raise_for_status` guards it.", files=[f"{PATH}#fetch"])
    add("Span", files=[f"{PATH}:6-7"])
    add("Names it", "See `fetch` for that.")
    add("File", files=[PATH])
    add("Names the file", f"It is in {PATH} today.")
    add("Folder", files=["src"])
    add("Another symbol", files=[f"{PATH}#pause"])
    add("Unrelated", "We fetch the coffee.")
    repo.store.archive(add("Archived", files=[f"{PATH}#fetch"]).memory.id)
    repo.commit("Write it down")
    edit(repo, "    response.raise_for_status()\n", "", "Let errors through")
    hits = repo.store.why(f"{PATH}#fetch").memories
    assert [hit.memory.title for hit in hits] == ["Exact", "Span", "Names it", "File", "Names the file", "Folder"]
    assert hits[0].alerts[0].severity == "high"
    assert [hit.memory.title for hit in repo.store.why(f"{PATH}:6").memories[:2]] == ["Span", "Exact"]
    assert "Another symbol" in [hit.memory.title for hit in repo.store.why(PATH).memories]


def test_sessions_that_changed_the_file_give_their_reason(repo, tmp_path):
    edit_call = {"type": "tool_use", "id": "t1", "name": "Edit", "input": {"file_path": str(repo.root / PATH)}}
    contents = [
        ("user", "Exports time out"),
        ("assistant", [{"type": "text", "text": "I will raise the timeout."}, edit_call]),
        ("user", [{"type": "tool_result", "tool_use_id": "t1", "content": "ok"}]),
    ]
    common = {"sessionId": "s1", "cwd": str(repo.root), "timestamp": "2026-03-01T09:00:00Z"}
    records = (
        common | {"type": role, "uuid": f"u{number}", "message": {"role": role, "content": content}}
        for number, (role, content) in enumerate(contents)
    )
    (transcript := tmp_path / "s1.jsonl").write_text("".join(f"{json.dumps(record)}\n" for record in records))
    repo.store.sync_sessions(transcript)
    answer = repo.store.why(f"{PATH}:6")
    assert [hit.memory.type for hit in answer.sessions] == ["session"] and not answer.memories
    assert "raise the timeout" in repo.run("why", f"{PATH}:6").stdout.partition("Sessions")[2]


def test_a_shallow_clone_does_not_claim_to_know_who_added_the_code(repo, tmp_path):
    answer = repo.clone(tmp_path / "clone", "--depth=1").store.why(f"{PATH}:6")
    assert [commit.effect for commit in answer.commits] == ["changed"] and "shallow" in answer.warnings[0]


def test_odd_files(repo):
    for name in ("-rf *.py", "größe #1:2.txt", "logo.png"):
        repo.write(name, b"\0\1")
        repo.commit("Add")
        repo.write(name, b"\0\2")
        repo.commit("Change")
        assert titles(repo, name) == ["Change", "Add"]
    repo.write("empty.py", "")
    assert repo.store.why("empty.py").uncommitted == "added"


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("", "name the code"),
        ("src/nett.py:3", "Did you mean src/net.py"),
        (f"{PATH}:99", "has no line 99"),
        (f"{PATH}:0", "has no line 0"),
        (f"{PATH}#fetsh", "Use one of: fetch"),
        ("src:3", "not a text file"),
        ("../elsewhere", "outside the repository"),
        (".git/config", "outside the repository"),
    ],
)
def test_a_bad_target_is_refused_with_a_remedy(repo, target, message):
    with pytest.raises(MdmemError, match=message):
        repo.store.why(target)


@given(st.lists(st.sampled_from("abcdefgh")), st.lists(st.sampled_from("abcdefgh")))
def test_hunks_turn_the_old_lines_into_the_new(old, new):
    patched = list(old)
    for hunk in reversed(hunks(old, new)):
        patched[slice(*hunk.old)] = new[slice(*hunk.new)]
    assert patched == new


def test_a_decorated_symbol_is_shown_by_the_line_that_names_it(repo):
    repo.replace(PATH, "def pause", "@staticmethod\ndef pause")
    assert repo.store.why(f"{PATH}#pause").to_dict()["code"] == "def pause(attempt):"
    assert repo.store.why(f"{PATH}:12-13").to_dict()["code"] == "@staticmethod"
