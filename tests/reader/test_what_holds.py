"""Which memory is in force, and that each front end says so."""

import pytest

from mdmem import InvalidInputError
from tests.web.support import Server

OLD = {"id": "old000000001", "title": "Tokens expire after 15 minutes", "type": "decision", "status": "accepted"}
NEW = {"id": "new000000001", "title": "Tokens expire after 30 minutes", "type": "decision", "supersedes": OLD["id"]}
CONFLICT = "<<<<<<< HEAD\nMondays.\n=======\nFridays.\n>>>>>>> 1a2b3c4 (Change)"


def page_of(repo, memory_id):
    server = Server(repo)
    try:
        return server.get(f"/memory/{memory_id}").text + server.get("/decisions").text
    finally:
        server.stop()


def test_a_proposal_replaces_nothing_until_it_is_accepted(repo):
    repo.note("old", **OLD)
    repo.note("new", **NEW, status="proposed")
    old = repo.store.get(OLD["id"])
    assert (old.state, old.superseded, old.succeeded_by, old.alerts) == ("current", False, (), ())
    assert f"[a replacement is proposed: {NEW['id']}]" in repo.run("search", "tokens").stdout
    assert f"[a replacement is proposed: mdmem://{NEW['id']}]" in repo.store.context().text
    assert f"A replacement is proposed: {NEW['title']}. This memory still holds." in page_of(repo, OLD["id"])
    assert repo.store.check(strict=True).findings == ()
    repo.replace("memories/new.md", "proposed", "accepted")
    old = repo.store.get(OLD["id"])
    assert (old.state, old.succeeded_by, old.replacements) == ("superseded", (NEW["id"],), ())


@pytest.mark.parametrize(
    ("keys", "state"),
    [
        ({"confidence": "contradicted"}, "contradicted"),
        ({"status": "deprecated"}, "deprecated"),
        ({"body": CONFLICT}, "in conflict"),
    ],
)
def test_a_successor_that_has_lapsed_is_not_called_current(repo, keys, state):
    repo.note("old", **OLD)
    repo.note("new", **NEW, **keys)
    old = repo.json("show", OLD["id"])["results"][0]
    assert (old["state"], old["succeeded_by"], old["replacements"][0]["state"]) == ("superseded", [], state)
    assert "(current" not in repo.run("log", OLD["id"]).stdout
    page = page_of(repo, OLD["id"])
    assert "What holds now" not in page and f"Its successor {NEW['title']} is {state}." in page


def test_a_private_memory_does_not_replace_the_teams_decision(repo):
    repo.note("old", **OLD)
    mine = repo.store.add(NEW["title"], supersedes=[OLD["id"]], private=True).memory
    assert repo.store.get(OLD["id"]).state == "current"
    assert f"[you replaced this privately: {mine.id}]" in repo.run("search", "tokens").stdout
    assert "This memory still holds for the team." in page_of(repo, OLD["id"])
    repo.store.promote(mine.id)
    assert repo.store.get(OLD["id"]).succeeded_by == (mine.id,)


@pytest.mark.parametrize("by_path", [False, True])
def test_a_moved_note_without_an_id_stays_superseded(repo, by_path):
    def is_superseded(path, **options):
        return {hit.memory.path: hit.superseded for hit in repo.store.search("queue", **options)}[path]

    repo.note("redis", "# Queue jobs in Redis\n\nIt is quick.")
    reference = "redis.md" if by_path else repo.store.get("memories/redis.md").memory.id
    repo.note("postgres", "# Queue jobs in Postgres", supersedes=reference)
    repo.commit()
    (repo.root / "memories/old").mkdir()
    repo.git("mv", "memories/redis.md", "memories/old/first.md")
    assert is_superseded("memories/old/first.md")
    repo.commit()
    (repo.root / "memories/old/first.md").rename(repo.root / "memories/old/second.md")
    assert is_superseded("memories/old/second.md")
    repo.commit()
    assert is_superseded("memories/old/second.md") and is_superseded("memories/old/second.md", at="HEAD")
    assert "Redis" not in repo.store.context().text and repo.store.check(strict=True).findings == ()


def test_links_by_title_survive_each_new_title(repo):
    store = repo.store
    memory = store.add("First title").memory
    repo.note("linking", "See [[First title]].")
    store.edit(memory.id, title="Second title")
    repo.note("later", "See [[Second title|this]].")
    store.edit(memory.id, title="Third title")
    repo.note("last", "See [[third title]].")
    was = store.read_source(memory.id)
    store.rewrite(memory.id, was.replace("Third title", "Fourth title"), was=was)
    assert store.edit(memory.id, title="Fifth title").memory.aliases == ("Second title", "Third title")
    assert len(store.connections(memory.id).backlinks) == 3


def test_a_memory_in_conflict_is_marked_not_offered_and_not_edited(repo):
    repo.note("deploy", CONFLICT, id="deploy", title="Deploy days", pinned="true")
    repo.note("quoting", f"```text\n{CONFLICT}\n```", title="How a conflict looks")
    found = repo.run("search", "deploy", "days").stdout
    assert "Deploy days [in conflict]" in found and "<<<" not in found
    assert "Deploy days" not in (briefing := repo.store.context().text) and "How a conflict looks" in briefing
    assert repo.store.recall_prompt("what are the deploy days?").total == 0
    with pytest.raises(InvalidInputError, match="merge conflict"):
        repo.store.edit("deploy", append="More.")


def test_a_commit_on_the_default_branch_is_not_pushed_rather_than_unmerged(repo, tmp_path):
    repo.commit()
    clone = repo.clone(tmp_path / "clone")
    clone.note("old", **OLD)
    clone.commit()
    clone.git("switch", "-qc", "work")
    clone.note("other", title="Tokens are opaque")
    clone.commit()
    assert {hit.memory.title: hit.not_pushed for hit in clone.store.list()} == {
        OLD["title"]: True,
        "Tokens are opaque": False,
    }
    assert "· not pushed ·" in clone.run("show", OLD["id"]).stdout
    assert "This wording is not pushed." in page_of(clone, OLD["id"])
