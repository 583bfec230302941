from datetime import datetime, timedelta


def breakdowns(repo, query, **options):
    return {hit.memory.title: tuple(hit.breakdown.values()) for hit in repo.store.deep(query, **options)}


def test_points_add_up(repo):
    repo.note("2026-03-01-0930-supplier-comparison", "A comparison of suppliers, supplier by supplier.")
    (hit,) = repo.store.deep("Supplier comparison").to_dict()["results"]
    assert hit["points"] == 56
    assert hit["breakdown"] == {"filename": 20, "description": 30, "body": 6, "recency": 0}


def test_each_signal_by_itself(repo):
    old = {"created": "2020-01-01"}
    repo.note("a", title="Suppliers", description="About suppliers", **old)
    repo.note("b", "the supplier", title="Body", **old)
    repo.note("c", title="Described", description="A comparison", **old)
    repo.note("d", "the of", title="Tagged", tags="[supplier]", **old)
    repo.note("Supplier_Comparisons", title="Named", **old)
    assert breakdowns(repo, "supplier comparison") == {
        "Named": (20, 30, 0, 0),
        "Suppliers": (0, 15, 0, 0),
        "Described": (0, 15, 0, 0),
        "Body": (0, 0, 3, 0),
    }
    assert breakdowns(repo, "the supplier suppliers")["Body"] == (0, 0, 3, 0)
    assert breakdowns(repo, "the of") == {}


def test_a_heading_earns_as_the_body_that_it_is_part_of(repo):
    repo.note("2020-01-01-minutes", "# Supplier audit")
    assert breakdowns(repo, "supplier") == {"Supplier audit": (0, 0, 3, 0)}
    repo.note("2020-01-02-other", "Its segment takes in the older one.")
    assert breakdowns(repo, "supplier") == {"Supplier audit": (0, 0, 3, 0)}


def test_the_date_and_id_in_a_name_are_not_its_description(repo):
    repo.store.add("Prices", id="k7m2q9xw4bte", created="2020-03-01")
    assert breakdowns(repo, "2020") == {"Prices": (20, 0, 0, 0)}


def test_recency_falls_evenly_and_is_no_match_alone(repo):
    for days in (0, 3.5, 8):
        repo.store.add(f"Age {days}", "supplier", created=datetime.now().astimezone() - timedelta(days))
    repo.store.add("Fresh but unrelated")
    assert [points[3] for points in breakdowns(repo, "supplier").values()] == [5, 2.5, 0]


def test_weights_come_from_the_settings_and_bm25_breaks_ties(repo):
    repo.write(".mdmem.toml", "[deep]\nbody = 7\nrecency = 0\n")
    repo.store.add("Once", "supplier and much other text around it")
    repo.store.add("Often", "supplier supplier supplier", created="2020-01-01")
    assert list(breakdowns(repo, "supplier").items()) == [("Often", (0, 0, 7, 0)), ("Once", (0, 0, 7, 0))]


def test_everything_is_searched_and_marked(repo):
    old = repo.store.add("Supplier old").memory
    repo.store.add("Replacement", supersedes=old.id)
    repo.store.add("Supplier archived", status="archived")
    repo.store.add("Supplier private", private=True, type="task")
    text = repo.run("deep", "supplier").stdout
    assert all(mark in text for mark in ("old [superseded by", "archived [archived]", "private [private]"))
    assert list(breakdowns(repo, "supplier", type="task")) == ["Supplier private"]
    assert set(breakdowns(repo, "supplier NOT (old OR archived)")) == {"Supplier private"}


def test_sort_by_score_gives_the_order_of_search_and_keeps_the_points(repo):
    repo.note("cache-eviction", "Notes on many things. " * 20 + "Eviction came up.", created="2020-01-01")
    repo.note("b", "The cache eviction policy is LRU.", title="Cache eviction policy", created="2020-01-02")
    repo.note("c", "Eviction is rare.", created="2020-01-03")
    by_points, by_score = (repo.store.deep("cache eviction", sort=sort) for sort in ("relevance", "score"))
    searched = repo.store.search("cache eviction")
    assert [(hit.memory.id, hit.score) for hit in by_score] == [(hit.memory.id, hit.score) for hit in searched]
    assert [hit.memory.id for hit in by_points] != [hit.memory.id for hit in by_score]
    assert {hit.memory.id: hit.points for hit in by_score} == {hit.memory.id: hit.points for hit in by_points}
