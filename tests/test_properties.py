"""Seeded property tests of the parsers and the editor that mdmem has of its own."""

import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mdmem import InvalidInputError
from mdmem.files.compose import compose
from mdmem.files.parse import parse
from mdmem.files.splice import header_values, splice
from mdmem.search.syntax import Filter, leaves, parse_query
from tests.support import STRESS

examples = settings(max_examples=5000 if STRESS else 200)

SIGNS = [
    *"-:#'\"[]{},&*!|>%@`?~\\ \t\n",
    "---",
    "...",
    ": ",
    " #",
    "null",
    "no",
    "1e3",
    "\u2028",
    "\x85",
    "é",
    "a",
    "1",
]
TEXT = st.one_of(st.text(min_size=1), st.lists(st.sampled_from(SIGNS), min_size=1, max_size=6).map("".join))
VALUES = st.one_of(TEXT, st.lists(TEXT, min_size=1, max_size=3))
QUERY_PIECES = [
    *'()"*:-/ ',
    " AND ",
    " OR ",
    " NOT ",
    "title:",
    "body:",
    "tag:",
    "type:",
    "file:",
    "domain:",
    "cache",
    "the",
    "_",
    "消",
    "\u0301",
    "C++",
    "mdmem://",
]
QUERIES = st.one_of(st.text(), st.lists(st.sampled_from(QUERY_PIECES), max_size=12).map("".join))
ENTRIES = {
    "title": ["title: Plain\n", "Title:  'Quoted'  # note\n", "title: >\n  folded\n  text\n", "title:\n"],
    "tags": ["tags: [a, 'b']  # note\n", "tags: a, b\n", "tags:\n- a\n# between\n- b\n", "tags:\n    - a  # why\n"],
    "python": ["python: 3.10\n", "# a comment\n\npython: 0123\n"],
    "nested": ["nested:\n  title: inner\n  list: [1,\n    2]\n"],
}


@examples
@given(st.dictionaries(st.sampled_from(["title", "tags", "owner"]), VALUES))
def test_any_text_survives_writing_and_reading(values):
    text = compose(values, "Body")
    assert header_values(text) == values
    assert (yaml.safe_load(text[4 : text.rindex("---\n")]) or {}) == values


@examples
@given(
    st.data(),
    st.sampled_from(["title", "tags", "owner"]),
    st.one_of(st.just(""), VALUES),
    st.sampled_from(["\n", "\r\n"]),
)
def test_an_edit_reads_back_and_leaves_other_lines_byte_identical(data, key, value, ending):
    order = data.draw(st.permutations(list(ENTRIES)))
    pieces = ["---\n", *(data.draw(st.sampled_from(ENTRIES[name])) for name in order), "---\n\nBody\n---\ntitle: x"]
    pieces = [piece.replace("\n", ending) for piece in pieces]
    position = order.index(key) + 1 if key in order else len(pieces) - 1
    edited = splice("".join(pieces), {key: value})
    assert edited.startswith("".join(pieces[:position]))
    assert edited.endswith("".join(pieces[position + (key in order) :]))
    assert header_values(edited).get(key, "") == value


@examples
@given(
    st.sampled_from([b"", b"---\n", b"+++\n", b"\xff\xfe"]),
    st.one_of(
        st.binary(),
        st.lists(st.sampled_from([*SIGNS, "title", "files", "created", "\n---\n"])).map("".join).map(str.encode),
    ),
)
def test_any_bytes_give_a_memory_or_a_reason(start, rest):
    parsed = parse("memories/a.md", start + rest)
    assert parsed.memory.title if parsed.memory else parsed.problems


@examples
@given(QUERIES)
@example("NOT cache")
def test_a_query_with_a_word_always_asks_for_something(text):
    try:
        node = parse_query(text)
        asked = [*leaves(node), *(leaf for leaf in leaves(node, negated=True) if isinstance(leaf, Filter))]
    except InvalidInputError as error:
        assert "levels" in str(error)
    else:
        assert any(isinstance(leaf, Filter) or leaf.text for leaf in asked) or not any(map(str.isalnum, text))


def test_any_query_can_be_searched(repo):
    repo.store.add("The cache", "消息 in C++", tags=["cache"], files=["a/b"])
    store = repo.store

    @examples
    @given(QUERIES)
    def search(text):
        for results in (store.search(text, explain=True), store.deep(text)):
            assert results.total == len(results.hits) <= 1
            assert all(hit.score is None or 0 <= hit.score <= 1 for hit in results)

    search()
