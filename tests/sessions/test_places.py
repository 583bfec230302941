import pytest

from tests.sessions.samples import places_of
from tests.support import Repo


@pytest.mark.parametrize(
    ("path", "folder", "expected"),
    [
        ("{shop}/src/a.py", "{shop}/src", "src/a.py"),
        ("a.py", "{shop}/src", "src/a.py"),
        ("../b.py", "{shop}/src", "b.py"),
        ("{shop}/.claude/worktrees/gone/a.py", "{shop}/.claude/worktrees/gone", "a.py"),
        ("{shop}-old/a.py", "{shop}", None),
        ("../a.py", "{shop}", None),
        ("../a.py", "", None),
        ("~/a.py", "{shop}", None),
        ("/old/shop/src/a.py", "/old/shop", "src/a.py"),
        ("c:\\Dev\\Shop\\src\\A.py", "C:\\dev\\shop", "src/A.py"),
    ],
)
def test_a_path_is_named_from_the_top_of_its_work_tree(shop, path, folder, expected):
    assert places_of(shop).relative(path.format(shop=shop), folder.format(shop=shop)) == expected


def test_every_worktree_is_the_project(shop):
    Repo(shop).git("worktree", "add", "-q", "../fix")
    assert places_of(shop).relative(str(shop.parent / "fix/src/a.py"), str(shop)) == "src/a.py"
    assert places_of(shop.parent / "fix").holds(str(shop / "src"))
