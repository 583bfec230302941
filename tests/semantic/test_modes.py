"""What holds in every mode. The mock endpoint knows that `pooch` means `dog`, and keyword search does not."""

import pytest

MODES = ("keyword", "semantic", "hybrid")
BY_MEANING = MODES[1:]


@pytest.fixture
def kennel(served, endpoint):
    endpoint.synonyms = {"pooch": "dog", "hound": "dog"}
    served.note("a", "dog leash", title="Dog walks", type="decision", tags="[outdoors]", created="2024-01-01")
    served.note("b", "hound kibble", title="Hound food", created="2025-01-01")
    served.note("c", "cat litter", title="Cat care", created="2025-02-01")
    served.commit()
    served.store.index(embed=True)
    return served


def sources(repo, query, **options):
    return {hit.memory.title: hit.match_source for hit in repo.store.search(query, **options)}


def test_each_mode_says_how_a_hit_was_found(kennel):
    assert sources(kennel, "dog", mode="keyword") == {"Dog walks": "keyword"}
    assert sources(kennel, "dog", mode="semantic") == {"Dog walks": "semantic", "Hound food": "semantic"}
    assert list(sources(kennel, "dog", mode="hybrid").items()) == [("Dog walks", "both"), ("Hound food", "semantic")]


@pytest.mark.parametrize("mode", BY_MEANING)
def test_filters_and_operators_hold(kennel, mode):
    both, walks, food = {"Dog walks", "Hound food"}, {"Dog walks"}, {"Hound food"}
    for query, options, expected in [
        ("pooch", {}, both),
        ("pooch", {"type": "decision"}, walks),
        ("pooch", {"tag": "outdoors"}, walks),
        ("pooch", {"since": "2024-06-01"}, food),
        ("pooch tag:outdoors", {}, walks),
        ("pooch NOT leash", {}, food),
        ("pooch NOT type:decision", {}, food),
        ("pooch OR zebra", {}, both),
        ("dog AND leash", {}, walks),
        ("pooch AND leash", {}, set()),
        ('"dog leash"', {}, walks),
        ("title:dog", {}, walks),
        ("zebra", {}, set()),
    ]:
        assert set(kennel.titles(query, mode=mode, **options)) == expected, (query, options)
    assert kennel.titles("pooch", mode=mode, sort="oldest") == ["Dog walks", "Hound food"]


@pytest.mark.parametrize("mode", MODES)
def test_a_reversal_takes_the_rank_of_what_it_replaces(kennel, mode):
    new = kennel.store.add("Stay indoors", "Too cold outside.", supersedes=["memories/a.md"]).memory
    first, second = kennel.store.search("dog leash walks", mode=mode).hits[:2]
    assert (first.memory.id, first.match_source, second.succeeded_by) == (new.id, "successor", (new.id,))


@pytest.mark.parametrize("mode", BY_MEANING)
def test_archived_memories_and_sessions_come_only_when_asked_for(kennel, mode):
    kennel.store.archive("memories/a.md")
    kennel.note("s", "dog", title="Dog chat", type="session")
    assert kennel.titles("pooch", mode=mode) == ["Hound food"]
    assert set(kennel.titles("pooch", mode=mode, all=True)) == {"Dog walks", "Hound food"}
    assert kennel.titles("pooch", mode=mode, type="session") == ["Dog chat"]


@pytest.mark.parametrize("mode", MODES)
def test_an_id_comes_first(kennel, mode):
    cat = kennel.store.get("memories/c.md").memory
    first = kennel.store.search(f"dog {cat.uri}", mode=mode).hits[0]
    assert (first.memory.id, first.score) == (cat.id, 1)


@pytest.mark.parametrize("mode", MODES)
def test_min_score_drops_the_weaker_hits(kennel, mode):
    best, second = kennel.store.search("dog leash walks hound", mode=mode).hits[:2]
    assert kennel.titles("dog leash walks hound", mode=mode, min_score=best.score) == [best.memory.title]
    assert len(kennel.titles("dog leash walks hound", mode=mode, min_score=second.score)) == 2
    assert "--min-score" in kennel.store.search("dog leash walks hound", mode=mode, min_score=1).hints[0]


def test_a_revision_is_searched_by_meaning(kennel):
    kennel.git("rm", "-q", "memories/b.md")
    kennel.commit()
    assert kennel.titles("pooch") == ["Dog walks"]
    assert set(kennel.titles("pooch", at="HEAD~1")) == {"Dog walks", "Hound food"}


def test_another_repository_is_searched_by_meaning(kennel, tmp_path):
    other = type(kennel).create(tmp_path / "other")
    other.note("d", "dog", title="Dog")
    first, *rest = kennel.store.search("pooch", repo=str(other.root))
    assert (first.memory.title, first.repo, first.match_source, len(rest)) == ("Dog", "../other", "semantic", 2)


def test_keyword_mode_deep_and_list_never_ask_the_model(kennel, endpoint):
    endpoint.requests.clear()
    assert kennel.titles("pooch", mode="keyword") == []
    assert kennel.store.deep("pooch").total == 0
    assert kennel.store.list().total == 3
    assert endpoint.requests == []


def test_the_threshold_can_be_set(kennel):
    kennel.write(".mdmem.toml", "[semantic]\nthreshold = 0.95\n")
    assert kennel.titles("pooch") == []
    assert kennel.titles("dog") == ["Dog walks"]
    assert "--mode hybrid" in kennel.store.search("dog", mode="semantic").hints[0]


def test_a_memory_that_has_the_query_leads_one_that_is_only_near(kennel):
    filler = " ".join(f"filler{number}" for number in range(80))
    kennel.note("d", f"{filler} pooch", title="Minutes of the meeting")
    assert list(sources(kennel, "pooch").items())[:1] == [("Minutes of the meeting", "keyword")]


def test_the_snippet_of_a_hit_by_meaning_is_its_nearest_passage(kennel):
    kennel.note("d", "Tax forms are due. " * 22 + "\n\n" + "Brush the hound. " * 30, title="Chores")
    [hit] = (hit for hit in kennel.store.search("pooch") if hit.memory.title == "Chores")
    assert hit.passages[0].text.startswith("Brush the hound.")
    assert kennel.read("memories/d.md").split("\n")[hit.passages[0].line - 1].startswith("Brush")


def test_explain_shows_both_kinds_of_evidence(kennel):
    first, second = (hit["explain"] for hit in kennel.json("search", "dog", "--explain")["results"])
    assert first["evidence"]["words"] > second["evidence"]["words"] == 0
    assert second["meaning"]["similarity"] > second["meaning"]["threshold"]
    assert (list(first["terms"]), second["missing"]) == (["dog"], ["dog"])


def test_a_prompt_recalls_by_meaning_with_alerts_and_by_keyword_if_the_model_fails(served, endpoint):
    endpoint.synonyms = {"duplicate": "twice", "billing": "charged"}
    served.note("a", title="Charged twice", stale_after="2020-01-01")
    assert not served.store.recall_prompt("duplicate billing").hits
    served.store.index(embed=True)
    told = served.run("hook", "prompt", stdin='{"prompt": "duplicate billing"}').stdout
    assert "Charged twice" in told and "stale since" in told
    endpoint.reply = (400, "{}")
    recalled = served.store.recall_prompt("charged twice")
    assert len(recalled) == 1 and "keyword only" in recalled.warnings[0]
