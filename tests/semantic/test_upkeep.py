"""Embedding, catching up, and what happens when the model fails."""

import shutil

import pytest

from mdmem.model.errors import MdmemError
from tests.pages import OPERATIONS


@pytest.fixture
def shop(served, endpoint):
    endpoint.synonyms = {"courier": "queue"}
    served.note("queue", "SQS", title="Queue")
    served.note("cache", "Redis", title="Cache")
    served.commit()
    return served


def test_embedding_makes_hybrid_the_default(shop, endpoint):
    assert (shop.titles("courier"), endpoint.requests) == ([], [])
    done = shop.run("index", "--embed")
    assert "Embedded 2 memories" in done.stdout
    assert "Embedding 2/2" in done.stderr
    assert shop.titles("courier") == ["Queue"]
    assert {request["authorization"] for request in endpoint.requests} == {"Bearer a-key"}
    assert shop.store.index(embed=True, rebuild=True).embedded == 0
    assert shop.git("status", "--porcelain") == ""


def test_deleting_the_vectors_goes_back_to_keywords(shop):
    shop.store.index(embed=True)
    shutil.rmtree(shop.root / ".git" / "mdmem-vectors")
    assert shop.titles("courier") == []
    assert shop.titles("courier", mode="hybrid") == ["Queue"]


def test_branches_worktrees_and_renames_embed_nothing_twice(shop, endpoint, tmp_path):
    shop.store.index(embed=True)
    shop.git("switch", "-qc", "topic")
    shop.note("queue", "Kafka", title="Queue")
    shop.git("mv", "memories/cache.md", "memories/moved.md")
    shop.commit()
    assert shop.titles("courier") == ["Queue"]
    shop.git("switch", "-q", "main")
    assert shop.titles("courier") == ["Queue"]
    shop.git("worktree", "add", "-q", tmp_path / "second", "topic")
    assert type(shop)(tmp_path / "second").titles("courier") == ["Queue"]
    assert [endpoint.texts.count(text) for text in ("Queue. SQS", "Queue. Kafka", "Cache. Redis")] == [1, 1, 1]


def test_a_search_sees_an_edit_by_meaning(shop):
    shop.store.index(embed=True)
    shop.note("queue", "none", title="Threads")
    shop.note("new", "queue", title="Jobs")
    found = shop.store.search("courier")
    assert ([hit.memory.title for hit in found], found.warnings) == (["Jobs"], ())


@pytest.mark.parametrize("mode", ["semantic", "hybrid"])
def test_a_backlog_is_told_and_competes_by_keyword(shop, endpoint, mode):
    shop.store.index(embed=True)
    shop.note("slow", "Our courier is sluggish.", title="Broker")
    endpoint.stall_on = "sluggish"
    found = shop.store.search("courier", mode=mode)
    assert {hit.memory.title: hit.match_source for hit in found} == {"Broker": "keyword", "Queue": "semantic"}
    assert found.warnings[0].startswith("1 of 3 memories are not yet in the semantic index")
    endpoint.stall_on = None
    assert shop.store.index(embed=True).embedded == 1
    assert shop.store.search("courier", mode=mode).warnings == ()


@pytest.mark.parametrize("mode", ["semantic", "hybrid"])
def test_when_the_model_fails_keyword_results_come_with_the_reason(shop, endpoint, mode):
    shop.store.index(embed=True)
    endpoint.reply = (503, "")
    found = shop.json("search", "queue", "--mode", mode)
    assert found["results"] == shop.store.search("queue", mode="keyword").to_dict()["results"] != []
    assert "keyword only" in found["warnings"][0]
    assert "status 503" in found["warnings"][0]


def test_a_server_that_never_answers_does_not_hold_a_search(shop, endpoint, monkeypatch):
    monkeypatch.setattr("mdmem.reader.vectors._SEARCH_PATIENCE_SECONDS", 0.05)
    endpoint.stall_on = "memory"
    found = shop.store.search("queue", mode="hybrid")
    assert (found.total, "gave no answer" in found.warnings[0]) == (1, True)


def test_a_failed_embedding_is_an_error_and_changes_no_default(shop, endpoint):
    endpoint.reply = (401, "")
    assert "status 401" in shop.run("index", "--embed", status=1).stderr
    assert shop.store.search("queue").warnings == ()


def test_damaged_vectors_are_made_again(shop):
    shop.store.index(embed=True)
    for path in (shop.root / ".git" / "mdmem-vectors").glob("*.sqlite"):
        path.write_bytes(b"junk" * 999)
    found = shop.store.search("courier")
    assert (found.total, "damaged" in found.warnings[0]) == (1, True)


def test_a_repository_cannot_name_an_endpoint(repo, endpoint, tmp_path):
    repo.write(".mdmem.toml", f'[semantic]\nendpoint = "{endpoint.url}"\nmodel = "small"\n')
    repo.note("queue", "SQS", title="Queue")
    empty = {"HF_HUB_CACHE": str(tmp_path / "hub")}
    found = repo.json("search", "queue", "--mode", "hybrid", env=empty)
    assert (found["total"], endpoint.requests) == (1, [])
    assert "semantic.endpoint is ignored" in found["warnings"][0]


def test_a_search_downloads_nothing(repo, endpoint, tmp_path):
    repo.note("queue", "SQS", title="Queue")
    hub = {"HF_HUB_CACHE": str(tmp_path / "hub"), "HF_ENDPOINT": endpoint.url}
    found = repo.json("search", "queue", "--mode", "semantic", env=hub)
    assert (found["total"], endpoint.connections) == (1, 0)
    assert "mdmem index --embed" in found["warnings"][0]


def test_an_endpoint_needs_a_model_name(repo, endpoint, monkeypatch):
    monkeypatch.setenv("MDMEM_SEMANTIC_ENDPOINT", endpoint.url)
    with pytest.raises(MdmemError, match="Name the model"):
        repo.store.index(embed=True)


def test_without_the_extra_a_search_says_what_to_install(repo, tmp_path):
    repo.note("queue", "SQS", title="Queue")
    (tmp_path / "numpy.py").write_text("raise ImportError(name='numpy')")
    without = {"PYTHONPATH": str(tmp_path)}
    found = repo.json("search", "queue", "--mode", "hybrid", env=without)
    assert (found["total"], "[semantic]" in found["warnings"][0]) == (1, True)
    assert "[semantic]" in repo.run("index", "--embed", status=1, env=without).stderr


def test_the_cache_is_pruned_and_keeps_what_is_in_use(repo, endpoint, monkeypatch):
    def size():
        return sum(file.stat().st_size for file in (repo.root / ".git/mdmem-vectors").glob("*.sqlite"))

    monkeypatch.setenv("MDMEM_SEMANTIC_ENDPOINT", endpoint.url)
    monkeypatch.setenv("MDMEM_SEMANTIC_MODEL", "small")
    for number in range(100):
        repo.note(f"note{number}", f"Fact number {number}.")
    repo.store.index(embed=True)
    full = size()
    for number in range(5, 100):
        (repo.root / f"memories/note{number}.md").unlink()
    assert repo.store.index(embed=True).embedded == 0
    pruned = size()
    assert repo.store.index(embed=True, rebuild=True).embedded == 0
    assert size() < pruned < full / 4


def test_an_edit_of_a_long_note_embeds_only_its_section_again(served, endpoint):
    served.write("memories/operations.md", OPERATIONS)
    assert served.store.index(embed=True).embedded == 1
    served.replace("memories/operations.md", "three times", "four times")
    endpoint.requests.clear()
    served.store.index(embed=True)
    texts = [text for text in endpoint.texts if "Operations" in text]
    assert texts and all(text.startswith("Operations Retries. ") for text in texts)
    assert served.store.search("payment retried minute", mode="hybrid").hits[0].section.anchor == "retries"
