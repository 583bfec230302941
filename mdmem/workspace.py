"""Where a store's files and caches are, and the guard that keeps them inside the repository."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from mdmem.config import CONFIG_NAME, Config, load_config
from mdmem.git.repo import Repo, find_repo
from mdmem.model.errors import ConfigError, InvalidInputError
from mdmem.model.remedies import Argument, Message

Progress = Callable[[str, int, int], None]
"""Told what is being done, how many steps are finished and how many there are."""


@dataclass(frozen=True)
class Workspace:
    """A store's surroundings for one operation. Folders given as strings are relative to `root`."""

    root: Path
    cwd: Path
    repo: Repo | None
    config: Config
    config_path: Path
    store: str
    includes: tuple[str, ...]
    warnings: tuple[str, ...] = ()
    progress: Progress | None = None
    wait: bool = True

    @property
    def project(self) -> str:
        """The configured name, or else the main checkout's, which all of its worktrees share."""
        if self.config.project:
            return self.config.project
        common = self.repo.common_dir if self.repo else self.root
        return common.parent.name if common.name.startswith(".") else common.name.removesuffix(".git")

    @property
    def shared_folders(self) -> tuple[str, ...]:
        return (self.store, *self.includes)

    @property
    def private(self) -> str | None:
        """The folder of private memories. It lies in the git dir, so there is none without git."""
        return self.relative(self.repo.common_dir / "mdmem-private") if self.repo else None

    @property
    def index_dir(self) -> Path:
        """This worktree's caches. Never in the work tree: Whoosh unpickles, so a clone must not supply an index."""
        folder = self._own_dir(self.repo.git_dir if self.repo else None, "mdmem-index")
        home = self.config_path.parent
        return folder if home == self.root else folder / f"store-{_digest(self.relative(home))}"

    @property
    def vectors_dir(self) -> Path:
        return self.common_dir("mdmem-vectors")

    @property
    def hybrid_marker(self) -> Path:
        """The file that `index --embed` leaves, to make hybrid the default."""
        return self.vectors_dir / "hybrid"

    @property
    def default_mode(self) -> str:
        return "hybrid" if os.path.exists(self.hybrid_marker) else "keyword"

    def common_dir(self, name: str) -> Path:
        """A cache folder that all worktrees share."""
        return self._own_dir(self.repo.common_dir if self.repo else None, name)

    def _own_dir(self, git_dir: Path | None, name: str) -> Path:
        if git_dir and os.access(git_dir / name if os.path.isdir(git_dir / name) else git_dir, os.W_OK):
            return git_dir / name
        import platformdirs

        return platformdirs.user_cache_path("mdmem") / _digest(str(git_dir or self.root)) / name

    def default_branch(self) -> tuple[str, str] | None:
        """The name and the commit of the branch that the team merges into."""
        return self.repo.default_branch(self.config.default_branch) if self.repo else None

    def relative(self, path: Path) -> str:
        try:
            return Path(os.path.relpath(path, self.root)).as_posix()
        except ValueError:  # another drive
            return path.as_posix()

    def is_private(self, path: str) -> bool:
        return self.private is not None and is_under(path, self.private)

    def is_included(self, path: str) -> bool:
        """Whether the file belongs to an `include` folder, which mdmem reads and never writes."""
        return any(is_under(path, folder) and not self._store_is_nearer(path, folder) for folder in self.includes)

    def _store_is_nearer(self, path: str, folder: str) -> bool:
        return is_under(path, self.store) and is_under(self.store, folder)

    def require_repo(self, purpose: str | Argument) -> Repo:
        if self.repo is None:
            raise InvalidInputError(
                Message(purpose, f" needs a git repository, and {self.root} is not in one. Run `git init`.")
            )
        return self.repo


def open_workspace(start: Path, progress: Progress | None = None, wait: bool = True) -> Workspace:
    if not os.path.isdir(start):
        raise InvalidInputError(f"{start} is not a folder. Name a folder inside the repository.")
    try:
        cwd = start.resolve()
    except FileNotFoundError as error:
        raise InvalidInputError("the current folder no longer exists. Change to one that does.") from error
    repo = find_repo(cwd)
    folders = [folder for folder in (cwd, *cwd.parents) if not repo or folder.is_relative_to(repo.root)]
    home = next((folder for folder in folders if os.path.lexists(folder / CONFIG_NAME)), None)
    if home is None:
        default_store = Config().store_path
        home = repo.root if repo else next((each for each in folders if os.path.isdir(each / default_store)), cwd)
    root = repo.root if repo else home
    _confined(root, home, CONFIG_NAME, "the settings file")
    config, warnings = load_config(home / CONFIG_NAME)
    store = _confined(root, home, config.store_path, "store.path")
    if not config.store_path.strip() or os.path.isfile(root / store):
        raise ConfigError(f"store.path {config.store_path!r} is not a folder. Name one, in {CONFIG_NAME}.")
    includes = tuple(_confined(root, home, folder, "store.include") for folder in config.store_include)
    return Workspace(root, cwd, repo, config, home / CONFIG_NAME, store, includes, tuple(warnings), progress, wait)


def is_under(path: str, folder: str) -> bool:
    return folder in (".", path) or path.startswith(folder + "/")


def real_path_inside(root: Path, path: Path) -> Path | None:
    """Where `path` really leads, unless that is outside the work tree or inside a git dir."""
    try:
        real = Path(os.path.realpath(path))
    except ValueError:
        return None
    if real.is_relative_to(root) and ".git" not in (part.lower() for part in real.relative_to(root).parts):
        return real
    return None


def _confined(root: Path, home: Path, path: str, setting: str) -> str:
    real = real_path_inside(root, home / path.replace("\\", "/"))
    if real is None:
        raise ConfigError(
            f"{setting} {path!r} leads outside the repository's work tree. Use a path inside it, in {CONFIG_NAME}."
        )
    return real.relative_to(root).as_posix()


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]
