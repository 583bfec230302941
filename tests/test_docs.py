"""The manual is true: its examples run, its links lead somewhere, and it leaves nothing public out."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mdmem
from mdmem.config import KEYS as SETTINGS
from mdmem.files.parse import KEYS
from mdmem.model.memory import TYPES
from tests.reference import reference

TOP = Path(__file__).parent.parent
PAGES = {
    path.relative_to(TOP).as_posix(): path.read_text("utf-8") for path in (TOP / "README.md", *TOP.glob("docs/*.md"))
}
RUNNERS = {"sh": ["bash", "-e", "-o", "pipefail", "-c"], "python": [sys.executable, "-c"]}


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def anchors(text):
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", text)}


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("page", "language"), [(page, each) for page in sorted(PAGES) for each in RUNNERS if blocks(PAGES[page], each)]
)
def test_the_examples_run(repo, page, language):
    repo.store.init()
    repo.commit("Start\n\nThe first commit.")
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    command = [*RUNNERS[language], "\n".join(blocks(PAGES[page], language))]
    done = subprocess.run(command, cwd=repo.root, env=env, input="", capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stdout + done.stderr


@pytest.mark.parametrize("page", sorted(PAGES))
def test_links_and_named_files_exist(page):
    prose = re.sub(r"(?ms)^```.*?^```$", "", PAGES[page])
    for target, anchor in re.findall(r"\]\((?!\w+://)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`]*`", "", prose)):
        file = (TOP / page).parent / target if target else TOP / page
        assert file.exists(), target
        assert not anchor or anchor in anchors(file.read_text("utf-8")), anchor
    for path in re.findall(r"`((?:tests|benchmarks|mdmem)/[\w/.]+)`", prose):
        assert (TOP / path).exists(), path


def test_the_command_reference_is_current():
    assert PAGES["docs/commands.md"] == reference() + "\n", "run `make docs`"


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
