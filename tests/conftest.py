import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support import IS_GIT_ODD, ODD_GIT_SETTINGS, Repo

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

_OUTSIDE_SETTINGS = ("GIT_", "XDG_", "MDMEM_", "CLAUDE_", "CODEX_", "GEMINI_", "COPILOT_", "GITHUB_")
_OUTSIDE_NAMES = ("APPDATA", "EDITOR", "VISUAL", "NO_COLOR", "MEMAI_HOME", "MEMORY_HOME", "MEMORY_FILE_PATH")
# Kept outside the scratch home, so that the model is fetched once.
_MODEL_CACHE = os.environ.get("HF_HOME", os.path.expanduser("~/.cache/huggingface"))
_LFS = '[filter "lfs"]\nprocess = git-lfs filter-process\nrequired = true\n'


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test sees or changes the settings of whoever runs it."""
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(_OUTSIDE_SETTINGS) or name in _OUTSIDE_NAMES:
            monkeypatch.delenv(name)
    # Without cached bytecode, each of the thousands of subprocesses would compile mdmem again.
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    monkeypatch.setenv("HF_HOME", _MODEL_CACHE)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    (folder / ".gitconfig").write_text(
        "[user]\nname = Test Author\nemail = author@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n"
    )
    if IS_GIT_ODD:
        with (folder / ".gitconfig").open("a") as config:
            config.write(f"[init]\ndefaultRefFormat = reftable\n{_LFS}{ODD_GIT_SETTINGS.read_text()}")
    return folder


@pytest.fixture
def repo(tmp_path, home):
    """An empty git repository named `shop`, on `main`, with no commit."""
    return Repo.create(tmp_path / "shop")
