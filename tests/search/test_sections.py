"""A long note is searched, named and superseded by section."""

import pytest

from mdmem import InvalidInputError, NotFoundError
from tests.pages import FILLER, OPERATIONS, adopt, line_of, page

PATH = "docs/operations.md"


@pytest.fixture
def shop(repo):
    adopt(repo, {PATH: OPERATIONS})
    repo.commit()
    return repo


def anchors(repo, query, **options):
    return [hit.section.anchor if hit.section else hit.memory.title for hit in repo.store.search(query, **options)]


def test_a_hit_opens_at_its_section(shop):
    [hit] = shop.json("search", "restore previous image")["results"]
    first, after = line_of(OPERATIONS, "### Rolling back"), line_of(OPERATIONS, "## Retries")
    assert hit["section"] == {"title": "Rolling back", "anchor": "rolling-back", "line": first, "end": after - 2}
    assert (hit["path"], hit["title"], hit["line"]) == (PATH, "Operations", first + 2)
    assert hit["est_tokens"] < len(OPERATIONS) / 4 / 4
    assert "Operations > Deploying > Rolling back" in shop.run("search", "restore previous image").stdout


def test_a_short_note_stays_whole(repo):
    repo.note("short", "# Queues\n\n## Why\n\nSQS is cheap.\n\n## Limits\n\nTen a second.")
    assert "section" not in repo.json("search", "cheap")["results"][0]


def test_a_long_text_without_headings_is_cut_at_paragraphs(repo):
    repo.note("diary", "\n\n".join([FILLER] * 8 + ["The walrus came back."] + [FILLER] * 8))
    [hit] = repo.store.search("walrus")
    assert "walrus" in hit.text and len(hit.text) < len(hit.memory.body) / 3
    assert repo.store.get(hit.memory.id + hit.fragment).text == hit.text


def test_the_headings_above_a_section_help_to_find_it(repo):
    steps = "Stop the service and copy the files."
    sections = {"## Postgres": "", "### Upgrading": steps, "## Redis": "", "### Upgrading ": steps, "## Other": ""}
    adopt(repo, {"docs/stores.md": page("Stores", sections)})
    assert anchors(repo, "upgrading redis")[0] == "upgrading-1"
    assert anchors(repo, "stores") == ["stores"]


def test_one_page_does_not_crowd_out_the_others(repo):
    sections = {f"## Cache {name}": f"The cache of {name} is a cache." for name in map(str, range(100, 140))}
    adopt(repo, {"docs/caches.md": page("Caches", sections)})
    repo.note("other", "On Fridays somebody empties the cache by hand.", title="Chores")
    found = repo.store.search("cache", limit=10)
    assert "Chores" in [hit.memory.title for hit in found]
    assert sum(hit.section is not None for hit in found) > 1
    assert [hit.score for hit in found] == sorted((hit.score for hit in found), reverse=True)


def test_operators_apply_to_sections_and_still_find_words_that_stand_apart(shop):
    assert anchors(shop, "(payment OR ledger) NOT storage") == ["retries"]
    assert sorted(anchors(shop, "payment AND ledger")) == ["backups", "retries"]
    assert anchors(shop, '"cold storage"') == anchors(shop, "title:backups") == ["backups"]


def test_deep_gives_a_note_its_points_once_and_opens_where_the_words_are(shop):
    [hit] = shop.store.deep("ledger snapshots payment")
    assert (hit.breakdown["body"], hit.section.anchor) == (9, "backups")
    assert [each.memory.path for each in shop.store.deep("ledger payment", sort="score")] == [PATH]


def test_a_hit_has_only_the_alerts_of_its_section(repo):
    repo.write("src/pay.py", "def retry_payment():\n    pass\n")
    adopt(repo, {PATH: OPERATIONS.replace("a minute apart", "by `retry_payment`")})
    repo.commit()
    repo.write("src/pay.py", "def other():\n    pass\n")
    repo.commit()
    assert repo.store.get(PATH).stale
    assert [(hit.section.anchor, hit.stale) for hit in repo.store.search("snapshots")] == [("backups", False)]
    assert anchors(repo, "snapshots failed", stale=True) == ["retries"]


def test_sections_follow_edits_merges_of_segments_and_the_past(shop):
    for number in range(4):
        shop.write(f"docs/more{number}.md", OPERATIONS.replace("ledger", f"herd{'abcd'[number]}"))
        assert anchors(shop, f"herd{'abcd'[number]}") == ["backups"]
    shop.replace(PATH, "## Backups", "## Copies")
    assert anchors(shop, "ledger") == ["copies"]
    assert anchors(shop, "ledger", at="HEAD") == ["backups"]


@pytest.mark.parametrize("form", ["{path}#deploying", "{id}#Deploying", "mdmem://{id}#deploying"])
def test_an_anchor_names_a_section_with_its_subsections(shop, form):
    reference = form.format(path=PATH, id=shop.store.get(PATH).memory.id)
    shown = shop.run("show", reference).stdout
    assert "Tuesdays" in shown and "warm the cache" in shown and "payment" not in shown
    assert anchors(shop, reference)[0] == "deploying"


def test_a_whole_note_is_shown_whole(shop):
    assert shop.json("show", PATH)["results"][0]["body"] == OPERATIONS
    assert len(shop.json("show", f"{PATH}#retries", f"{PATH}#backups")["results"]) == 2


def test_an_unknown_anchor_is_answered_with_the_nearest(shop):
    with pytest.raises(NotFoundError, match=r"no section #rollback\. The nearest: #rolling-back"):
        shop.store.get(f"{PATH}#rollback")


@pytest.mark.parametrize("command", [["rm"], ["archive"], ["edit", "-m", "New text."]])
def test_what_changes_a_whole_file_refuses_a_section(repo, command):
    repo.write("memories/operations.md", OPERATIONS)
    assert "names one section" in repo.run(*command, "memories/operations.md#retries", status=None).stderr
    assert repo.read("memories/operations.md") == OPERATIONS


def supersede(repo, reference, **fields):
    return repo.store.add(
        "We give up at once", body="Five attempts annoyed the bank.", supersedes=[reference], **fields
    )


@pytest.mark.parametrize("text", [OPERATIONS, OPERATIONS.replace(FILLER, "")], ids=["long", "short"])
def test_a_memory_supersedes_one_section_and_the_rest_holds(repo, text):
    adopt(repo, {PATH: text})
    new = supersede(repo, f"{PATH}#retries").memory
    first, second = repo.store.search("failed payment retried")
    assert first.memory.id == new.id
    assert (second.section.anchor, second.superseded, second.succeeded_by) == ("retries", True, (new.id,))
    assert [hit.superseded for hit in repo.store.search("snapshots")] == [False]
    whole = repo.store.get(PATH)
    assert not whole.superseded and [each.anchor for each, _ in whole.superseded_sections] == ["retries"]
    assert [hit.memory.id for hit in repo.store.recall_prompt("is a failed payment retried?")] == [new.id]
    repo.run("check", "--strict")


@pytest.mark.parametrize("by_edit", [False, True])
def test_without_history_a_renamed_section_is_known_by_its_text(repo, by_edit):
    adopt(repo, {PATH: OPERATIONS})
    new = supersede(repo, f"{PATH}#{'backups' if by_edit else 'retries'}").memory
    if by_edit:
        repo.store.edit(new.id, supersedes=[f"{PATH}#retries"])
    repo.replace(PATH, "## Retries", "## Trying again")
    repo.replace(PATH, "## Backups", "## Retries")
    assert [each.anchor for each, _ in repo.store.get(PATH).superseded_sections] == ["trying-again"]


def test_history_follows_a_section_through_renames_and_rewrites(shop):
    shop.note("new", "We give up at once.", supersedes=f"[{PATH}#retries]")

    def superseded():
        return [each.anchor for each, _ in shop.store.get(PATH).superseded_sections]

    shop.replace(PATH, "## Retries", "## Trying again")
    assert superseded() == ["trying-again"]
    shop.commit()
    shop.replace(PATH, f"A failed payment is retried three times, a minute apart.\n\n{FILLER}", "Twice.")
    shop.commit()
    shop.replace(PATH, "## Trying again", "## Second attempts")
    assert superseded() == ["second-attempts"]
    shop.replace(PATH, "## Second attempts\n\nTwice.\n", "")
    assert superseded() == []
    shop.run("check", "--strict")


def test_a_section_that_never_was_is_reported(shop):
    shop.note("new", "Text.", supersedes=f"[{PATH}#no-such]")
    [finding] = shop.json("check")["findings"]
    assert finding["rule"] == "dangling-supersedes" and "no such heading" in finding["message"]


def test_a_proposal_leaves_the_section_in_force(shop):
    supersede(shop, f"{PATH}#retries", status="proposed")
    hit = shop.store.get(f"{PATH}#retries")
    assert not hit.superseded and [each.state for each in hit.replacements] == ["proposed"]


def test_lines_cannot_be_superseded(shop):
    with pytest.raises(InvalidInputError, match="Name a heading"):
        supersede(shop, f"{PATH}#L3-L5")


def test_a_title_with_code_is_not_repeated_in_the_path_of_headings(repo):
    adopt(repo, {"docs/operations.md": OPERATIONS.replace("# Operations", "# Running `shop`")})
    assert repo.store.get("docs/operations.md#retries").title == "Running `shop` > Retries"
