from datetime import timedelta

import pytest

from mdmem.model.memory import MAX_MEMORY_BYTES
from mdmem.sessions.extract import Extractor
from mdmem.sessions.places import Places
from mdmem.sessions.transcript import Edited, Session, Utterance
from mdmem.text.turns import changed_files, read_turns
from tests.sessions.samples import NINE, TOKEN, dialogue, redacted


@pytest.fixture
def extract(tmp_path):
    extractor = Extractor(Places(tmp_path, None), redacted)
    return lambda *events: list(extractor.drafts(Session("codex", "t1"), events, NINE))


def test_a_long_session_is_split_and_nothing_is_cut(extract):
    said = [Utterance("user", NINE + timedelta(minutes=number), f"{number} " + "語" * 9000) for number in range(60)]
    parts = extract(*said)
    assert [part.extra.get("part") for part in parts] == [None, 2, 3]
    assert len({part.id for part in parts}) == 3
    assert parts[1].title == f"{parts[0].title} (part 2)"
    assert [part.created for part in parts] == [read_turns(part.body)[0].time for part in parts]
    assert [turn for part in parts for turn in dialogue(part)] == [("user", each.text) for each in said]
    assert extract(*said[:30])[0] == parts[0]


def test_one_long_message_is_split_between_words(extract):
    words = [f"w{number}" for number in range(200_000)]
    parts = extract(Utterance("user", NINE, " ".join(words)))
    assert max(len(part.body.encode()) for part in parts) < MAX_MEMORY_BYTES
    assert [word for part in parts for _, text in dialogue(part) for word in text.split()] == words


def test_more_files_than_frontmatter_holds_go_to_further_parts(extract):
    paths = [f"{'folder/' * 20}{number}.py" for number in range(700)]
    parts = extract(Utterance("user", NINE, "Rename it all"), *map(Edited, paths))
    assert [path for part in parts for path in changed_files(part.body)] == paths
    assert max(sum(len(tie.path) for tie in part.files) for part in parts) < 32 * 1024


def test_a_secret_is_redacted_before_shortening_could_disguise_it(extract):
    [draft] = extract(
        Utterance("user", NINE, "x" * 75 + f"={TOKEN}"), Utterance("agent", NINE, "y" * 275 + f"={TOKEN}"), Edited("a")
    )
    assert TOKEN[:10] not in repr(draft)


def test_what_follows_an_unclosed_private_tag_stays_in_its_turn_and_out_of_the_title(extract):
    [draft] = extract(Utterance("user", NINE, "Hi <private>my address"), Utterance("agent", NINE, "Hello"))
    assert (draft.title, draft.private) == ("Hi", True)
    assert dialogue(draft) == [("user", "Hi <private>my address"), ("agent", "Hello")]


def test_silence_gives_no_extract(extract):
    assert extract(Utterance("user", NINE, " \n"), Edited("a.py")) == []
