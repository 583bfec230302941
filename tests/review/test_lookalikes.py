import re
import shlex

import pytest

from mdmem import InvalidInputError
from mdmem.render.alerts import code_diff_text
from mdmem.render.pull_request import review_annotations, review_markdown
from mdmem.render.review import review_text
from tests.review.conftest import AUTH


def rename_method(shop):
    shop.replace("src/auth.py", "def issue", "def sign")


def rename_class(shop):
    shop.replace("src/auth.py", "class Tokens", "class Passes")


def rename_class_and_edit(shop):
    rename_class(shop)
    shop.replace("src/auth.py", "900", "3600")


def rename_method_and_file(shop):
    rename_method(shop)
    shop.git("mv", "src/auth.py", "src/passes.py")


def extract_and_edit(shop):
    shop.write("src/tokens.py", AUTH.replace("900", "3600"))
    shop.write("src/auth.py", "import time\n")


@pytest.mark.parametrize(
    ("change", "now"),
    [
        (rename_method, "src/auth.py#Tokens.sign"),
        (rename_class, "src/auth.py#Passes.issue"),
        (rename_class_and_edit, "src/auth.py#Passes.issue"),
        (rename_method_and_file, "src/passes.py#Tokens.sign"),
        (extract_and_edit, "src/tokens.py#Tokens.issue"),
    ],
)
def test_the_command_that_is_offered_mends_the_tie(shop, rule, change, now):
    change(shop)
    (finding,) = shop.store.check().findings
    assert f"is missing, and may now be {now}." in finding.message
    command = re.search("`(.*)`", finding.message)[1]
    review = shop.store.review()
    assert review.to_dict()["stale"][0]["files"][0]["lookalike"] == now
    assert command in review_text(review)
    assert next(review_annotations(review)).startswith(f"::warning file={now.partition('#')[0]},line=5,")
    with pytest.raises(InvalidInputError, match=re.escape(command)):
        shop.store.confirm(rule.id)
    shop.run(*shlex.split(command)[1:])
    assert shop.store.check(strict=True).ok
    assert not shop.store.review().stale


def test_the_diff_is_against_the_lookalike(shop, rule):
    rename_method(shop)
    (code,) = shop.store.code_diffs(rule.id)
    changed = [line for line in code_diff_text(code).split("\n") if line[0] in "+-"]
    assert changed == ["-    def issue(self, user):", "+    def sign(self, user):"]


def test_a_function_that_calls_itself_and_a_heading_are_recognised(shop):
    shop.write("src/tree.py", "def walk(node):\n    return [walk(each) for each in node]\n")
    shop.write("guide.md", "# Guide\n\n## Set up\n\nRun make.\n\n## Use\n\nRun it.\n")
    shop.store.add("Trees are shallow", "Text.", files=["src/tree.py#walk", "guide.md#Set up"])
    shop.write("src/tree.py", "def visit(node):\n    return [visit(each) for each in node]\n")
    shop.replace("guide.md", "Set up", "First steps")
    messages = " ".join(finding.message for finding in shop.store.check().findings)
    assert "may now be src/tree.py#visit." in messages
    assert "may now be guide.md#First steps." in messages


def test_nothing_is_guessed_for_a_deleted_method_or_among_several(shop, rule):
    shop.write("src/auth.py", "class Tokens:\n    def revoke(self): ...\n\nclass Keys:\n    def issue(self): ...\n")
    assert "is missing. Tie" in shop.store.check().findings[0].message
    shop.write("src/a.py", AUTH.replace("900", "1"))
    assert "may now be src/a.py" in shop.store.check().findings[0].message
    shop.write("src/b.py", AUTH.replace("900", "2"))
    assert "is missing. Tie" in shop.store.check().findings[0].message


def test_a_name_in_the_offered_command_makes_no_markup(shop):
    shop.write("guide.md", "## Set up\n\nRun make.\n")
    shop.store.add("Make is enough", "Text.", files=["guide.md#Set up"])
    shop.commit()
    shop.replace("guide.md", "Set up", "Ask `@all` first")
    assert "run `` mdmem edit " in review_markdown(shop.store.review())
