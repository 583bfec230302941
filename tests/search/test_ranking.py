import pytest

from tests.search.team import TEAM, answers, right_by_band, write_team

FILLER = " ".join(f"filler{number}" for number in range(60))


@pytest.mark.parametrize(
    ("query", "signal", "better", "worse"),
    [
        ("cache", "prominence", f"cache {FILLER}", f"{FILLER} cache"),
        ("cache miss rate", "pairs", f"{FILLER} cache miss x y", f"{FILLER} cache x miss y"),
        ("cache miss", "passage", f"{FILLER} miss cache {FILLER}", f"{FILLER} miss {FILLER} cache"),
        ("cache compress", "related words", "cache compressor", "cache invalidation"),
        ("not found", "verbatim", f"{FILLER} not found", f"{FILLER} found not"),
    ],
    ids=lambda value: value[:14],
)
def test_each_signal_decides_between_equals(repo, query, signal, better, worse):
    repo.note("a", better, title="One", created="2020-01-01")
    repo.note("b", worse, title="Other", created="2021-01-01")
    first, second = repo.store.search(query, explain=True)
    assert first.memory.title == "One"
    assert first.explanation[signal] > second.explanation.get(signal, 0)


def test_a_title_outweighs_a_body(repo):
    repo.store.add("Cache", "About eviction.")
    repo.store.add("Eviction", "About the cache, and the cache again.")
    assert repo.titles("cache") == ["Cache", "Eviction"]


def test_irregular_verbs_match_their_other_forms(repo):
    repo.store.add("We chose SQS", "It was written up in May.")
    assert repo.titles("choose") == repo.titles("wrote") == repo.titles("chos*") == ["We chose SQS"]


def test_a_word_that_any_request_holds_counts_less(repo):
    repo.store.add("Redis", created="2020-01-01")
    repo.store.add("Changes", created="2021-01-01")
    assert repo.titles("change redis") == ["Redis", "Changes"]


@pytest.mark.parametrize("size", [1, 5, 40])
def test_a_weak_best_hit_looks_weak_in_a_store_of_any_size(repo, size):
    write_team(repo, size)
    queries = (TEAM.documents[0]["title"], "usable token", "my bike has a leak in the front tyre, where is the pump")
    exact, partial, stray = (repo.store.search(query).hits[0].score for query in queries)
    assert exact > 0.9 > partial > 0.5 > stray


@pytest.mark.parametrize("size", [15, 40])
def test_the_top_hit_is_right_more_often_band_by_band(repo, size):
    write_team(repo, size)
    excellent, good, moderate, weak = right_by_band(answers(repo, "keyword"))
    assert excellent > good > moderate > 0.25 > weak
    assert excellent > 0.9


def test_explain_names_the_terms_found_and_missed(repo):
    write_team(repo, 5)
    text = repo.run("search", "sqs zebra", "--explain").stdout
    assert all(part in text for part in ("signals: bm25", "strength", "terms: sqs", "missing: zebra"))
    assert "explain" not in repo.store.search("sqs").to_dict()["results"][0]
