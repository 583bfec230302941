from datetime import UTC, datetime, timedelta, timezone

from hypothesis import given, settings
from hypothesis import strategies as st

from mdmem.text.turns import Turn, changed_files, clean_text, read_turns, write_body

NINE = datetime(2026, 3, 1, 9, tzinfo=UTC)
BODY = """\
## Changed files

- `src/auth.py`: Hash once.
- `README.md`

## User, 2026-03-01 09:00:00 UTC

Why is login slow?

## Agent

## Cause

It hashes twice.
"""
PIECES = ["## User", "## Agent", ", 2026-03-01 09:00:00 UTC", "## Changed files", "- `x`: y", "\\", "\n", "\r", " "]
HOSTILE_TEXT = st.lists(st.sampled_from([*PIECES, "\0", "\u2028", "\xa0", "`", "é"])).map("".join)


def test_the_format_is_fixed():
    turns = [Turn("user", NINE, "Why is login slow?", 7), Turn("agent", None, "## Cause\n\nIt hashes twice.", 11)]
    files = {"src/auth.py": "Hash once.", "README.md": ""}
    assert write_body(turns, files) == BODY
    assert read_turns(BODY) == turns
    assert changed_files(BODY) == files


def test_a_time_keeps_its_instant():
    local = NINE.astimezone(timezone(timedelta(hours=5, minutes=30)))
    assert read_turns(write_body([Turn("user", local, "Hi")], {}))[0].time == NINE


def test_other_markdown_has_no_turns_or_files():
    body = "## User model\n\n- `a.py`: b\n"
    assert (read_turns(body), changed_files(body)) == ([], {})


def test_a_time_that_is_no_date_is_left_out():
    assert read_turns("## User, 2026-13-45 09:00:00 UTC\nHi") == [Turn("user", None, "Hi", 1)]


def test_paths_may_hold_backticks_and_colons():
    files = {"a`: b.py": "uses `x`: fine", "`c`": ""}
    assert changed_files(write_body([], files)) == files


@settings(max_examples=300)
@given(st.lists(HOSTILE_TEXT.filter(clean_text), max_size=3), HOSTILE_TEXT)
def test_text_never_forges_a_turn_or_a_file(texts, explanation):
    body = write_body([Turn("agent", NINE, text) for text in texts], {"a.py": explanation})
    turns = read_turns(body)
    assert [turn[:3] for turn in turns] == [("agent", NINE, clean_text(text)) for text in texts]
    assert list(changed_files(body)) == ["a.py"]
    for turn in turns:
        assert body.split("\n")[turn.line].endswith(turn.text.split("\n")[0])
