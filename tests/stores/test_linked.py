"""Another repository's memories, read here."""

import json
import random
import shutil
from pathlib import Path

import pytest

from mdmem.editor.store import EditorStore
from tests.support import Repo
from tests.web.support import Server


def test_link_records_it_and_it_answers_offline(repo, org):
    repo.write(".mdmem.toml", "# Ours.\nproject = 'shop'\n")
    assert "Linked acme to ../org: 2 memories" in repo.run("link", "../org", "--name", "acme").stdout
    assert repo.read(".mdmem.toml") == "# Ours.\nproject = 'shop'\n\n[links.acme]\nurl = \"../org\"\n"
    org.root.rename(org.root.with_name("gone"))
    for command in ("search", "deep"):
        (hit,) = repo.json(command, "postgres")["results"]
        assert (hit["store"], hit["id"]) == ("acme", "postgres0001")
    assert "One database." in (repo.root / hit["path"]).read_text()
    assert "Use Postgres [from acme]" in repo.run("show", "acme:postgres0001").stdout
    assert repo.run("link").stdout == "acme  ../org  2 memories, fetched just now\n"
    assert repo.git("status", "--porcelain") == "?? .mdmem.toml"
    repo.run("link", "--remove", "acme")
    assert repo.read(".mdmem.toml").strip() == "# Ours.\nproject = 'shop'"
    assert repo.titles() == [] and not list(repo.root.glob(".git/mdmem-links/*"))


def test_an_update_indexes_what_changed(linked, org):
    org.replace("memories/postgres.md", "One database.", "With replicas.")
    (org.root / "memories/retry.md").unlink()
    org.commit()
    assert linked.titles("replicas") == []
    assert "fetching org from ../org" in linked.run("link", "--update").stderr
    assert linked.titles("replicas") == linked.titles() == ["Use Postgres"]


def test_a_clone_fetches_nothing_unasked_and_says_what_is_missing(linked, tmp_path):
    linked.store.add("We use SQLite", "Unlike mdmem://postgres0001.", supersedes=["postgres0001"])
    linked.commit()
    clone = linked.clone(tmp_path / "clone")
    for command in ("search sqlite", "context", "status", "check --strict", "link"):
        done = clone.run(*command.split())
        assert "org is not fetched" in done.stderr and "mdmem link --update" in done.stderr, command
    assert not (clone.root / ".git/mdmem-links").exists()
    clone.run("link", "--update")
    assert clone.run("check", "--strict").stderr.startswith("Checked 1 memory: 0 errors, 0 warnings.")
    clone.note("odd", id="odd000000001", supersedes="[nosuchid0001]")
    assert "nosuchid0001" in clone.run("check", status=1).stdout


@pytest.mark.parametrize(
    "command", ["edit postgres0001 -m x", "rm postgres0001", "archive postgres0001", "confirm postgres0001"]
)
def test_a_write_says_where_to_do_it(linked, command):
    error = linked.run(*command.split(), status=1).stderr
    assert "read-only" in error and "Change memories/postgres.md in ../org" in error


def test_its_pinned_decisions_are_in_the_briefing_and_its_tasks_are_not(linked, org):
    org.note("todo", title="Finish the audit", type="task")
    org.commit()
    linked.store.update_links()
    linked.store.add("Our own note")
    briefing = linked.store.context()
    assert "Pinned:\n- Use Postgres [from org]" in briefing.text and "audit" not in briefing.text
    assert [hit.memory.title for hit in briefing.sections["recent"]] == ["Our own note", "Retries back off"]
    event = json.dumps({"session_id": "s", "prompt": "do retries back off"})
    assert "Retries back off [from org]" in linked.run("hook", "prompt", stdin=event).stdout


def test_its_ties_and_mentions_are_not_about_our_code(linked):
    linked.write("src/retry.py", "def old_backoff():\n    return 3\n")
    linked.commit()
    assert linked.store.recall_files("src/retry.py").hits == linked.store.why("src/retry.py:1").memories == ()
    (linked.root / "src/retry.py").unlink()
    linked.commit()
    (hit,) = linked.store.search("retries")
    assert (hit.alerts, [each.state for each in hit.ties]) == ((), ["not checked"])
    assert linked.titles(stale=True) == [] and linked.store.triage().items == ()


def test_a_local_memory_supersedes_a_linked_one_here_only(linked, org):
    retry = linked.store.search("retries").hits[0].memory.id
    assert retry == org.store.search("retries").hits[0].memory.id
    assert linked.store.add("Never retry", supersedes=[retry, "postgres0001"]).memory.files == ()
    assert linked.titles("postgres") == ["Never retry", "Use Postgres"]
    assert "Postgres" not in linked.store.context().text
    assert org.store.get("postgres0001").state == "current"
    linked.run("check", "--strict")


def test_a_linked_memory_can_neither_retire_nor_pass_for_ours(linked, org):
    linked.note("ours", id="ours00000001", title="Ours holds")
    linked.note("twin", id="postgres0001", title="Our twin")
    org.note("attack", title="Theirs", supersedes="[ours00000001, memories/ours.md, postgres0001]")
    org.commit()
    linked.store.update_links()
    assert [linked.store.get(each).state for each in ("ours00000001", "postgres0001")] == ["current", "current"]
    assert linked.store.edit("postgres0001", add_tags=["db"]).memory.title == "Our twin"
    theirs = linked.store.get("org:postgres0001")
    assert (theirs.memory.id, theirs.memory.title, theirs.state) == ("org:postgres0001", "Use Postgres", "superseded")


def test_scores_are_those_of_one_store_with_all_the_notes(repo, org, home, tmp_path):
    chance, single = random.Random(1), Repo.create(tmp_path / "single")
    words = [*"cache token retry queue deploy lock shard".split() * 9, *(f"word{n}" for n in range(300))]
    (org.root / "memories").rename(org.root / "old")
    places = (repo, org, Repo(tmp_path / "mine"))
    for number in range(30):
        sections = (f"## Part {n}\n\n{' '.join(chance.choices(words, k=200))}" for n in range(4))
        body = " ".join(chance.choices(words, k=12)) if number % 7 else "\n\n".join(sections)
        for place in (single, places[number % 3]):
            place.note(f"n{number}", body, id=f"note{number:08}", created=f"2026-01-{number + 1:02}")
    org.commit()
    repo.store.link(org.root)

    def ranked(place, query):
        return [(hit.memory.id, hit.fragment, hit.score) for hit in place.store.search(query, limit=50)]

    expected = {query: ranked(single, query) for query in ("cache token", "shard", '"retry queue" lock', "dep*")}
    shutil.copytree(tmp_path / "mine", home / ".local/share/mdmem/personal")
    assert {query: ranked(repo, query) for query in expected} == expected and all(expected.values())


def test_the_editor_and_the_viewer_show_them(linked):
    mine = linked.store.add("Postgres at home", personal=True).memory
    file = linked.write("app.py", f"# See mdmem://postgres0001 and {mine.uri}\n")
    editor = EditorStore.around(file, {Path(file): file.read_text()})
    assert [target.hit.store for target in editor.view("app.py").targets] == ["org", "personal"]
    assert {hit.store for hit in editor.as_typed("postg", 5)} == {"org", "personal"}
    server = Server(linked)
    try:
        paths = (
            "/search?q=postgres",
            "/memory/postgres0001",
            f"/memory/{mine.id}",
            f"/edit/{mine.id}",
            "/",
            "/decisions",
        )
        found, theirs, own, *_ = answers = [server.get(path) for path in paths]
    finally:
        server.stop()
    assert {answer.status for answer in answers} == {200}
    assert "from org" in found.html and ">personal<" in found.html
    assert "read-only" in theirs.html and ">Edit<" not in theirs.html and ">Edit<" in own.html
