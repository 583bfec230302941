"""The default model, on the small store that comes with the benchmark."""

import json
import shutil
import statistics
import subprocess
import sys

import pytest

from benchmarks.metrics import ndcg_at_10
from tests.search.team import TEAM, answers, right_by_band, write_team


@pytest.fixture
def team(repo, real_model):
    write_team(repo)
    repo.store.index(embed=True)
    return repo


def test_meaning_finds_what_words_miss_and_scores_say_how_surely(team):
    found = {mode: answers(team, mode) for mode in ("keyword", "semantic", "hybrid")}
    ndcg = {
        mode: statistics.mean(
            ndcg_at_10([hit.memory.source for hit in hits], query["relevant"])
            for query, hits in each
            if query["relevant"]
        )
        for mode, each in found.items()
    }
    assert min(ndcg["semantic"], ndcg["hybrid"]) > ndcg["keyword"] + 0.1
    excellent, good, moderate, weak = right_by_band(found["hybrid"])
    assert min(excellent, good) > 0.85
    assert moderate > weak
    unrelated = ("nonsense", "unrelated")
    assert [query["query"] for query, hits in found["semantic"] if hits and query["id"].startswith(unrelated)] == []


@pytest.mark.parametrize("size", [1, 5])
def test_a_very_small_store(repo, real_model, size):
    write_team(repo, size)
    repo.store.index(embed=True)
    title = TEAM.documents[0]["title"]
    assert repo.store.search(title).hits[0].score >= 0.9
    assert sources(repo, "how soon must people log in again, when does their JWT run out")[0] == (title, "semantic")
    assert repo.titles("recipe for banana bread") == []


def sources(repo, query):
    return [(hit.memory.title, hit.match_source) for hit in repo.store.search(query)]


def test_from_the_command_line(repo, real_model):
    write_team(repo, 6)
    assert "No results found." in repo.run("search", "duplicate billing").stdout
    assert "Embedded 6 memories" in repo.run("index", "--embed").stdout
    done = repo.run("search", "duplicate billing", "--explain")
    assert done.stdout.startswith("1. Checkout charged some customers twice")
    assert ("meaning: similarity" in done.stdout, done.stderr) == (True, "")
    assert "No results found." in repo.run("search", "qwxz plkj vbnm").stdout


def test_a_language_that_the_model_does_not_know_is_searched_by_keyword(repo, real_model):
    repo.store.add("订单服务使用消息队列", "我们选择了它，因为没有人想维护中间件。")
    repo.store.add("Пароли хешируются", "Мы используем соль для защиты учётных данных.")
    repo.store.index(embed=True)
    for query in ("价格用什么数据类型", "明天天气怎么样", "рецепт бананового хлеба"):
        assert repo.titles(query) == [], query
    for query in ("消息", "защита паролей"):
        assert repo.store.search(query).hits == repo.store.search(query, mode="keyword").hits != ()


def test_a_model_in_a_folder_and_its_loss(repo, real_model, tmp_path, monkeypatch):
    folder = shutil.copytree(real_model, tmp_path / "model")
    monkeypatch.setenv("MDMEM_SEMANTIC_MODEL", str(folder))
    write_team(repo, 6)
    repo.store.index(embed=True)
    assert repo.titles("duplicate billing")[0] == "Checkout charged some customers twice"
    (folder / "tokenizer.json").write_text("junk")
    found = json.loads(repo.spawn("search", "sqs", "--json").stdout)
    assert (found["total"], "cannot be loaded" in found["warnings"][0]) == (1, True)


def test_keyword_mode_loads_no_model(repo, real_model):
    write_team(repo, 2)
    repo.store.index(embed=True)
    program = "import sys, mdmem; assert mdmem.Store.open().search('sqs', mode='keyword').total; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], cwd=repo.root, text=True).split()
    assert {"numpy", "onnxruntime", "tokenizers", "huggingface_hub", "mdmem.semantic"}.isdisjoint(modules)


def test_the_prompt_hook_recalls_more_by_meaning_and_answers_no_more_chatter(repo, real_model):
    write_team(repo)
    chatter = ["thanks, that works", "add a dark mode toggle", "write a haiku about the sea", "qzvx jkwpf trzb"]

    def recalled():
        store = repo.store
        offered = ((query, store.recall_prompt(query["query"])) for query in TEAM.queries if query["relevant"])
        assert not any(store.recall_prompt(prompt).hits for prompt in chatter)
        return sum(any(hit.memory.source in query["relevant"] for hit in hits) for query, hits in offered)

    by_keyword = recalled()
    repo.store.index(embed=True)
    assert recalled() > by_keyword
