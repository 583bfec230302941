import pytest

from mdmem import InvalidInputError
from mdmem.files.splice import splice

HAND_WRITTEN = """\
---
# Reviewed each spring
Title:   'Old title'   # keep short
decided: 2025-06-01
python: 3.10
commit: 0123456
tags: [ "db", perf ]  # sorted
files:
- a.py  # the entry point
# the rest
- b.py
---

Body.
"""


@pytest.mark.parametrize(
    ("values", "old", "new"),
    [
        ({"tags": ["db", "perf", "no"]}, '[ "db", perf ]', '[ "db", perf, "no" ]'),
        ({"title": "It's new"}, "'Old title'", "'It''s new'"),
        ({"files": ["a.py", "b.py", "c.py"]}, "- b.py\n", "- b.py\n- c.py\n"),
        ({"files": ["a.py"]}, "- b.py\n", ""),
        ({"files": ["b.py"]}, "- a.py  # the entry point\n", ""),
        ({"tags": []}, 'tags: [ "db", perf ]  # sorted\n', ""),
        ({"domain": "a: b"}, "- b.py\n", '- b.py\ndomain: "a: b"\n'),
        ({"python": "3.10"}, "", ""),
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_only_the_lines_of_the_key_change(values, old, new, ending):
    expected = HAND_WRITTEN.replace(old, new).replace("\n", ending)
    assert splice(HAND_WRITTEN.replace("\n", ending), values) == expected


def test_mixed_line_endings_survive():
    assert splice("---\r\na: 1\n---\r\nx\ny\r\n", {"b": "two"}) == "---\r\na: 1\nb: two\r\n---\r\nx\ny\r\n"


def test_a_file_without_frontmatter_gets_one_block():
    assert (
        splice("# Notes\n", {"tags": ["a"], "status": "archived"})
        == "---\ntags: [a]\nstatus: archived\n---\n\n# Notes\n"
    )


def test_a_folded_value_is_replaced_whole():
    assert (
        splice("---\ndescription: >\n  one\n\n  two\nb: 1\n---\n", {"description": "x"})
        == "---\ndescription: x\nb: 1\n---\n"
    )


def test_a_new_hash_changes_one_line():
    text = "---\nfiles:\n  - path: 'a.py'  # core\n    symbol: f\n    hash: aaa\n---\n"
    assert splice(text, {"files": [{"path": "a.py", "symbol": "f", "hash": "bbb"}]}) == text.replace("aaa", "bbb")


def test_toml_keeps_its_comments_and_tables():
    text = '+++\ntitle = "A"  # short\ntags = ["x"]\n\n[extra]\nrelease = true\n+++\nBody'
    edited = splice(text, {"tags": ["x", "y"], "status": "archived"})
    assert edited == text.replace('["x"]\n', '["x", "y"]\nstatus = "archived"\n')


def test_an_edit_that_would_change_another_key_is_refused():
    with pytest.raises(InvalidInputError, match="by hand"):
        splice("---\ntitle: &name Old\nalias: *name\n---\n", {"title": "New"})
