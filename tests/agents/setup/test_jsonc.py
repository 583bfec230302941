import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mdmem.agents.setup import jsonc

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["", "a//b", "/* c */", '"}', "é,"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["a", "b/", "//"]), inner),
    max_leaves=6,
)
OBJECTS = st.dictionaries(st.sampled_from(["a", "b", "http://c"]), VALUES)


@settings(derandomize=True, deadline=None, database=None)
@given(OBJECTS, VALUES, st.sampled_from([None, 2, 4, "\t"]), st.sampled_from(["\n", "\r\n"]))
def test_an_insertion_means_what_it_should_and_its_removal_restores_the_text(members, value, indent, newline):
    text = (json.dumps(members, indent=indent) + "\n").replace("\n", newline)
    inserted = jsonc.insert(text, [], "new", value)
    assert json.loads(inserted) == {**members, "new": value}
    assert "\n" not in inserted.replace(newline, "")
    assert jsonc.remove(inserted, ["new"]) == text
    for key in members:
        assert json.loads(jsonc.remove(inserted, [key])).keys() == {*members, "new"} - {key}


@pytest.mark.parametrize(
    "text",
    [
        '{\n  "a": 1 // one\n}\n',
        '{\n  "a": 1, // one\n}\n',
        '{\n  "a": 1\n  // "b": 2,\n}\n',
        "{\n  // nothing yet\n}\n",
        '// head\n{ /* x */ "a": [1, 2,], }',
        '{\r\n\t"a": 1 // one\r\n}\r\n',
    ],
)
def test_comments_and_trailing_commas_survive(text):
    inserted = jsonc.insert(text, [], "new", {"k": [1]})
    assert jsonc.load(inserted) == {**jsonc.load(text), "new": {"k": [1]}}
    assert jsonc.remove(inserted, ["new"]) == text


def test_a_comment_stays_on_the_line_it_describes():
    assert jsonc.insert("[\n  1 // one\n]", [], None, 2) == "[\n  1, // one\n  2\n]"


@pytest.mark.parametrize("text", ["{", '{"a" 1}', '{"a": 1 "b": 2}', "{,}", "[1,,]", "{a: 1}", "{} {}", "{} /* open"])
def test_broken_text_is_refused_with_its_place(text):
    with pytest.raises(json.JSONDecodeError, match="line 1"):
        jsonc.load(text)


def test_a_comment_that_ends_in_unusual_space_stays_a_comment():
    assert jsonc.load(jsonc.insert("{ // note\u00a0\n}", (), "a", 1)) == {"a": 1}
