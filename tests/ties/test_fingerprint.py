import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mdmem.code.fingerprint import fingerprint, source_lines

CODE = 'def greet(name):\n    if name:\n        say("héllo – “you”")\n    return name\n'


def stamp(content):
    lines = source_lines(content if isinstance(content, bytes) else content.encode())
    return fingerprint(lines, [(0, len(lines))])


def test_the_hash_is_that_of_the_stored_memories():
    assert stamp(CODE) == "c7a389d1851d"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_encoding_does_not_matter(encoding):
    assert stamp(CODE.encode(encoding)) == stamp(CODE)


@settings(derandomize=True, deadline=None, database=None)
@given(*(st.text(" \t", max_size=6),) * 2, st.sampled_from(["\n", "\r\n", "\r"]), st.integers(1, 3))
def test_layout_does_not_matter(margin, trailing, ending, spacing):
    assert stamp("".join(margin + line + trailing + ending * spacing for line in CODE.splitlines())) == stamp(CODE)


def test_nesting_and_inner_space_matter():
    assert stamp(CODE.replace("    return", "        return")) != stamp(CODE)
    assert stamp(CODE.replace("héllo ", "héllo  ")) != stamp(CODE)


@pytest.mark.parametrize(
    "reformatted",
    [
        "def f(\n    a,\n    b,\n):\n    return g([a, b])\n",
        "def f(a,\n      b):\n    return g(\n        [\n            a,\n            b\n        ]\n    )\n",
        "def f(  # noqa: E501\n    a, b\n):\n    return g([a, b])  # type: ignore[arg-type]\n",
    ],
)
def test_wrapped_lists_and_words_to_a_linter_do_not_matter(reformatted):
    assert stamp(reformatted) == stamp("def f(a, b):\n    return g([a, b])\n")


@pytest.mark.parametrize(
    ("one", "other"),
    [("f(a)  # safe", "f(a)  # unsafe"), ('f(" # noqa", 1)', 'f(" # noqa", 2)'), ("x = (a,)", "x = (a)")],
)
def test_other_comments_strings_and_commas_matter(one, other):
    assert stamp(one) != stamp(other)


def test_a_form_feed_does_not_start_a_line():
    assert source_lines("a\x0cb\u2028c\nd".encode()) == ["a\x0cb\u2028c", "d"]


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("get('a', 'b')", 'get("a", "b")', True),
        ("echo '$HOME'", 'echo "$HOME"', False),
        ("puts '#{name}'", 'puts "#{name}"', False),
        ("""say("it is 'a'")""", """say('it is "a"')""", False),
    ],
)
def test_the_kind_of_quotes_counts_only_where_it_can_matter(one, other, same):
    assert (fingerprint([one], [(0, 1)]) == fingerprint([other], [(0, 1)])) == same
