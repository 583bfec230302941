import re

import pytest
import yaml

from mdmem import InvalidInputError, NotFoundError, Store

TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"


def test_the_file_is_plain_markdown_with_empty_keys_left_out(repo):
    old = repo.store.add("Access tokens last a day").memory
    values = {"type": "decision", "tags": ["auth", "jwt"], "created": "2026-12-25T14:05:12+01:00", "supersedes": old.id}
    memory = repo.store.add("Tokens expire", "Short-lived.", why="A leak.", impact="Refresh on 401.", **values).memory
    assert re.fullmatch("[a-z][a-z0-9]{11}", memory.id)
    assert memory.path == f"memories/2026-12-25-1405-tokens-expire-{memory.id[:6]}.md"
    assert repo.read(memory.path) == (
        f"---\nid: {memory.id}\ntitle: Tokens expire\ntype: decision\ncreated: 2026-12-25T14:05:12+01:00\n"
        f"tags: [auth, jwt]\nsupersedes:\n  - {old.id}  # Access tokens last a day\n---\n\n"
        "Short-lived.\n\n## Why\n\nA leak.\n\n## Impact\n\nRefresh on 401.\n"
    )
    assert repo.git("diff", "--cached", "--name-only") == ""


@pytest.mark.parametrize("text", ["Cache: eviction rules", "fixed in PR #12", "no", "3.10", "*a", "{{x}}", '"a" \\ b'])
def test_any_yaml_reader_gets_the_same_text_back(repo, text):
    memory = repo.store.add(text, description=text, extra={"owner": text}).memory
    header = yaml.safe_load(repo.read(memory.path).split("---\n")[1])
    assert header["title"] == header["description"] == header["owner"] == memory.title == text


@pytest.mark.parametrize("tags", ['["db","perf"]', "db, perf", ["db", "#perf", "DB"], ["db,perf"]])
def test_tags_are_cleaned(repo, tags):
    assert repo.store.add("A", tags=tags).memory.tags == ("db", "perf")


def test_a_secret_reaches_no_field_no_name_and_no_cache(repo):
    fields = dict.fromkeys(("body", "why", "impact", "description", "domain", "source", "project", "session"), TOKEN)
    written = repo.store.add(f"Use {TOKEN}", tags=[TOKEN], files=[f"a/{TOKEN}"], extra={"k": [TOKEN]}, **fields)
    repo.store.edit(written.memory.id, append=TOKEN, add_tags=[f"x {TOKEN}"], title=f"Still {TOKEN}")
    assert written.redacted
    assert TOKEN not in str(written.to_dict())
    for path in repo.root.rglob("*"):
        assert TOKEN[4:16].lower() not in path.name.lower()
        assert path.is_dir() or TOKEN[4:16].lower().encode() not in path.read_bytes().lower()


def test_a_near_copy_and_an_opposite_are_mentioned(repo):
    first = repo.store.add("Retry payment calls", "Always retry calls to the payment gateway.").memory
    repo.store.add("Deploy on Tuesdays", "Releases go out after the payment run.")
    notice = repo.run("add", "Never retry payment calls", "-m", "Do not retry calls to the payment gateway.").stderr
    assert f"--supersedes {first.id}" in notice
    assert len(notice.splitlines()) == 1


@pytest.mark.parametrize(
    ("values", "error", "message"),
    [
        ({"title": " "}, InvalidInputError, "title is empty"),
        ({"type": "decison"}, InvalidInputError, "decision"),
        ({"confidence": "sure"}, InvalidInputError, "confirmed"),
        ({"stale_after": "soon"}, InvalidInputError, "YYYY-MM-DD"),
        ({"supersedes": "zzzzzz"}, NotFoundError, "zzzzzz"),
        ({"body": "é" * 600_000}, InvalidInputError, "1 MiB"),
        ({"description": "x" * 70_000}, InvalidInputError, "64 KiB"),
        ({"id": "../x"}, InvalidInputError, "letters and digits"),
        ({"tag": "a"}, InvalidInputError, "unknown field"),
    ],
)
def test_bad_input_is_refused_and_writes_nothing(repo, values, error, message):
    with pytest.raises(error, match=message):
        repo.store.add(**{"title": "A", **values})
    assert repo.git("status", "--porcelain") == ""


def test_a_private_memory_cannot_be_committed_until_it_is_promoted(repo):
    memory = repo.store.add("I prefer tabs", private=True).memory
    repo.git("clean", "-fdxq")
    assert (repo.git("status", "--porcelain"), repo.titles("tabs")) == ("", ["I prefer tabs"])
    with pytest.raises(InvalidInputError, match="is private"):
        repo.store.add("Spaces", supersedes=memory.id)
    promoted = repo.store.promote(memory.id).memory
    assert (promoted.id, promoted.private, repo.store.list().total) == (memory.id, False, 1)
    assert repo.git("status", "--porcelain", "-uall") == f"?? {promoted.path}"


def test_promoting_publishes_nothing_of_a_private_predecessor(repo):
    shared, aside = repo.store.add("One reviewer").memory, repo.store.add("Bob is careless", private=True).memory
    rule = repo.store.add("Two reviewers", private=True, supersedes=[aside.id, shared.id]).memory
    written = repo.store.promote(rule.id)
    assert repo.read(written.memory.path).endswith(f"supersedes:\n  - {shared.id}  # One reviewer\n---\n")
    assert aside.id in written.warnings[0]


def test_a_private_memory_needs_git(tmp_path):
    with pytest.raises(InvalidInputError, match="git init"):
        Store.open(tmp_path).add("Mine", private=True)


def test_two_clones_that_add_and_both_supersede_merge_cleanly(repo, tmp_path):
    repo.store.init()
    old = repo.store.add("Tokens last a day").memory
    repo.commit()
    other = repo.clone(tmp_path / "other")
    new = set()
    for side, title in ((repo, "One hour"), (other, "Five minutes")):
        side.store.add("The same title", created="2026-01-01T10:00")
        new.add(side.store.add(title, supersedes=old.id).memory.id)
        side.commit()
    other.git("pull", "-q", "--no-rebase", "--no-edit")
    assert other.store.list().total == 5
    assert set(other.store.get(old.id).succeeded_by) == new


def test_the_same_title_with_another_number_is_mentioned_whatever_the_text(repo):
    old = repo.store.add("Tokens expire after 15 minutes", "A leaked one stayed usable for a whole day.").memory
    new = repo.store.add("Tokens expire after 5 minutes", "The auditors asked for it in their spring report.")
    assert [memory.id for memory in new.similar] == [old.id]


@pytest.mark.parametrize(
    "values", [{"title": None}, {"body": 5}, {"tags": 5}, {"files": [3]}, {"pinned": "no"}, {"extra": ["a"]}], ids=str
)
def test_a_value_of_the_wrong_type_is_named(repo, values):
    with pytest.raises(InvalidInputError, match=f"{min(values)} must be"):
        repo.store.add(**{"title": "Cache"} | values)
    assert repo.titles() == []


def test_a_chosen_id_must_be_free(repo):
    first = repo.store.add("Cache", id="k7m2q9xw4bte").memory
    with pytest.raises(InvalidInputError, match=first.path):
        repo.store.add("Queue", id=first.id)
    assert repo.store.get(repo.root / first.path).memory.id == first.id


def test_extra_values_that_are_zero_or_false_are_kept(repo):
    added = repo.store.add("Retries", extra={"limit": 0, "enabled": False, "delay": 5}).memory
    assert added.extra == {"limit": "0", "enabled": "false", "delay": "5"}
