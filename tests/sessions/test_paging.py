import pytest

from mdmem.model.errors import InvalidInputError
from mdmem.sessions import extract
from mdmem.sessions.paging import PAGE_BYTES, split_pages
from mdmem.text.turns import read_turns
from tests.sessions.samples import claude, write_lines

PROMPTS = [f"Question {number}:" + " word" * 500 for number in range(20)]


@pytest.fixture
def parts(repo, tmp_path, monkeypatch):
    monkeypatch.setattr(extract, "PART_BYTES", 2 * PAGE_BYTES)
    path = write_lines(tmp_path / "a.jsonl", *(claude("user", text, sessionId="session-1") for text in PROMPTS))
    return repo.store.sync_sessions(path).extracts


def test_pages_run_through_every_part_of_a_session(repo, parts):
    pages = [repo.store.page("session-1", number + 1) for number in range(repo.store.page("session-1").count)]
    assert len(pages) > len(parts) > 1
    assert [turn.text for page in pages for turn in read_turns(page.text)] == PROMPTS
    assert pages[-1].to_dict().items() >= {"id": parts[-1].id, "page": len(pages), "body": pages[-1].text}.items()
    assert repo.store.page(parts[-1].id).hit.memory.id == parts[-1].id


@pytest.mark.parametrize("number", [0, 99])
def test_a_page_that_does_not_exist(repo, parts, number):
    with pytest.raises(InvalidInputError, match="pages are 1 to"):
        repo.store.page("session-1", number)


def test_promoting_one_part_names_the_others(repo, parts):
    assert parts[1].id in repo.store.promote("session-1").warnings[0]


@pytest.mark.parametrize("body", ["", "x" + "語" * 9000, "line\n" * 9000], ids=len)
def test_pages_lose_nothing(body):
    pages = list(split_pages(body))
    assert "".join(pages) == body
    assert max(len(page.encode()) for page in pages) <= PAGE_BYTES
