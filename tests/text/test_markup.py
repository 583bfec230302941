"""Headings and their anchors, and reStructuredText and AsciiDoc as markdown with the same lines."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdmem.text.markdown import Markdown
from mdmem.text.markup import as_markdown
from mdmem.text.outline import cut_into_pieces, outline

RST = """\
========
Payments
========

Call ``charge_card`` or :func:`~shop.pay.refund`, as `the
guide <guide.rst>`_ and :doc:`setup` say, not :doc:`flask:cli`::

    # not a heading, and ``not_a_span``

Retries
-------

.. note::

    Set ``MAX_RETRIES``.

.. code-block:: python
   :linenos:

   retry()

.. a comment with ``nothing``

Limits
------
"""
ASCIIDOC = """\
= Payments
:toc:

Call `charge_card` or `+refund()+`, as xref:guide.adoc#top[the guide] and link:../NEWS[] say, not xref:api:x.adoc[].

[source,python]
----
== not a heading, and `not_a_span`
----

[#again]
== Retries

////
`nothing`
////
====
Set `MAX_RETRIES`.
====
"""


@pytest.mark.parametrize(
    ("heading", "title", "anchor"),
    [
        ("Rolling back (fast!)", "Rolling back (fast!)", "rolling-back-fast"),
        ("The `__init__` of **a** [cart](cart.md)", "The __init__ of a cart", "the-__init__-of-a-cart"),
        ("Tax & `<T>` <!-- optional -->", "Tax & <T>", "tax--t"),
        ("Größe 缓存", "Größe 缓存", "größe-缓存"),
        ("Setup {#first-steps}", "Setup", "first-steps"),
    ],
)
def test_an_anchor_is_githubs(heading, title, anchor):
    assert [(each.title, each.anchor) for each in outline(Markdown(f"## {heading}"))] == [(title, anchor)]


def test_a_section_holds_its_subsections_and_a_repeated_anchor_is_numbered():
    found = outline(Markdown("# A\n\n## B\n\ntext\n\n```\n# code\n```\n\n## B\n\n# C\n"), first_line=5)
    places = [(each.anchor, each.line, each.end, each.parents) for each in found]
    assert places == [("a", 5, 15, ()), ("b", 7, 13, ("A",)), ("b-1", 15, 15, ("A",)), ("c", 17, 17, ())]


@pytest.mark.parametrize(
    ("path", "text", "anchors", "spans", "links"),
    [
        (
            "a.rst",
            RST,
            ["payments", "retries", "limits"],
            ["charge_card", "shop.pay.refund"],
            ["guide.rst", "setup.rst"],
        ),
        (
            "modules/pay/pages/sub/a.adoc",
            ASCIIDOC,
            ["payments", "again"],
            ["charge_card", "refund()"],
            ["../guide.adoc", "../NEWS"],
        ),
    ],
)
def test_titles_code_spans_and_links_keep_their_places(path, text, anchors, spans, links):
    markdown, lines = Markdown(as_markdown(path, text)), text.split("\n")
    headings = outline(markdown)
    assert [each.anchor for each in headings] == anchors
    assert all(lines[each.line - 1].endswith(each.title) for each in headings)
    assert [span.text for span in markdown.code_spans] == [*spans, "MAX_RETRIES"]
    assert all(lines[span.line].startswith(span.text, span.column) for span in markdown.code_spans)
    assert [link.target for link in markdown.links] == links
    assert "python" in [fence.info for fence in markdown.fences]


PARTS = ["\n", "\n\n", "  ", "word ", "`", "``", "::", ".. ", "code::", "====", "----", "<a\nb>", "`_", ":doc:", "# "]


@given(st.lists(st.sampled_from([*PARTS, "long " * 200]), max_size=40), st.sampled_from(["a.rst", "a.adoc", "a.md"]))
def test_any_text_keeps_its_lines_and_its_pieces_do_not_overlap(parts, path):
    text = "".join(parts)
    markdown = Markdown(as_markdown(path, text))
    assert len(markdown.lines) == text.count("\n") + 1
    bounds = [line for piece in cut_into_pieces(markdown, outline(markdown), 1) for line in (piece.line, piece.end + 1)]
    assert bounds == sorted(bounds)
