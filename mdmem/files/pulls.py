"""The pull requests that `index --pulls` has read. They lie in the git dir, where they cannot be committed.

Each is a note, which is searched like any other, and a record of its parts. One rename of the manifest adds a page.
"""

from dataclasses import dataclass, field
from pathlib import Path

from mdmem.files.copies import MANIFEST_NAME, StoreCopy
from mdmem.files.sealed import read_sealed, write_sealed
from mdmem.model.pulls import PullRequest, ReviewComment
from mdmem.model.stores import PULLS
from mdmem.text.secrets import hide_in_prose
from mdmem.workspace import Workspace

_COMMITS_NAME = "commits"


@dataclass
class PullsManifest:
    repository: str
    """Its web address."""
    blobs: dict[str, str] = field(default_factory=dict)
    read_until: str = ""
    """Every pull request that last changed before this time has been read."""
    cursor: str = ""
    """Where a pass that was cut short goes on."""
    newest: str = ""
    """What `read_until` becomes when that pass ends."""

    def as_copy(self, folder: Path) -> StoreCopy:
        return StoreCopy(PULLS, folder, self.blobs)

    def save(self, folder: Path) -> None:
        write_sealed(folder / MANIFEST_NAME, vars(self), durable=True)


def read_manifest(workspace: Workspace) -> PullsManifest | None:
    values = read_sealed(workspace.pulls_dir / MANIFEST_NAME)
    return PullsManifest(**values) if values else None


def read_commits(folder: Path) -> dict[str, int]:
    """The number of the pull request that brought each commit in. Only `why` needs it, so it is kept apart."""
    return read_sealed(folder / _COMMITS_NAME) or {}


def save_commits(folder: Path, commits: dict[str, int]) -> None:
    write_sealed(folder / _COMMITS_NAME, commits)


def save_parts(folder: Path, pull: PullRequest) -> None:
    write_sealed(folder / "parts" / str(pull.number), (*pull[:-1], tuple(tuple(each) for each in pull.comments)))


def read_pull(workspace: Workspace, number: int) -> PullRequest | None:
    """Redacted again, since the configured patterns may have changed since it was read."""
    if not (values := read_sealed(workspace.pulls_dir / "parts" / str(number))):
        return None
    pull, patterns = PullRequest(*values), workspace.config.redact_patterns
    comments = map(ReviewComment._make, pull.comments)
    return pull._replace(
        title=hide_in_prose(pull.title, patterns),
        description=hide_in_prose(pull.description, patterns),
        comments=tuple(each._replace(text=hide_in_prose(each.text, patterns)) for each in comments),
    )
