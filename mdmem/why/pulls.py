"""The pull requests behind the commits that shaped some code. Only what `index --pulls` has read is looked at."""

import re
from datetime import datetime

from mdmem.files.pulls import read_commits, read_manifest, read_pull
from mdmem.history.renames import renames_of
from mdmem.model.pulls import PullRequest, ReviewComment
from mdmem.model.remedies import Argument, Command, Message
from mdmem.reader.reader import Reader
from mdmem.why.report import ShapingCommit
from mdmem.why.target import CodeTarget
from mdmem.workspace import is_under

_SQUASHED = re.compile(r"(.*) \(#(\d{1,9})\)")
_NEAR_LINES, _SHORTEST_TELLING = 3, 8
_READING = Command("index", arguments=(Argument("pulls"),))


def with_pull_requests(
    reader: Reader, target: CodeTarget, commits: tuple[ShapingCommit, ...]
) -> tuple[ShapingCommit, ...]:
    """A pull request stands beside the newest of its commits, with those of its comments that concern the code."""
    workspace, found = reader.workspace, dict[int, ShapingCommit]()
    if not (commits and (manifest := read_manifest(workspace))):
        return commits
    numbers, unread = read_commits(workspace.pulls_dir), []
    for commit in commits:
        named = _SQUASHED.fullmatch(commit.title)
        number = numbers.get(commit.commit) or (int(named[2]) if named else 0)
        if number and number not in found and (pull := read_pull(workspace, number)):
            # After a rebase or a cherry-pick only the subject has the number, and in a fork that number may mean
            # another pull request.
            if commit.commit in numbers or (named and named[1] == pull.title):
                found[number] = commit._replace(pull_request=pull._replace(comments=_about(reader, target, pull)))
        elif number and number not in found and (manifest.cursor or _is_later(commit, manifest.read_until)):
            unread.append(f"#{number}")
    if unread:
        reader.notices.append(
            Message(f"these pull requests are not read yet: {', '.join(unread)}. Run ", _READING, ".")
        )
    explained = {commit.commit: commit for commit in found.values()}
    return tuple(explained.get(commit.commit, commit) for commit in commits)


def unread_hint(commits: tuple[ShapingCommit, ...]) -> tuple[str, ...]:
    """For a clone that has read no pull requests, if a squashed commit says nothing more than its title."""
    if not any(_SQUASHED.fullmatch(commit.title) and not commit.reason for commit in commits):
        return ()
    return (Message("The reason for a squashed commit may be in its pull request. ", _READING, " reads those."),)


def _is_later(commit: ShapingCommit, read_until: str) -> bool:
    return not read_until or commit.date > datetime.fromisoformat(read_until)


def _about(reader: Reader, target: CodeTarget, pull: PullRequest) -> tuple[ReviewComment, ...]:
    """Lines have moved since the review, so a comment is placed by the code that it stood under."""
    if not pull.comments:
        return ()
    paths = [target.path, *renames_of(reader.checkout).former_paths(target.path)]
    comments = [each for each in pull.comments if any(is_under(each.path, path) for path in paths)]
    source = reader.checkout.source(target.path) if target.blocks else None
    if source is None:
        return tuple(comments)
    lines = [line.strip() for line in reader.quoted_lines(source)]
    own = {line for first, stop in target.blocks for line in lines[first:stop]}
    near = {line for first, stop in target.blocks for line in lines[max(first - _NEAR_LINES, 0) : stop]}

    def is_here(comment: ReviewComment) -> bool:
        telling = [line for line in comment.code if len(line) >= _SHORTEST_TELLING]
        if not telling:
            return not comment.last or any(
                first < comment.last and comment.first <= stop for first, stop in target.blocks
            )
        if comment.first < comment.last and not own.isdisjoint(telling[comment.first - comment.last - 1 :]):
            return True
        # A line that was changed in answer to the comment is known by the one above it.
        return telling[-1] in own if telling[-1] in lines else not near.isdisjoint(telling[:-1])

    return tuple(filter(is_here, comments))
