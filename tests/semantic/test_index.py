import subprocess
import sys

import pytest

pytest.importorskip("numpy")

from mdmem.files.parse import parse
from mdmem.semantic.endpoint import EndpointModel
from mdmem.semantic.index import Embeddable, SemanticIndex
from mdmem.semantic.passages import passages_of

LONG = " ".join(f"Sentence {number} is about filler." for number in range(3000))


def memory(body):
    return parse("memories/n1.md", f"---\ntitle: n 1\n---\n{body}".encode()).memory


def document(body):
    return Embeddable(f"hash of {body}", lambda: passages_of(memory(body)))


@pytest.fixture
def open_index(endpoint, tmp_path):
    def open_index(model="small"):
        index = SemanticIndex(EndpointModel(endpoint.url, model), tmp_path, patience=60)
        endpoint.requests.clear()
        return index

    return open_index


def test_the_nearest_passage_speaks_for_a_memory(open_index):
    index = open_index()
    vectors = index.vectors_of([document("red " * 90 + "green " * 90), document("green blue")])
    long, missing, short = index.compare("green", [vectors[0], None, vectors[1]]).memories
    assert (long.similarity, long.passage) == (pytest.approx(1, abs=0.01), 1)
    assert long.opening <= 0 < short.opening == short.similarity < 0.8
    assert missing is None


def test_cached_memories_are_neither_read_nor_embedded(open_index, endpoint):
    first = open_index().vectors_of([document("one")])
    assert open_index().vectors_of([Embeddable("hash of one", pytest.fail)]) == first
    assert endpoint.texts == []


def test_an_edit_embeds_only_the_new_passage(open_index, endpoint):
    open_index().vectors_of([document("red " * 90 + "green " * 90)])
    open_index().vectors_of([document("red " * 90 + "blue " * 90)])
    assert endpoint.texts == [("blue " * 90).strip()]


def test_each_model_has_its_own_vectors(open_index, endpoint):
    open_index().vectors_of([document("one")])
    open_index("large").vectors_of([document("one")])
    assert endpoint.texts == ["one"]
    endpoint.dimensions = 64
    open_index().vectors_of([document("one")])
    assert endpoint.texts == ["one"]


def test_catching_up_stops_when_time_runs_out(open_index, endpoint):
    index = open_index()
    [done] = index.vectors_of([document("done")])
    endpoint.stall_on = "slow"
    assert index.vectors_of([document("slow"), document("later"), document("done")], seconds=0.05) == [None, None, done]


def test_a_killed_run_resumes_within_a_long_memory(open_index, endpoint, tmp_path):
    (tmp_path / "body").write_text(LONG)
    endpoint.stall_on = "Sentence 2500 "
    program = (
        "import pathlib, sys; from mdmem.semantic import endpoint, index, passages\n"
        "from mdmem.files.parse import parse\n"
        "folder = pathlib.Path(sys.argv[2]); memory = parse('n 1.md', (folder / 'body').read_bytes()).memory\n"
        "index.SemanticIndex(endpoint.EndpointModel(sys.argv[1], 'small'), folder, 60)"
        ".vectors_of([index.Embeddable('hash', lambda: passages.passages_of(memory))])"
    )
    with subprocess.Popen([sys.executable, "-c", program, endpoint.url, tmp_path]) as process:
        stalled = endpoint.stalled.wait(60)
        process.kill()
    assert stalled
    endpoint.stall_on = None
    assert open_index().vectors_of([document(LONG)])[0]
    assert not any("Sentence 2000 " in text for text in endpoint.texts)
    assert any("Sentence 2500 " in text for text in endpoint.texts)
