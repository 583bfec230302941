import pytest

from mdmem import InvalidInputError

NOTES = {
    "ticket": "Checkout double charge, tracked as SHOP-91.",
    "other ticket": "Refund delay, tracked as SHOP-17.",
    "outage": "The outage of 2025-11-04 came from DNS.",
    "retry": "We can't retry a capture.",
    "paths": "See app/db/pool.py and the @acme/ui package at https://example.com/docs?page=2.",
    "snake": "Call load_user_cart before pricing.",
    "camel": "Call saveOrderDraft on blur.",
    "apart": "A user may load a cart, and save an order as a draft.",
    "queue": "The queue uses SQS.",
    "chinese": "订单服务使用消息队列",
    "japanese": "データベースの接続を確認する",
    "russian": "Мы используем очереди сообщений",
    "accents": "Le résumé de la Straße",
    "cpp": "The codec is written in C++ for speed.",
    "c": "The driver is written in C.",
    "constraint": "IntegrityError: NOT NULL constraint failed: users.email",
    "nullable": "A null price means free.",
    "version": "Python 3.10 is the oldest that works.",
    "later version": "Python 3.1 had 10 bugs.",
    "phrase": "The connection pool is not found when authentication fails.",
    "reversed": "A pool connection was found, but not by running authors.",
}


@pytest.fixture
def find(repo):
    for number, (name, body) in enumerate(NOTES.items()):
        repo.note(f"n{number}x", body, title='"…"', source=name, created="2020-01-01")
    return lambda query, **options: [hit.memory.source for hit in repo.store.search(query, **options)]


FIRST = {
    "SHOP-91": "ticket",
    "2025-11-04": "outage",
    "can't retry": "retry",
    'retry "capture': "retry",
    "app/db/pool.py": "paths",
    "pool.py": "paths",
    "@acme/ui": "paths",
    "https://example.com/docs?page=2": "paths",
    "load_user_cart": "snake",
    "loadUserCart": "snake",
    "load_user_cart()": "snake",
    "saveOrderDraft": "camel",
    "why does our job queue use SQS today": "queue",
    "消息": "chinese",
    "订": "chinese",
    "接続": "japanese",
    "очередь": "russian",
    "resume strasse": "accents",
    "re\u0301sume\u0301": "accents",
    "C++": "cpp",
    "NOT NULL": "constraint",
    "IntegrityError: NOT NULL constraint failed": "constraint",
    "python 3.10": "version",
    "(queue AND": "queue",
    "queue OR": "queue",
    "NOT queue": "queue",
    "title: queue*)": "queue",
    "runs": "reversed",
    "but": "reversed",
}


def test_whatever_is_pasted_finds_its_memory_first(find):
    assert {query: find(query)[:1] for query in FIRST} == {query: [name] for query, name in FIRST.items()}


EXACTLY = {
    "load cart": {"snake", "apart"},
    "order draft": {"camel", "apart"},
    "C++": {"cpp"},
    "tracked AND refund": {"other ticket"},
    "tracked NOT refund": {"ticket"},
    "tracked NOT SHOP-91": {"other ticket"},
    "NOT refund tracked": {"ticket"},
    "queue NOT SQS": set(),
    "(charge OR outage) AND tracked": {"ticket"},
    "charge OR outage AND dns": {"ticket", "outage"},
    "written AND NOT (codec OR zebra)": {"c"},
    "the AND queue": {"queue"},
    '"connection pool"': {"phrase"},
    '"not found"': {"phrase"},
    '"消息队列"': {"chinese"},
    "authenticat*": {"phrase"},
    "auth*": {"phrase", "reversed"},
    "runni*": {"reversed"},
    "load_us*": {"snake"},
    "pool.p*": {"paths"},
    "消息队*": {"chinese"},
    "tracked source:ticket": {"ticket"},
    'source:"other ticket"': {"other ticket"},
    "zebra": set(),
    "?!": set(),
}


def test_operators(find):
    assert {query: set(find(query)) for query in EXACTLY} == EXACTLY


def test_more_matching_words_rank_higher(find):
    assert find("tracked refund delay giraffe okapi") == ["other ticket", "ticket"]


def test_fields(repo):
    repo.store.add(
        "Cache rules", "About eviction.", tags=["perf"], type="decision", domain="backend/db", files=["a/b.py"]
    )
    repo.store.add("Eviction", "About cache rules.", description="Tuning notes")
    first = ("title:cache", 'title:"cache rules"', "body:eviction", "tag:perf", "cache type:decision", "domain:db")
    for query in (*first, "file:b.py", "perf", "backend", "b.py", "cache NOT type:note", "title:(cache OR zebra)"):
        assert repo.titles(query) == ["Cache rules"], query
    for query in ("body:cache", "tuning", "cache NOT tag:perf", "NOT tag:perf"):
        assert repo.titles(query) == ["Eviction"], query


def test_a_pasted_type_annotation_is_words(repo):
    repo.store.add("Schema", "Expected type:string for the price.")
    found = repo.store.search("expected type:string")
    assert (found.total, "decision, bugfix" in found.warnings[0]) == (1, True)


def test_a_date_finds_the_memory_written_that_day(repo):
    repo.store.add("Postmortem", created="2025-11-04")
    repo.store.add("Other", created="2025-12-01")
    assert repo.titles("2025-11-04") == ["Postmortem"]


def test_an_id_or_citation_comes_first_even_if_archived(repo):
    wanted = repo.store.add("Wanted", status="archived").memory
    repo.store.add("Mentions it", f"See {wanted.id} and {wanted.uri} about tokens.")
    for query in (wanted.id, wanted.id[:6], f"tokens ({wanted.uri}).", wanted.path):
        first = repo.store.search(query).hits[0]
        assert (first.memory.id, first.match_source) == (wanted.id, "id"), query


def test_literal_text_has_no_operators(find):
    assert set(find("tracked NOT refund", literal=True)) == {"ticket", "other ticket"}


@pytest.mark.parametrize(
    ("query", "limit"), [("a " * 5001, "10,000"), ("(" * 21 + "a" + ")" * 21, "20 levels")], ids=[1, 2]
)
def test_a_query_past_the_limits_is_refused(repo, query, limit):
    with pytest.raises(InvalidInputError, match=limit):
        repo.store.search(query)


def test_the_snippet_is_the_best_passage_and_its_line(repo):
    body = (
        "Intro about the cache.\n\n"
        + "Filler text.\n\n" * 30
        + "pad " * 80
        + "The cache stampede came at noon. "
        + "pad " * 80
    )
    path = repo.store.add("Incident", body).memory.path
    (passage,) = repo.store.search("cache stampedes").hits[0].passages
    assert [passage.text[start:end] for start, end in passage.highlights] == ["cache", "stampede"]
    assert "stampede" in repo.read(path).split("\n")[passage.line - 1]
    assert len(passage.text) < 200


def test_no_results_come_with_a_close_spelling(repo):
    repo.store.add("Database migrations", "Run them before deploying.")
    assert repo.store.search("databse").hints == ("Did you mean: database",)
    assert repo.store.search("xylophone").hints == ()


def test_a_version_is_found_with_or_without_its_v(repo):
    repo.store.add("Pin", "The client broke in v2.0.1, so we hold it back.")
    repo.store.add("Hosts", "Bind 10.2.0.1.")
    repo.store.add("Driver", "It needs at least 4.7 to build.")
    for query in ("2.0.1", "v2.0.1", "v2", "v2.0*"):
        assert repo.titles(query)[0] == "Pin", query
    assert repo.titles("v4.7") == ["Driver"]


def test_the_snippet_has_a_word_that_matched_only_as_a_whole(repo):
    repo.note("a", "Intro.\n\nWe validate the e-mail.")
    (passage,) = repo.store.search("email").hits[0].passages
    assert (passage.line, [passage.text[start:end] for start, end in passage.highlights]) == (3, ["e-mail"])


def test_a_short_id_written_by_hand_is_found_unless_it_is_a_word(repo):
    repo.note("a", id="ADR-7", title="Seventh")
    repo.note("b", id="404", title="Numbered")
    assert (repo.titles("adr-7"), repo.titles("404")) == (["Seventh"], [])
