"""Notes as the tools that they were written for show them."""

import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mdmem.web.addresses import Addresses
from mdmem.web.notes.diagrams import Diagrams
from mdmem.web.notes.renderer import NoteRenderer
from mdmem.web.passages import passage
from tests.pages import OPERATIONS, adopt

CASES = [
    ("md", "> [!WARNING]\n> Hot.", '<div class="callout low"><p class="callout-title">Warning</p><p>Hot.</p></div>'),
    ("md", "> [!faq]- *Why?*\n>\n> So.", '<summary class="callout-title"><em>Why?</em></summary><p>So.</p></details>'),
    ("md", '!!! tip "Try"\n\n    One.\n\n\n    Two.\n\nOut.', "Try</p><p>One.</p><p>Two.</p></div><p>Out.</p>"),
    ("md", '=== "Linux"\n    ```\n    ls\n    ```', 'Linux</p><pre tabindex="0"><code>ls</code></pre></div>'),
    ("md", ":::danger[Stop]\nNow.\n:::", 'high"><p class="callout-title">Stop</p><p>Now.</p></div>'),
    ("md", "- [x] Done\n- [link]", '<li class="task">☑ Done</li><li>[link]</li>'),
    ("md", "::: shop.Cart", "<p>::: shop.Cart</p>"),
    ("md", "```\n> [!NOTE]\n!!! note\n$a$\n```", "&gt; [!NOTE]!!! note$a$"),
    ("md", "So $x^2$.", "<msup><mi>x</mi><mn>2</mn></msup>"),
    ("md", "$$\n\\frac{a}{b}\n$$", "<mfrac>"),
    ("md", "From $5 to $10, in $HOME/$USER or ${A}${B}.", "From $5 to $10, in $HOME/$USER or ${A}${B}."),
    ("md", "$\\nosuch{x}$ and $\\frac{$", "$\\nosuch{x}$ and $\\frac{$"),
    ("md", "$\\text{<b>&lt;i>}$", "<mtext>&lt;b&gt;&lt;i&gt;</mtext>"),
    ("md", "## Setup <!-- optional -->\n\n[[#setup]]", '<h2 id="h-setup">Setup</h2><p><a href="#h-setup"'),
    ("md", "## A & B\n\n[see](#a-b)", 'href="#h-a--b"'),
    ("md", "==Yes== if a == b == c<br><kbd>Q</kbd>", "<mark>Yes</mark> if a == b == c<br /><kbd>Q</kbd>"),
    ("md", "<details>\n<summary>More</summary>\n\nText.\n\n</details>", "More</summary><p>Text.</p></details>"),
    ("md", "<Name>\n\nA List<T>.", "&lt;Name&gt;</p><p>A List&lt;T&gt;.</p>"),
    ("mdx", 'import A from "a";\n\n<Aside type="tip">\n    **Hi** <B x={1}>you</B>\n</Aside>',
     "Tip</p><p><strong>Hi</strong> you</p>"),
    ("mdx", "<Chart data={[1]} />", "&lt;Chart data={[1]} /&gt;"),
    ("rst", ".. warning:: Hot ``x``.", 'Warning</p><p>Hot <code>x</code>.</p></div>'),
    ("rst", "See :class:`~shop.Cart` and `it`_.\n\n.. _it: https://a.invalid", '<code>shop.Cart</code> and <a href="https://a'),
    ("rst", "=== ===\nA   B\n=== ===\n1   2\n=== ===", "<td><p>1</p></td>"),
    ("rst", ".. versionadded:: 2.0\n   Carts.", "Added in version 2.0</p><p>Carts.</p>"),
    ("rst", ".. code-block:: python\n   :caption: A\n\n   def a(): ...", '<span class="t-keyword">def</span>'),
    ("rst", ".. include:: pyproject.toml\n\n.. raw:: html\n\n   <b>", ".. include:: pyproject.toml</code>"),
    ("rst", "`a <javascript:x>`_", '<span class="unlinked"'),
    ("adoc", ":app: Shop\n\nNOTE: *{app}* is hot.", "Note</p><p><strong>Shop</strong> is hot.</p></div>"),
    ("adoc", "[TIP]\n====\nOne.\n====\n\n. a\n** b", "One.</p></div><ol><li>a<ul><li>b</li>"),
    ("adoc", "|===\n|A |B\n\n|1\n|2\n|===", "<td>1</td><td>2</td>"),
    ("adoc", "[#own]\n== Title\n\nSee <<own,it>>.", '<h2 id="h-own">Title</h2><p>See <a href="#h-own"'),
]  # fmt: skip


def rendered(store, suffix, text):
    return str(NoteRenderer(store, Addresses(), f"docs/a.{suffix}").render(text).html).replace("\n", "")


def test_each_tools_markup_is_drawn_and_its_lookalikes_are_not(repo):
    with repo.store.reading() as store:
        results = [(text, rendered(store, suffix, text), expected) for suffix, text, expected in CASES]
    assert [each[:2] for each in results if each[2] not in each[1]] == []


class _Elements(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.open, self.seen = [], set()
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.open.append(tag)
        self.seen.update((tag, *dict(attributes)))

    def handle_endtag(self, tag):
        assert self.open.pop() == tag


def test_no_mixture_of_markup_breaks_out_of_the_page(repo):
    hostile = ["<script>", '<Aside title="<script>" onclick="x">', "$\\href{javascript:x}{\\style{x}{y}}$", "- ", "> "]
    pieces = [*hostile, *(line for _, text, _ in CASES for line in text.split("\n"))]
    with repo.store.reading() as store:

        @settings(max_examples=150)
        @given(
            st.sampled_from(["md", "mdx", "rst", "adoc"]),
            st.lists(st.tuples(st.sampled_from(pieces), st.sampled_from(["\n", "\n\n", "", "\n    "])), max_size=12),
        )
        def check(suffix, parts):
            html = rendered(store, suffix, "".join(map("".join, parts)))
            elements = _Elements(html)
            assert (elements.open, elements.seen & {"script", "onclick", "style"}) == ([], set())
            assert 'href="javascript' not in html

        check()


def test_a_diagram_is_drawn_and_one_that_takes_too_long_is_given_up():
    hurried, patient = Diagrams(0.01), Diagrams()
    try:
        assert hurried.svg(hurried.key_of("graph LR; A --> B")) == b""
        assert hurried.key_of("graph LR; A --> B") == "", "from then on it is shown as its source"
        assert patient.svg(patient.key_of("graph LR; A -->")) == b""
        assert b"Worker" in patient.svg(patient.key_of("graph LR; Web --> Worker"))
    finally:
        hurried.close()
        patient.close()


def test_a_long_page_has_an_outline_and_links_reach_its_headings(repo, serve):
    adopt(repo, {"docs/operations.md": OPERATIONS})
    guide = repo.store.get("docs/operations.md").memory
    repo.note(
        "a", f"[[operations#Retries]] [x](../docs/operations.md#retries), as {guide.uri} says.", id="linking00001"
    )
    server = serve(repo)
    page = server.get(f"/memory/{guide.id}").html
    anchors = re.findall(r'class="level-\d"><a href="#([^"]*)', page)
    assert "h-retries" in anchors and all(f'id="{each}"' in page for each in anchors)
    assert server.get("/memory/linking00001").html.count(f'{guide.id}#h-retries"') == 2
    assert "as Operations says" in server.get("/search?q=says").text


def test_a_passage_shows_no_bare_markup_and_loses_no_word():
    text = "> [!WARNING] > Run *all* of ```shell make test ``` or `a*b*c`, as 2*3*4 and [[page|the page]] say."
    shown = "Warning: Run all of <code>make test </code> or <code>a*b*c</code>, as 2*3*4 and the page say."
    assert passage(text, (), str) == shown
    assert (
        passage("…Language](ql.md) has `a[0](b.c)`. See [the inline…", (), str)
        == "…Language has <code>a[0](b.c)</code>. See the inline…"
    )


@pytest.mark.parametrize(
    ("keys", "body", "marked"),
    [
        ({"description": "It waits 30 seconds."}, "Be patient.", "It waits 30 seconds."),
        ({}, "Set it so:\n\n```python\nimport os\nTIMEOUT = 30\n```", "TIMEOUT = 30"),
        ({}, "npm is slow, e.g. here. it waits 30 seconds. git does not.", "it waits 30 seconds."),
    ],
)
def test_the_claim_is_marked_wherever_it_stands(repo, serve, keys, body, marked):
    repo.write("net.py", "TIMEOUT = 30\n")
    repo.store.add("The timeout", body, files=["net.py#TIMEOUT"], id="timeout00001", **keys)
    repo.commit()
    repo.write("net.py", "TIMEOUT = 90\n")
    marks = re.findall(r'<mark class="doubt high">(.*?)</mark>', serve(repo).get("/memory/timeout00001").html)
    assert re.sub("<[^>]*>", "", "".join(marks)).strip() == marked
