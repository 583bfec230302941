"""The commits that shaped a piece of code, with their reasons."""

from collections.abc import Iterator
from typing import NamedTuple

from mdmem.git.edits import shallow_commits
from mdmem.git.messages import Reverts, commit_ids, read_messages
from mdmem.git.repo import Repo
from mdmem.history.regions import FileVersion, TracedCode
from mdmem.history.tracing import TracedChange, Tracer
from mdmem.index.commit_text import commit_memory
from mdmem.reader.commits import SHALLOW_WARNING
from mdmem.reader.reader import Reader
from mdmem.why.report import ShapingCommit
from mdmem.why.target import CodeTarget

_LOOKED_PAST = ("cosmetic", "moved")


class ShapingCommits(NamedTuple):
    commits: tuple[ShapingCommit, ...] = ()
    has_older: bool = False
    looked_past: int = 0
    uncommitted: str = ""


def code_history(reader: Reader, target: CodeTarget, limit: int) -> ShapingCommits:
    """What could not be read is said in the reader's notices."""
    repo, head = reader.checkout.repo, reader.checkout.tip
    if repo is None:
        reader.notices.append(f"there are no commits to read: {reader.workspace.root} is not in a git repository.")
        return ShapingCommits()
    if head is None:
        return ShapingCommits(uncommitted="added")
    if inside := next((path for path in repo.submodules() if target.path.startswith(f"{path}/")), None):
        reader.notices.append(f"the history of the submodule {inside} is not read. Run mdmem inside it.")
        return ShapingCommits()
    kept, looked_past, uncommitted = list[TracedChange](), 0, ""
    for change in _changes(reader, repo, head, target, limit):
        if not change.commit:
            uncommitted = "" if change.effect in ("none", "cosmetic") else change.effect
        elif change.effect in _LOOKED_PAST:
            looked_past += 1
        elif change.effect != "none":
            kept.append(change)
        if len(kept) > limit:
            break
    cut_off = shallow_commits(repo)
    if any(change.commit in cut_off for change in kept):
        reader.notices.append(SHALLOW_WARNING)
        kept = [each._replace(effect="changed") if each.commit in cut_off else each for each in kept]
    return ShapingCommits(_described(reader, repo, kept[:limit]), len(kept) > limit, looked_past, uncommitted)


def _changes(reader: Reader, repo: Repo, head: str, target: CodeTarget, limit: int) -> Iterator[TracedChange]:
    tracer, told = Tracer(reader.checkout, repo, head), set()
    if source := reader.checkout.source(target.path):
        region = TracedCode(
            FileVersion(target.path, source.content), target.blocks, target.symbol.names if target.symbol else ()
        )
        for change in tracer.changes(region):
            told.add(change.commit)
            yield change
        if not tracer.lost:
            return
        cause = "this clone lacks older versions" if repo.is_partial() else "an older version is too large to read"
        advice = f" {repo.fetch_advice()}" if repo.is_partial() else ""
        reader.notices.append(f"{cause}, so the older commits are those of the whole file.{advice}")
    # A folder, a file that is gone, or one that cannot be compared: git knows which commits touched it.
    start, path = tracer.lost or (head, target.path)
    most = limit + 1 + len(told) + len(tracer.ignored)
    for commit in commit_ids(repo, ["--no-merges", start], most=most, paths=[path]):
        if commit not in told:
            yield TracedChange(commit, "cosmetic" if commit.startswith(tracer.ignored) else "changed")


def _described(reader: Reader, repo: Repo, changes: list[TracedChange]) -> tuple[ShapingCommit, ...]:
    commits = [change.commit for change in changes]
    messages, patterns = read_messages(repo, commits), reader.workspace.config.redact_patterns
    # A revert changes the same lines, so it is among them.
    reverts = Reverts(repo, commits).standing(messages)
    memories = (commit_memory(message, (), patterns) for message in messages)
    described = (
        ShapingCommit(
            each.id,
            each.created,
            each.extra["author"],
            each.title,
            each.body,
            effect,
            old_path,
            reverts.get(each.id, ""),
        )
        for each, (_, effect, old_path) in zip(memories, changes, strict=True)
    )
    return tuple(sorted(described, key=lambda commit: commit.date, reverse=True))
