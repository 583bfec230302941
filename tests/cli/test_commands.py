import os
import pty
import re
import subprocess
import sys

import pytest

from mdmem.cli import output
from tests.support import MDMEM


def editor(repo, script):
    file = repo.write(".git/editor.py", f"import pathlib, sys\nfile = pathlib.Path(sys.argv[1])\n{script}")
    return {"EDITOR": f"{sys.executable} {file}"}


def on_a_terminal(repo, *arguments, env=None):
    leader, follower = pty.openpty()
    environment = os.environ | {"TERM": "xterm"} | (env or {})
    subprocess.run([*MDMEM, *arguments], cwd=repo.root, stdout=follower, stderr=follower, env=environment, check=True)
    shown = os.read(leader, 100_000).decode()
    os.close(leader), os.close(follower)
    return shown


def test_a_first_day(repo):
    assert "Created .mdmem.toml" in repo.run("init").stdout
    added = repo.json(
        "add",
        "Tokens expire",
        "--body-file",
        "-",
        "--why",
        "A leak.",
        "-t",
        "decision",
        "--source",
        "codex",
        stdin="They last 15 minutes.",
    )
    assert re.fullmatch(
        rf"1\. Tokens expire\n   [01]\.\d\d · decision · \d{{4}}-\d\d-\d\d · codex · uncommitted · {added['id']}\n"
        rf"   {added['path']}:9\n   They last 15 minutes\.\n\n1 result\.\n",
        repo.run("search", "token", "minutes", cwd="memories").stdout,
    )
    repo.run("edit", added["id"][:6], "--add-tag", "auth")
    full = repo.run("list", "--format", "full").stdout
    assert "What: They last 15 minutes.\n   Why: A leak.\n   Tags: auth" in full
    assert full.count("They last 15 minutes.") == 1
    assert repo.run("details", added["uri"]).stdout.endswith("They last 15 minutes.\n\n## Why\n\nA leak.\n")
    assert "auth (1)" in repo.run("status").stdout
    repo.run("rm", added["path"])
    assert repo.run("search", "token").stdout.startswith("No results found.\n")


def test_the_advice_on_a_similar_memory_keeps_earlier_reversals(repo):
    old, twin = (repo.store.add(title).memory.id for title in ("Sessions never end", "Tokens last 5 minutes"))
    advice = repo.run("add", "Tokens last 15 minutes", "-m", "", "--supersedes", old).stderr.partition("`mdmem ")[2]
    assert repo.json(*advice.partition("`")[0].split())["supersedes"] == [old, twin]


def test_json_is_what_the_api_gives(repo, tmp_path):
    repo.store.add("Tokens expire", "Soon.")
    printed = repo.json("-C", repo.root, "search", "tokens", cwd=tmp_path)
    assert printed == repo.store.search("tokens", limit=10, mode="keyword").to_dict()


def test_places_are_relative_to_the_current_folder(repo):
    repo.note("a", "Intro.\n\nThe cache is cold.", title="Cache")
    repo.write("src/x.py", "")
    found = repo.run("search", "cold", "--format", "vimgrep", cwd="src").stdout
    assert found == "../memories/a.md:7:1:Cache: The cache is cold.\n"
    assert repo.run("search", "cold", "--format", "paths").stdout == "memories/a.md\n"
    assert repo.run("search", "cold", "--format", "paths", cwd="memories").stdout == "a.md\n"
    assert repo.run("search", "zebra", "--format", "paths").stdout == ""


def test_a_place_is_never_an_option(repo):
    repo.note("-rf", "Text.")
    assert repo.run("list", "--format", "paths", cwd="memories").stdout == "./-rf.md\n"


def test_colour_only_on_a_terminal(repo):
    repo.store.add("Cache", "The cache is cold.")
    assert "\x1b[1;33mcold\x1b[0m" in on_a_terminal(repo, "search", "cold")
    assert "\x1b" not in on_a_terminal(repo, "search", "cold", env={"NO_COLOR": "1"})


def test_a_log_gets_no_progress_line_for_a_step_with_nothing_to_do(monkeypatch, capsys):
    monkeypatch.setattr(output, "_SECONDS_BETWEEN_LINES", 0)
    report = output.progress()
    report("Reading", 0, 0)
    report("Reading", 1, 2)
    assert capsys.readouterr().err == "Reading 1/2\n"


def test_a_long_build_reports_progress(repo):
    from mdmem import Store

    for name in "abc":
        repo.note(name, "text")
    steps = []
    Store.open(repo.root, progress=lambda *step: steps.append(step)).index()
    assert steps == [("Indexing", done, 3) for done in range(4)]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["search", ""], 0, ""),
        (["show", "zzzzzz"], 1, "error: no memory has the id"),
        (["list", "--when", "soon"], 1, "last week"),
        (["-C", "nowhere", "list"], 1, "not a folder"),
        (["add", "A", "--body-file", "nowhere"], 1, "cannot read nowhere"),
        (["search", "--force-with-lease"], 2, "put `--` before it"),
        (["serch", "x"], 2, "search"),
    ],
)
def test_exit_status_and_message(repo, arguments, status, message):
    assert message in repo.run(*arguments, status=status).stderr


def test_the_editor_writes_and_edits(repo):
    memory = repo.json("add", "Notes", env=editor(repo, "file.write_text('Typed.')"))
    secret = "<private>hunter2</private>"
    repo.run(
        "edit", memory["id"], env=editor(repo, f"file.write_text(file.read_text().replace('Notes', '{secret} notes'))")
    )
    edited = repo.store.get(memory["id"]).memory
    assert (edited.title, edited.body) == ("[REDACTED] notes", "Typed.\n")


def test_an_editor_that_fails_is_an_error_with_a_remedy(repo):
    assert "Check $VISUAL" in repo.run("add", "Notes", env=editor(repo, "sys.exit(1)"), status=1).stderr
    assert repo.titles() == []


def test_piped_text_is_not_dropped_in_silence(repo):
    assert "--body-file -" in repo.run("add", "Notes", stdin="Piped.").stderr


def test_an_empty_value_removes_a_key(repo):
    memory = repo.store.add("Notes", confidence="confirmed", domain="db").memory
    repo.run("edit", memory.id, "--confidence", "", "--domain", "")
    assert not re.search("confidence|domain", repo.read(memory.path))


def test_text_that_cannot_be_saved_is_kept(repo):
    memory = repo.store.add("Notes").memory
    before = repo.read(memory.path)
    env = editor(repo, "file.write_text(file.read_text().replace('Notes', 'a: b'))") | {
        "TMPDIR": str(repo.root / ".git")
    }
    kept = re.search(r"kept in (.*)\.$", repo.run("edit", memory.id, env=env, status=1).stderr)[1]
    assert ("title: a: b" in repo.read(kept), repo.read(memory.path)) == (True, before)


@pytest.mark.parametrize(
    ("words", "expected"),
    [("show k7", "k7m2q9xw4bte"), ("search --tag a", "auth"), ("add x --type dec", "decision"), ("dee", "deep")],
)
def test_completion(repo, words, expected):
    repo.store.add("Tokens", id="k7m2q9xw4bte", tags=["auth", "a$(b)"])
    env = {"_MDMEM_COMPLETE": "bash_complete", "COMP_WORDS": f"mdmem {words}", "COMP_CWORD": str(len(words.split()))}
    assert repo.run(env=env).stdout.split() == [f"plain,{expected}"]


def test_only_a_command_that_takes_text_says_how_to_pass_a_dash(repo):
    assert "put `--` before it" in repo.run("search", "--no-verify", status=2).stderr
    assert "put `--` before it" not in repo.run("review", "--base", "main", status=2).stderr
