import pytest

from mdmem.model.errors import InvalidInputError
from mdmem.model.memory import Tie
from mdmem.ties.stamping import restamp
from tests.support import not_on_windows

AUTH = "class Tokens:\n    def issue(self):\n        return 15\n\n    def close(self):\n        pass\n"
AUTH += "\n\nclass Keys:\n    def close(self):\n        self.key = None\n"
SETTINGS = "server:\n  port: 80\n\n  workers: 4\n  timeout: 30\nlog:\n  level: info\n"


@pytest.fixture
def code(folder):
    folder.write("src/auth.py", AUTH)
    folder.write("app.yaml", SETTINGS)
    folder.write("C#/a:1", "")
    folder.write("logo.png", b"\x89PNG\0\0")
    return folder


def test_a_short_name_is_stored_in_full(code):
    assert code.tie("src/auth.py#issue") == code.tie("src/auth.py::Tokens::issue") == code.tie("src/auth.py:issue")
    assert code.tie("src/auth.py#issue").symbol == "Tokens.issue"


def test_a_span_is_stored_by_its_content(code):
    tie = code.tie("app.yaml:2-5")
    assert tie._replace(hash=None) == Tie("app.yaml", start="port: 80", end="timeout: 30", length=3)
    assert code.tie("app.yaml#L2-L5") == tie


def test_a_repeated_line_is_widened_so_that_its_twin_cannot_hide_a_change(code):
    code.write("jobs.yaml", "build:\n  retries: 3\ndeploy:\n  retries: 3\n")
    tie = code.tie("jobs.yaml:4")
    code.write("jobs.yaml", "build:\n  retries: 3\ndeploy:\n  retries: 0\n")
    assert code.state(tie) == "changed"


@pytest.mark.parametrize(
    ("spec", "cwd", "path"),
    [
        ("auth.py", "src", "src/auth.py"),
        ("app.yaml", "src", "app.yaml"),
        ("../app.yaml", "src", "app.yaml"),
        ("./src/", "", "src"),
        ("*.py", "src", "src/*.py"),
        ("src/**", "src", "src/**"),
        ("planned.py", "src", "src/planned.py"),
        ("src/planned.py", "src", "src/planned.py"),
        pytest.param("C#/a:1", "", "C#/a:1", marks=not_on_windows),
    ],
)
def test_paths_are_stored_from_the_root(code, spec, cwd, path):
    assert code.tie(spec, cwd) == Tie(path)


def test_an_absolute_path_is_made_relative(code):
    assert code.tie(f"{code.root}/src/auth.py#issue").path == "src/auth.py"


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("src/auth.py#close", "ambiguous.*Tokens.close, Keys.close"),
        ("src/auth.py#isue", "no symbol 'isue'. Use one of: Tokens.issue, "),
        ("src/auth.py#", "no symbol"),
        ("src/gone.py#issue", "no file 'src/gone.py'"),
        ("app.ini#server", "not supported.*app.ini:12-18"),
        ("app.yaml:5-99", "between 1 and 7"),
        ("app.yaml:5-2", "between 1 and 7"),
        ("app.yaml:3", "blank"),
        ("logo.png:1", "not a readable text file"),
        ("../elsewhere.py", "outside"),
        ("../elsewhere.py#main", "outside"),
        (".git/config:1", "outside"),
        ("a\0b", "outside"),
        (" ", "needs a path"),
    ],
)
def test_errors_name_the_remedy(code, spec, message):
    code.write("app.ini", "[server]\n")
    with pytest.raises(InvalidInputError, match=message):
        code.tie(spec)


def test_restamping_follows_a_move_and_an_edit(code):
    tie = code.tie("src/auth.py#issue")
    code.move("src/auth.py", "lib/tokens.py")
    code.replace("lib/tokens.py", "15", "5")
    assert restamp(code.checkout(), tie) == code.tie("lib/tokens.py#issue")


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [("workers: 4", "workers: 8\n  queue: 2", "2-6"), ("port: 80", "port: 443", "2-5"), ("30", "never", "2-5")],
)
def test_restamping_finds_an_edited_span(code, old, new, lines):
    tie = code.tie("app.yaml:2-5")
    code.replace("app.yaml", old, new)
    assert restamp(code.checkout(), tie) == code.tie(f"app.yaml:{lines}")


def test_restamping_does_not_guess_between_places(code):
    tie = code.tie("app.yaml:2")
    code.write("app.yaml", "web:\n  port: 81\napi:\n  port: 82\n")
    with pytest.raises(InvalidInputError, match="several places"):
        restamp(code.checkout(), tie)


def test_restamping_gives_a_tie_written_by_hand_its_hash(code):
    assert restamp(code.checkout(), Tie("src/auth.py", "issue")) == code.tie("src/auth.py#issue")


def test_restamping_refuses_code_that_is_gone(code):
    tie = code.tie("src/auth.py#issue")
    code.write("src/auth.py", "")
    with pytest.raises(InvalidInputError, match="is gone"):
        restamp(code.checkout(), tie)
