"""Where a store's files and caches are, and the guard that keeps them inside the repository."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from mdmem.config import CONFIG_NAME, Config, load_config
from mdmem.git.pathspecs import glob_pathspecs
from mdmem.git.repo import Repo, find_repo
from mdmem.model.errors import ConfigError, InvalidInputError
from mdmem.model.globs import Globs, expand_braces, has_glob_syntax, split_fixed
from mdmem.model.ids import random_id
from mdmem.model.remedies import Argument, Message
from mdmem.text.markup import READ_ONLY_EXTENSIONS

Progress = Callable[[str, int, int], None]
"""Told what is being done, how many steps are finished and how many there are."""

# Deleted notes, backups, templates and other people's packages.
_CLUTTER = re.compile(
    r"(?:^|/)(\.git|\.trash|\.obsidian|node_modules|Templates|[_.]templates|logseq/(?:bak|version-files|\.recycle))(?=/)"
)


@dataclass(frozen=True, eq=False, repr=False)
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
    include_globs: tuple[str, ...] = ()
    """The entries of `include` that are globs. `includes` has its folders and files."""
    excludes: tuple[str, ...] = ()
    buffers: dict[str, str] = field(default_factory=dict)
    """The text of each file that an editor has open. A write to such a file changes it here, and not on disk."""
    unsaved: dict[str, bytes] = field(default_factory=dict)
    """Those of `buffers` that differ from their files, and are read in their place."""
    step: str = field(default_factory=random_id)
    """The id under which `undo` keeps all that this operation writes."""
    caller: "Workspace | None" = None
    """The operation that this one is a part of. Its writes then count to that one's step, in that one's worktree."""
    record_globs: tuple[tuple[str, bool], ...] = ()
    """The entries of `records`, with True, and of `guidance`, with False. The most specific comes first."""

    @property
    def project(self) -> str:
        """The configured name, or else the main checkout's, which all of its worktrees share."""
        if self.config.project:
            return self.config.project
        common = self.repo.common_dir if self.repo else self.root
        return common.parent.name if common.name.startswith(".") else common.name.removesuffix(".git")

    @property
    def shared_folders(self) -> tuple[str, ...]:
        """For git: pathspecs that cover every shared memory. `is_memory_path` tells which files are memories."""
        return (self.store, *self.includes, *glob_pathspecs(self.include_globs))

    @cached_property
    def include_roots(self) -> tuple[str, ...]:
        """The included folders and files, and the folders that the included globs start from."""
        return tuple(dict.fromkeys((*self.includes, *(split_fixed(glob)[0] for glob in self.include_globs))))

    @cached_property
    def private(self) -> str | None:
        """The folder of private memories. It lies in the git dir, so there is none without git."""
        return self.relative(self.repo.common_dir / "mdmem-private") if self.repo else None

    @cached_property
    def personal(self) -> str:
        """The folder of the user's own memories. Their paths are absolute, and so the same in every repository."""
        return personal_folder().as_posix()

    @property
    def has_outside_stores(self) -> bool:
        return bool(self.config.links) or os.path.isdir(self.personal)

    @property
    def index_dir(self) -> Path:
        """This worktree's caches. Never in the work tree: Whoosh unpickles, so a clone must not supply an index."""
        folder = self._own_dir(self.repo.git_dir if self.repo else None, "mdmem-index")
        home = self.config_path.parent
        folder = folder if home == self.root else folder / f"store-{_digest(self.relative(home))}"
        # The caches hold redacted text, so other patterns need other caches.
        patterns = self.config.redact_patterns
        return folder / f"redacted-{_digest(ascii(patterns))}" if patterns else folder

    @property
    def vectors_dir(self) -> Path:
        return self.common_dir("mdmem-vectors")

    @property
    def pulls_dir(self) -> Path:
        return self.common_dir("mdmem-pulls")

    @property
    def hybrid_marker(self) -> Path:
        """The file that `index --embed` leaves, to make hybrid the default."""
        return self.vectors_dir / "hybrid"

    @property
    def default_mode(self) -> str:
        return "hybrid" if os.path.exists(self.hybrid_marker) else "keyword"

    @property
    def undo_dir(self) -> Path:
        """The old bytes of what was written. They may be the only copy, so this is never in a cache folder."""
        return self._own_dir(self.repo.common_dir if self.repo else None, "mdmem-undo", is_cache=False)

    def common_dir(self, name: str) -> Path:
        """A cache folder that all worktrees share."""
        return self._own_dir(self.repo.common_dir if self.repo else None, name)

    def _own_dir(self, git_dir: Path | None, name: str, *, is_cache: bool = True) -> Path:
        if git_dir and os.access(git_dir / name if os.path.isdir(git_dir / name) else git_dir, os.W_OK):
            return git_dir / name
        import platformdirs

        home = platformdirs.user_cache_path if is_cache else platformdirs.user_state_path
        return home("mdmem") / _digest(str(git_dir or self.root)) / name

    def default_branch(self) -> tuple[str, str] | None:
        """The name and the commit of the branch that the team merges into."""
        return self.repo.default_branch(self.config.default_branch) if self.repo else None

    def relative(self, path: Path) -> str:
        if self.is_personal(path.as_posix()) and ".." not in path.parts:
            return path.as_posix()
        try:
            return Path(os.path.relpath(path, self.root)).as_posix()
        except ValueError:  # another drive
            return path.as_posix()

    def is_private(self, path: str) -> bool:
        return self.private is not None and is_under(path, self.private)

    def is_personal(self, path: str) -> bool:
        return path.startswith(f"{self.personal}/")

    def is_included(self, path: str) -> bool:
        """Whether mdmem reads the file and never writes it: it belongs to an `include` folder, or is no markdown."""
        if path.startswith(("../", ".git/")) or os.path.isabs(path):
            return path.lower().endswith(READ_ONLY_EXTENSIONS)
        if path.lower().endswith(READ_ONLY_EXTENSIONS):
            return True
        if any(is_under(path, folder) and not self._store_is_nearer(path, folder) for folder in self.includes):
            return True
        return not is_under(path, self.store) and not self.is_private(path) and self._included.matches(path)

    def is_excluded(self, path: str) -> bool:
        return self._excluded.matches(path)

    def is_declared_a_record(self, path: str) -> bool | None:
        """None if the settings say nothing of the file."""
        return next((is_record for globs, is_record in self._declared if globs.matches(path)), None)

    def takes_in(self, path: str) -> bool:
        """Whether `include` covers the file, and nothing leaves it out."""
        return self._reaches(path, self._included.matches(path)) and not self.is_excluded(path)

    def may_take_from(self, folder: str) -> bool:
        return self._reaches(f"{folder}/", self._included.may_match_in(folder)) and not self.is_excluded(folder)

    def _reaches(self, path: str, by_glob: bool) -> bool:
        """Tell whether an `include` entry covers the path. Trash, backups and the like count only if it names them."""
        entries = [*(each for each in self.includes if is_under(path, each)), *(self.include_globs if by_glob else ())]
        clutter = _CLUTTER.findall(path)
        return ".git" not in clutter and any(all(f"/{name}/" in f"/{each}/" for name in clutter) for each in entries)

    @cached_property
    def _included(self) -> Globs:
        return Globs(self.include_globs)

    @cached_property
    def _excluded(self) -> Globs:
        return Globs(self.excludes)

    @cached_property
    def _declared(self) -> list[tuple[Globs, bool]]:
        return [(Globs([glob]), is_record) for glob, is_record in self.record_globs]

    def _store_is_nearer(self, path: str, folder: str) -> bool:
        return is_under(path, self.store) and is_under(self.store, folder)

    def require_repo(self, purpose: str | Argument) -> Repo:
        if self.repo is None:
            reason = _jujutsu_advice(self.cwd) or f"{self.root} is not in one. Run `git init`."
            raise InvalidInputError(Message(purpose, f" needs a git repository, and {reason}"))
        return self.repo


def open_workspace(start: Path, progress: Progress | None = None, wait: bool = True) -> Workspace:
    if not os.path.isdir(start):
        raise InvalidInputError(f"{start} is not a folder. Name a folder inside the repository.")
    try:
        cwd = start.resolve()
    except FileNotFoundError as error:
        raise InvalidInputError("the current folder no longer exists. Change to one that does.") from error
    repo = find_repo(cwd)
    top = repo.root if repo else _jujutsu_root(cwd)
    folders = [folder for folder in (cwd, *cwd.parents) if not top or folder.is_relative_to(top)]
    home = next((folder for folder in folders if os.path.lexists(folder / CONFIG_NAME)), None)
    if home is None:
        default_store = Config().store_path
        home = top or next((each for each in folders if os.path.isdir(each / default_store)), cwd)
    root = repo.root if repo else home
    _confined(root, home, CONFIG_NAME, "the settings file")
    config, warnings = load_config(home / CONFIG_NAME)
    repo = repo and repo._replace(redact_patterns=config.redact_patterns)
    if repo is None and all(os.path.exists(cwd / name) for name in ("HEAD", "objects", "refs")):
        warnings = [*warnings, "this is a bare git repository, whose commits are not read. Run mdmem in a work tree."]
    if repo is None and (advice := _jujutsu_advice(cwd)):
        warnings = [*warnings, f"history is not read, and every memory is shown as uncommitted, because {advice}"]
    store = _confined(root, home, config.store_path, "store.path")
    if not config.store_path.strip() or os.path.isfile(root / store):
        raise ConfigError(f"store.path {config.store_path!r} is not a folder. Name one, in {CONFIG_NAME}.")
    patterns = [each for each in config.store_include if has_glob_syntax(each) and not os.path.lexists(home / each)]
    includes = tuple(
        _confined(root, home, each, "store.include") for each in config.store_include if each not in patterns
    )
    globs = tuple(glob for each in patterns for glob in read_globs(root, home, each, "store.include"))
    excludes = tuple(glob for each in config.store_exclude for glob in read_globs(root, home, each, "store.exclude"))
    path = home / CONFIG_NAME
    found = Workspace(root, cwd, repo, config, path, store, includes, tuple(warnings), progress, wait, globs, excludes)
    declared = [
        (glob, setting == "store.records")
        for setting, entries in (("store.guidance", config.store_guidance), ("store.records", config.store_records))
        for entry in entries
        for glob in read_globs(root, home, entry, setting)
    ]
    return replace(found, record_globs=tuple(sorted(declared, key=lambda each: -len(split_fixed(each[0])[0]))))


def _jujutsu_root(start: Path) -> Path | None:
    return next((folder for folder in (start, *start.parents) if os.path.exists(folder / ".jj/repo")), None)


def _jujutsu_advice(start: Path) -> str | None:
    """Only a colocated workspace has a `.git`. In a second workspace, `.jj/repo` is a file that names the first."""
    if (root := _jujutsu_root(start)) is None:
        return None
    if os.path.isfile(root / ".jj/repo"):
        return "this is a second Jujutsu workspace, which git cannot see. Use the first one, or a `git worktree`."
    return "this Jujutsu workspace has no `.git`. `jj git colocation enable` adds one."


def personal_folder() -> Path:
    """It is found without platformdirs, since every search asks and most find nothing there."""
    usual = "~/Library/Application Support" if sys.platform == "darwin" else "~/.local/share"
    named = (os.environ.get("XDG_DATA_HOME", ""), os.environ.get("APPDATA", ""))
    data = next(filter(os.path.isabs, named), os.path.expanduser(usual))
    return Path(os.path.realpath(os.path.join(data, "mdmem", "personal")))


def read_globs(root: Path, home: Path, written: str, setting: str) -> Iterator[str]:
    """From the top of the repository. As in `.gitignore`, a pattern without a slash applies at any depth."""
    # `.gitignore` spells "beside this file" with a leading slash.
    start = "." if setting != "store.include" and written.startswith("/") else ""
    for pattern in expand_braces(start + written.replace("\\", "/").strip().rstrip("/")):
        fixed, rest = split_fixed(pattern if "/" in pattern else f"**/{pattern}")
        if ".." in rest.split("/") or "\0" in rest or rest.startswith("**/!"):
            raise ConfigError(f"{setting} {written!r} cannot be read as a glob. Write it without `..` or `!`.")
        folder = re.sub(r"([*?[])", r"[\1]", _confined(root, home, fixed, setting))
        if pattern:
            yield "/".join(name for name in f"{folder}/{rest}".split("/") if name not in ("", "."))


def is_clutter(path: str) -> bool:
    return _CLUTTER.search(path) is not None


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
    import hashlib

    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]
