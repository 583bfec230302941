"""The manual is true: its examples run, its links lead somewhere, and it leaves nothing public out."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest

import mdmem
from mdmem.config import KEYS as SETTINGS
from mdmem.files.parse import KEYS
from mdmem.model.memory import TYPES
from tests.examples import Shown, differences, run_example
from tests.reference import reference

TOP = Path(__file__).parent.parent
PAGES = {
    path.relative_to(TOP).as_posix(): path.read_text("utf-8") for path in (TOP / "README.md", *TOP.glob("docs/*.md"))
}
ON_HTTPX = {"README.md", "docs/guide.md"}
"""`tests/guide/` runs these."""


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def anchors(text):
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", text)}


@pytest.fixture
def folder(repo):
    repo.store.init()
    repo.commit("Start\n\nThe first commit.")
    return repo.root


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    "page", [page for page in sorted(PAGES.keys() - ON_HTTPX) if re.search("(?m)^```(sh|console)$", PAGES[page])]
)
def test_the_shell_examples_run_and_print_what_is_shown(folder, page):
    wrong = differences(PAGES[page], folder)
    assert not wrong, f"The page should show:\n{wrong}"


@pytest.mark.parametrize("page", [page for page in sorted(PAGES) if blocks(PAGES[page], "python")])
def test_the_python_examples_run(folder, page):
    run_example(folder, sys.executable, "-c", "\n".join(blocks(PAGES[page], "python")))


def test_only_what_varies_may_differ_from_an_example():
    shown = Shown("", "0.94 · decision · 2026-03-02 · har5bqsxpr6d\n…\n1 result.\n")
    printed = "0.96 · decision · 2027-01-01 · abcdefghjkmn\nMore.\n1 result.\n"
    assert shown.matches(printed)
    assert not any(
        shown.matches(printed.replace(*pair)) for pair in [("0.9", "0.8"), ("decision", "note"), ("1 r", "2 r")]
    )


@pytest.mark.parametrize("page", [*sorted(PAGES), "CHANGELOG.md", "CONTRIBUTING.md"])
def test_links_and_named_files_exist(page):
    prose = re.sub(r"(?ms)^```.*?^```$", "", (TOP / page).read_text("utf-8"))
    for target, anchor in re.findall(r"\]\((?!\w+://)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`]*`", "", prose)):
        file = (TOP / page).parent / target if target else TOP / page
        assert file.exists(), target
        assert not anchor or anchor in anchors(file.read_text("utf-8")), anchor
    for path in re.findall(r"`((?:tests|benchmarks|mdmem)/[\w/.]+)`", prose):
        assert "NAME" in path or (TOP / path).exists(), path


def test_the_command_reference_is_current():
    assert PAGES["docs/commands.md"] == reference() + "\n", "run `make docs`"


def test_the_extension_and_the_changelog_have_the_version_of_the_package():
    for name in ("package.json", "package-lock.json"):
        assert json.loads((TOP / "editors/vscode" / name).read_text("utf-8"))["version"] == mdmem.__version__
    releases = re.findall(r"(?m)^## ([\d.]+)$", (TOP / "CHANGELOG.md").read_text("utf-8"))
    assert releases[0] == mdmem.__version__.removesuffix(".0")


def test_the_readme_lists_every_page():
    assert [page for page in PAGES if page != "README.md" and f"({page})" not in PAGES["README.md"]] == []


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("configuration", SETTINGS),
        ("format", (*KEYS, *TYPES)),
        ("api", [name for name in (*mdmem.__all__, *dir(mdmem.Store)) if name[0] != "_"]),
    ],
)
def test_everything_public_is_documented(page, names):
    assert [name for name in names if f"`{name}`" not in PAGES[f"docs/{page}.md"]] == []
