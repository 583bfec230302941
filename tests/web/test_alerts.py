"""What the card of each kind of alert shows, and where it leads."""

import pytest

from mdmem.web.diffs import diff_lines
from tests.pages import OPERATIONS, adopt

TREE = "```text\nsrc/\n├── cart.py\n├── mail.py\n└── tax.py\n```"


@pytest.fixture
def code(repo):
    for name in ("cart", "mail", "tax"):
        repo.write(f"src/{name}.py", f"class {name.title()}:\n    def {name}_total(self):\n        pass\n")
    repo.write("docs/setup.md", "# Setup\n\nWalruses nap after the setup.\n")
    return repo


@pytest.mark.parametrize(
    ("text", "served", "exported"),
    [
        ("See [it](../docs/plan.md).", "The link to ../docs/plan.md leads nowhere", "../docs/plan.md leads nowhere"),
        ("See [it](../docs/setup.md#undo).", "docs/setup.md has no heading #undo", "setup.md#undo leads nowhere"),
        ("See [it](../docs/old.md).", "and is now ../docs/new.md", "../docs/old.md is gone from the code"),
        ("It is in `docs/cart.py`.", "is nowhere in the repository; there is src/cart.py", "is not in the code"),
        (TREE, "├── mail.py high Lists mail.py, which left src", "This list no longer matches the code"),
    ],
)
def test_each_rule_is_worded_in_the_viewer_and_on_the_site(code, serve, tmp_path, text, served, exported):
    code.write("docs/old.md", "# Old\n\nOf the old days.\n")
    code.note("a", text, id="claims000001")
    code.commit()
    code.git("mv", "src/mail.py", "src/post.py")
    code.git("mv", "docs/old.md", "docs/new.md")
    code.commit()
    queue = serve(code).get("/triage")
    assert served in queue.text
    assert 'class="diff"' not in queue.html, "a file that only moved lost no line"
    code.run("export", tmp_path / "site")
    assert exported in queue._replace(html=(tmp_path / "site/memory/claims000001.html").read_text("utf-8")).text


def test_a_rename_in_a_drawn_tree_is_followed(code, serve):
    code.note("a", TREE)
    code.commit()
    code.git("mv", "src/mail.py", "src/post.py")
    code.commit()
    server = serve(code)
    assert "No alerts" in server.submit(server.get("/triage"), "Follow the rename").text
    assert TREE.replace("mail", "post") in code.read("memories/a.md")


def test_a_conflict_leads_to_the_other_memory(repo, serve):
    for size in (50, 100):
        repo.store.add(f"The pool keeps {size} connections", f"The pool keeps {size} connections open for each client.")
    page = serve(repo).get("/triage")
    assert "May disagree with The pool keeps" in page.text
    assert all(f'href="/memory/{hit.memory.id}"' in page.html.partition("<aside")[0] for hit in repo.store.list())


def test_an_alert_in_a_long_page_supersedes_only_its_section(repo, serve):
    adopt(repo, {"docs/operations.md": OPERATIONS.replace("## Retries\n", "## Retries\n\nSee [it](gone.md).\n")})
    repo.commit()
    server = serve(repo)
    form = server.follow(server.get("/triage"), "Supersede the section")
    assert "This replaces the section “Retries” of Operations" in form.text
    assert "No alerts" in server.submit(form, "Save", title="Jobs are not retried").text
    assert not repo.store.get("docs/operations.md").superseded


def test_a_diff_picks_out_the_changed_words_only_of_lines_that_pair_up():
    assert [str(html) for _, html in diff_lines("-a < 30 b\n+a < 300 b\n c\n-d\n+e\n+f\n \n-g\n+g h")] == [
        *("-a &lt; <del>30</del> b", "+a &lt; <ins>300</ins> b", " c"),
        *("-d", "+e", "+f", " ", "-g", "+g<ins> h</ins>"),
    ]
