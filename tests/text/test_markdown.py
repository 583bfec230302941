import pytest

from mdmem.text.markdown import CodeSpan, Link, Markdown

TEXT = """\
# The `pool` ##

> - Call `` a`b `` and [the `guide`](docs/a%20b.md "Guide"),
>   then ![plan](plan.png) or [[Other note#Part|this]].

See [it][1], <https://example.com> and ![[chart.png]].

```sh title
[not](a-link.md) `nor code`
```

    [indented](code.md)

[1]: <notes/x y.md>
"""


def test_code_spans_and_links_have_their_place_in_the_source():
    markdown = Markdown(TEXT)
    assert markdown.code_spans == [CodeSpan("pool", 0, 7), CodeSpan("a`b", 2, 12), CodeSpan("guide", 2, 29)]
    assert markdown.links == [
        Link("inline", "docs/a%20b.md", 2, 23),
        Link("image", "plan.png", 3, 9),
        Link("wiki", "Other note#Part", 3, 30),
        Link("reference", "notes/x y.md", 5, 4),
        Link("autolink", "https://example.com", 5, 13),
        Link("embed", "chart.png", 5, 39),
        Link("definition", "notes/x y.md", 13, 0),
    ]
    assert [(fence.line, fence.end, fence.info) for fence in markdown.fences] == [(7, 10, "sh title")]


def test_prose_keeps_only_words_and_knows_where_they_are():
    prose = Markdown(TEXT).prose[1]
    assert prose.text.split() == ["Call", "and", "[the", "]", ",", "then", "or", "."]
    assert prose.position(prose.text.index("then")) == (3, 4)


@pytest.mark.parametrize("text", ["-\tone\n\t`two`", "> a\n`two`", "1. a\n\n   b\n\t`two` b", "é 🙂\n`two`\n==="])
def test_a_position_survives_tabs_and_lazy_lines(text):
    markdown = Markdown(text)
    (span,) = markdown.code_spans
    assert markdown.lines[span.line][span.column :].startswith("two")


def test_backticks_that_close_on_their_line_open_no_fence():
    markdown = Markdown("```make test``` runs it.\n\n[a](b.md)\n")
    assert ([link.target for link in markdown.links], markdown.fences) == (["b.md"], [])


def test_a_no_break_space_after_the_marks_still_makes_a_heading():
    assert [heading.text for heading in Markdown("#\u00a0Pool\n\n##\u00a0Why\n").headings] == ["Pool", "Why"]


def test_a_section_runs_to_the_next_heading_of_its_level():
    markdown = Markdown("Why\n---\na\n### More\n> ## Quoted\n\n~~~\n## Fenced\n~~~\n## Impact:\nb")
    assert (markdown.section("why"), markdown.section("impact")) == ((0, 2, 9), (9, 10, 11))
    assert markdown.section("quoted") is None


@pytest.mark.parametrize("mark", ["- ", "> ", "> - "])
def test_deep_nesting_hides_nothing_below_it(mark):
    assert [heading.text for heading in Markdown(f"{mark * 200}x\n\n# After\n").headings] == ["After"]
