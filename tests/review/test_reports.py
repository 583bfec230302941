"""Whatever a memory says, a report shows it as text."""

import json
import re
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

from mdmem.render.pull_request import review_annotations, review_markdown
from mdmem.render.review import review_text

TEXTS = [
    "::stop-commands::x ##[error]y %0A::error::z",
    "a | b </table><script>x</script> <!-- `c` **d** [e](f) ![g](h) @team &amp; ~~i~~ \\",
    "``` \x1b[2J \u202e # heading",
]


def review_with(shop, text):
    """A review that has `text` in each of its five groups."""
    quoted, body = json.dumps(text), f"{text}\r{text}\n\n## Why\n\n{text}"
    shop.write("a,b:`c.py", "def f():\n    return 1\n")
    tied = shop.store.add("Tied", text, files=["a,b:`c.py#f"]).memory
    shop.replace(tied.path, "title: Tied", f"title: {quoted}")
    shop.note("old", body, title=quoted, id="o" * 12)
    shop.note("standing", body, title=quoted, type=quoted, pinned="true", files='["*.py"]')
    shop.commit()
    shop.git("switch", "-qc", "feature")
    shop.write("a,b:`c.py", f'def f():\n    return """\n{text}\n```\n::error::x\n"""\n')
    shop.note("new `|\n::error::", body, title=quoted, supersedes=f"[{'o' * 12}, {quoted}]")
    review = shop.store.review()
    assert all((review.stale, review.reversals, review.changes, review.standing, review.findings))
    return review


@pytest.mark.parametrize("text", TEXTS)
def test_memory_text_makes_no_markup_and_no_command(shop, text):
    review = review_with(shop, text)
    markdown, annotations = review_markdown(review), list(review_annotations(review))

    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown)
    tags = re.findall(r"<(\w+|!)", html)
    assert set(tags) <= set("h2 h3 p ul li strong code pre br table thead tbody tr th td".split())
    assert [tags.count(tag) for tag in ("h2", "h3", "pre", "td")] == [1, 5, 1, 2]
    assert "@team" not in re.sub(r"(?s)<code.*?</code>", "", html)

    for report in (markdown, review_text(review)):
        assert not re.search(r"(?m)^\s*::|##\[|[\r\x1b\u202e]", report)
    assert len(annotations) == 3 + len(review.findings)
    for line in annotations:
        assert re.fullmatch(r"::(error|warning|notice) file=[^,:\r\n]+,line=\d+,title=[^,:\r\n]+::[^\r\n\x1b]+", line)
        assert "##[" not in line
    assert annotations[0].startswith("::warning file=a%2Cb%3A`c.py,line=1,")
    assert ("%250A" in annotations[0]) == ("%0A" in text)


def test_warnings_findings_and_json_hold_no_command(shop):
    shop.write(".mdmem.toml", '"##[error]key" = 1\n')
    shop.note("a", "Text", supersedes='"##[error]x"')
    for arguments in (("check",), ("check", "--json")):
        done = shop.run(*arguments, status=1)
        assert "error]key" in done.stderr
        assert "##[" not in done.stdout + done.stderr
    assert "##[error]x" in json.loads(done.stdout)["findings"][0]["message"]


def test_a_large_review_fits_a_comment_and_says_what_it_left_out(shop):
    for number in range(150):
        shop.note(f"n{number}", title=f"{number} " + f"word{number} " * 25)
    markdown = review_markdown(shop.store.review())
    assert len(markdown) < 65_536
    assert markdown.count("added, not committed") + int(re.search(r"Left out: (\d+) more", markdown)[1]) == 150


def test_a_review_with_many_of_everything_fits_one_comment(shop):
    review = review_with(shop, TEXTS[1])
    groups = ("stale", "reversals", "changes", "standing", "findings")
    many = {name: getattr(review, name) * 500 for name in groups} | {"not_checked": ("a.py: unseen",) * 5000}
    markdown = review_markdown(replace(review, **many))
    assert len(markdown.encode("utf-16-le")) // 2 < 65_000
    assert markdown.count("Left out: ") >= 5
