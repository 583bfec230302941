import os
import subprocess
import sys
import time

import pytest

from mdmem.files.signatures import is_settled
from mdmem.history.renames import renames_of
from mdmem.model.memory import Tie
from tests.support import not_on_windows

ISSUE = "class Tokens:\n    def issue(self, user):\n        claims = {'sub': user}\n        return sign(claims, 15)\n"
MAIN = "def main():\n    return run(arguments())\n"
SETTINGS = "server:\n  port: 80\n  workers: 4\n  timeout: 30\nlog:\n  level: info\n"


@pytest.fixture
def code(project):
    project.write("src/auth.py", f"{ISSUE}\n\n{MAIN}")
    project.write("src/api/users.py", "USERS = load('users')\n")
    project.write("src/api/orders.py", "ORDERS = load('orders')\n")
    project.write("app.yaml", SETTINGS)
    project.write(".gitignore", "build/\n")
    project.commit()
    return project


def test_only_a_symbols_own_text_counts(code):
    tie, whole_file = code.tie("src/auth.py#issue"), code.tie("src/auth.py")
    code.write("src/auth.py", f"import os\n\n{ISSUE}")
    assert code.state(tie) == "unchanged"
    code.replace("src/auth.py", "15", "60")
    assert (code.state(tie), code.state(whole_file)) == ("changed", "unchanged")
    code.write("src/auth.py", MAIN)
    assert code.state(tie) == "missing"


@not_on_windows
def test_an_edit_that_keeps_size_and_time_is_seen(code):
    tie, before = code.tie("src/auth.py#issue"), (code.root / "src/auth.py").stat()
    assert code.state(tie) == "unchanged"
    code.replace("src/auth.py", "15", "60")
    os.utime(code.root / "src/auth.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert code.state(tie) == "changed"


@pytest.mark.parametrize(
    ("lines", "text", "state"),
    [
        ("2-4", "name: shop\napp:\n  server:\n    port: 80\n\n    workers: 4\n    timeout: 30\n", "unchanged"),
        ("2-4", SETTINGS.replace("4", "8"), "changed"),
        ("2-4", SETTINGS.replace("80", "1").replace("30", "2"), "changed"),
        ("2-4", "log:\n  level: info\n", "missing"),
        ("6", SETTINGS.replace("info", "a much longer value"), "changed"),
        ("6", SETTINGS.replace("  level: info\n", ""), "missing"),
    ],
)
def test_spans(code, lines, text, state):
    tie = code.tie(f"app.yaml:{lines}")
    code.write("other.yaml", "level: info\n")
    code.write("app.yaml", text)
    assert code.state(tie) == state


def test_a_span_with_redacted_anchors_holds(code):
    assert code.state(code.tie("app.yaml:2-4")._replace(start="[REDACTED]", end="[REDACTED]")) == "unchanged"


@pytest.mark.parametrize("how", ["unstaged", "staged", "committed", "twice"])
def test_renames_are_followed(code, how):
    specs = ("src/auth.py#issue", "src/auth.py:3-4", "src/auth.py", "src/api", "src/api/*.py")
    ties = [code.tie(spec) for spec in specs]
    if how == "twice":
        code.move("src", "interim")
        code.commit()
    old = "interim" if how == "twice" else "src"
    code.move(f"{old}/auth.py", "lib/tokens.py")
    code.move(f"{old}/api", "lib/rest")
    if how != "unstaged":
        code.git("add", "-A")
    if how in ("committed", "twice"):
        code.commit()
    code.write("src/api/__pycache__/users.pyc", "left behind")
    assert [code.state(tie) for tie in ties] == [*["moved lib/tokens.py"] * 3, "moved lib/rest", "moved lib/rest/*.py"]
    assert renames_of(code.checkout()).former_paths("lib/tokens.py") == list(
        dict.fromkeys([f"{old}/auth.py", "src/auth.py"])
    )
    assert renames_of(code.checkout()).former_paths("lib/rest") == list(dict.fromkeys([f"{old}/api", "src/api"]))


def test_a_symbol_is_followed_into_another_file_but_not_into_an_ignored_one(code):
    tie = code.tie("src/auth.py#issue")
    code.write("build/auth.py", ISSUE)
    code.write("src/auth.py", MAIN)
    assert code.state(tie) == "missing"
    code.write("src/api/users.py", ISSUE)
    assert code.state(tie) == "moved src/api/users.py"
    code.move("src/api/users.py", "src/tokens.py")
    assert code.state(tie) == "moved src/tokens.py"


def test_symbols_and_spans_need_no_history(code):
    ties = [code.tie("src/auth.py#issue"), code.tie("src/auth.py#main"), code.tie("app.yaml:2-4")]
    code.move("src/auth.py", "lib/tokens.py")
    code.move("app.yaml", "config/shop.yml")
    code.replace("lib/tokens.py", "15", "60")
    code.commit()
    clone = code.shallow_clone()
    assert [clone.state(tie) for tie in ties] == [
        "changed lib/tokens.py",
        "moved lib/tokens.py",
        "moved config/shop.yml",
    ]


def test_a_deepened_clone_learns_of_a_rename(code):
    code.move("app.yaml", "shop.yaml")
    code.commit()
    clone = code.shallow_clone()
    assert clone.state(Tie("app.yaml")) == "missing"
    clone.git("fetch", "-q", "--unshallow")
    assert clone.state(Tie("app.yaml")) == "moved shop.yaml"


def test_a_file_rewritten_as_it_is_renamed_is_still_followed(code):
    tie = code.tie("src/auth.py#main")
    (code.root / "src/auth.py").unlink()
    code.write("cli.py", "import click\n\n\ndef main():\n    click.echo('all new')\n")
    code.commit()
    assert code.state(tie) == "changed cli.py"


def test_a_namesake_is_not_taken_for_deleted_code(code):
    code.write("tools/auth.py", "def main():\n    print('unrelated')\n")
    code.commit()
    tie = code.tie("src/auth.py#main")
    (code.root / "src/auth.py").unlink()
    assert code.state(tie) == "missing"
    code.commit()
    assert (code.state(tie), code.state(Tie("src/auth.py"))) == ("missing", "missing")


def test_states_as_of_a_commit(code):
    ties = [code.tie("src/auth.py#issue"), code.tie("app.yaml"), code.tie("src/api/**")]
    first = code.git("rev-parse", "HEAD")
    code.move("src", "lib")
    second = code.commit()
    code.write("lib/auth.py", "")
    assert [code.state(tie, first) for tie in ties] == ["unchanged"] * 3
    assert [code.state(tie, second) for tie in ties] == ["moved lib/auth.py", "unchanged", "moved lib/api/**"]


@pytest.mark.parametrize(
    "tie",
    [
        Tie("../outside.py", "main"),
        Tie("link.py", "main"),
        Tie("up/outside.py"),
        Tie("up/*.py"),
        Tie("loop/a.py", "main"),
        Tie(".git/HEAD", start="ref: refs/heads/main"),
        Tie("a\0b"),
        Tie("\ud800.py", "\ud800", hash="\ud800"),
        Tie("x" * 3000 + ".py", "main"),
        Tie(""),
        Tie("--all", "::"),
        Tie(":(top)nothing"),
        Tie("src", "main"),
        Tie("src/auth.py", "..."),
        Tie("app.yaml", start="§", length=-5, hash="0"),
        Tie("app.yaml", start="§", length=10**30, hash="0"),
    ],
    ids=lambda tie: ascii(tie.path[:20]),
)
@not_on_windows
def test_ties_that_lead_outside_or_nowhere_are_missing(code, tie):
    code.write("../outside.py", MAIN)
    try:
        for name, target in (("link.py", "../outside.py"), ("up", ".."), ("loop", "loop")):
            (code.root / name).symlink_to(target)
    except OSError:
        pytest.skip("symlinks need a privilege here")
    assert code.state(tie) == "missing"


def test_a_damaged_or_unwritable_cache_changes_nothing(code):
    tie = code.tie("src/auth.py#issue")
    assert code.state(tie) == "unchanged"
    for file in code.cache.glob("*/*"):
        file.write_bytes(file.read_bytes().replace(b"T", b"N"))
    assert code.state(tie) == "unchanged"
    code.cache = code.root / "app.yaml"
    assert code.state(tie) == "unchanged"


def test_a_warm_cache_needs_no_parser_and_no_git(code):
    specs = ("src/auth.py#issue", "src/auth.py#main", "src/api/users.py#USERS", "app.yaml:2-4", "src/api", "gone/**")
    ties = [code.tie(spec) for spec in specs]
    code.write("src/auth.py", ISSUE.replace("15", "60"))
    code.move("src/api", "src/rest")
    code.commit()
    while not all(is_settled(file.stat()) for file in code.root.glob("src/**/*.py")):
        time.sleep(0.02)
    script = f"""
import sys
from pathlib import Path
from mdmem.code.checkout import Checkout
from mdmem.cache import Cache
from mdmem.history.renames import renames_of
from mdmem.ties.states import tie_states
from mdmem.git.repo import find_repo
from mdmem.model.memory import Tie
root = Path({str(code.root)!r})
checkout = Checkout(root, find_repo(root), Cache(Path({str(code.cache)!r})))
names = renames_of(checkout).former_paths("src/rest/users.py")
print(*[status.state for status in tie_states(checkout, {ties!r})], *names)
checkout.close()
print(*[name for name in ("subprocess", "tree_sitter") if name in sys.modules])
"""
    cold, warm = (subprocess.check_output([sys.executable, "-c", script], text=True).splitlines() for _ in range(2))
    answers = "changed missing moved unchanged moved missing src/api/users.py"
    assert (cold, warm) == ([answers, "subprocess tree_sitter"], [answers, ""])


def test_code_that_moves_into_a_folder_of_ignored_files_is_found(code):
    code.write(".gitignore", "*.log\n")
    code.write("jobs/last-run.log", "done\n")
    while not is_settled((code.root / ".gitignore").stat()):
        time.sleep(0.02)
    tie = code.tie("src/auth.py#main")
    code.write("src/auth.py", ISSUE)
    assert code.state(tie) == "missing"
    code.write("jobs/start.py", MAIN)
    assert code.state(tie) == "moved jobs/start.py"


def test_ignored_files_stay_out_when_the_program_of_a_filter_is_missing(code):
    code.write("build/copy.py", MAIN)
    code.write(".gitattributes", "*.yaml filter=absent\n")
    code.git("config", "filter.absent.clean", "no-such-filter")
    code.git("config", "filter.absent.required", "true")
    os.utime(code.root / "app.yaml", (0, 0))
    files = code.checkout().files
    assert "src/auth.py" in files and "build/copy.py" not in files
