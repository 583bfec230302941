"""The guide's commands, and the README's first example, print what is shown."""

import os
import shutil
from pathlib import Path

import pytest

from tests.examples import differences
from tests.guide import httpx_stand_in
from tests.support import Repo

TOP = Path(__file__).parents[2]
HTTPX = os.environ.get("MDMEM_HTTPX")
"""A clone of encode/httpx. With it, the pages are also run on the real repository."""
COMMIT = "ae1b9f66"
# Only these depend on how large the repository is.
SIZES = r"[\d,]+(?= (?:docs pages|results|files that))|\b0\.\d\d(?= ·)"

pytestmark = [
    pytest.mark.skipif(not (shutil.which("bash") and shutil.which("perl")), reason="needs bash and perl"),
    pytest.mark.parametrize("page", ["docs/guide.md", "README.md"]),
]


def test_on_a_stand_in_for_httpx(page, tmp_path):
    repo = httpx_stand_in.create(tmp_path / "origin").clone(tmp_path / "httpx")
    wrong = differences((TOP / page).read_text("utf-8"), repo.root, also_varying=SIZES)
    assert not wrong, f"The stand-in gives:\n{wrong}"


@pytest.mark.skipif(not HTTPX, reason="set MDMEM_HTTPX to a clone of encode/httpx")
def test_on_httpx_itself(page, tmp_path):
    text = (TOP / page).read_text("utf-8")
    assert COMMIT in text
    repo = Repo(Path(HTTPX).resolve()).clone(tmp_path / "httpx")
    repo.git("reset", "--hard", COMMIT)
    wrong = differences(text, repo.root)
    assert not wrong, f"The page should show:\n{wrong}"
