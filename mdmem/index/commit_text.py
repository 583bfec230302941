"""A commit in the shape of a memory: its subject is the title, and the paths that it changed are the files."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from sys import intern

from mdmem.git.messages import CommitMessage
from mdmem.model.memory import MAX_MEMORY_BYTES, Memory, Tie
from mdmem.model.query import COMMIT_TYPE
from mdmem.text.secrets import hide_in_prose

# Who took part, and the ids of tools. They are searched, but are no reason, and so stay out of passages.
_TRAILER = re.compile(r"(?im)^(?:[a-z-]{1,30}-by|change-id|git-svn-id|former-commit-id): .*\n?")
_SQUASH_RULE = re.compile(r"(?m)^-{9}$")
_BOT = re.compile(r"(?i)\[bot\]|(?:^|[ _-])bot(?:$|[ @])|^(?:dependabot|renovate|github-actions|pre-commit-ci)\b")
# A merge that has the title of its pull request, as GitHub and GitLab write them.
_PULL_REQUEST = re.compile(r"\AMerge pull request .*\n\S|\A.* \([#!]\d+\)$|^See merge request ", re.MULTILINE)
_NUMBER = r"v?\d+(?:\.\w+){1,3}(?:[-+][\w.]+)?"
_BUMP = re.compile(
    rf"""(?ix) (?:[\w-]+(?:\([^)]*\))?:\ )?
    (?: bump(?:s|ed)?\ (?:\S+\ ){{0,3}}(?:versions?|group|(?:from\ \S+\ )?to\ {_NUMBER})\b.*
      | (?:update|upgrade)\ (?:\S+\ ){{1,4}}(?:requirement\ from\ .*|(?:from\ \S+\ )?to\ {_NUMBER})
      | (?:(?:prepare|preparing|start|bump|for|release|released|version)\ ){{0,4}}{_NUMBER}(?:\ release)?
      | (?:version|release)\ bump
    )\.?(?:\ \(.*\))?"""
)
_LONGEST_SUBJECT = 1000


def commit_memory(
    message: CommitMessage, paths: Sequence[str], patterns: Sequence[str], reverts: tuple[str, ...] = ()
) -> Memory:
    """Without its secrets, of which `patterns` are the configured ones. `source` tells a routine commit."""
    subject, body = _redacted(message, patterns)
    trailers = [line.strip() for line in _TRAILER.findall(body)]
    body = _SQUASH_RULE.sub("", _TRAILER.sub("", body)).strip("\n").rstrip()
    if len(subject) > _LONGEST_SUBJECT:
        subject, body = f"{subject[:_LONGEST_SUBJECT]}…", f"{subject}\n\n{body}".rstrip()
    commit = intern(message.id)
    return Memory(
        id=commit,
        path=commit,
        title=subject or "(no message)",
        created=_authored(message),
        type=COMMIT_TYPE,
        source=routine_kind(message),
        supersedes=reverts,
        files=tuple(Tie(intern(path)) for path in paths),
        body=body,
        extra={"author": message.author.name, **({"trailers": trailers} if trailers else {})},
    )


def routine_kind(message: CommitMessage) -> str:
    """`merge`, `pull-request`, `bot` or `bump` for a commit that is seldom the reason itself; otherwise empty."""
    if any(map(is_bot, message.author)):
        return "bot"
    is_merge = len(message.parents) > 1
    title = message.body.partition("\n")[0] if is_merge and message.subject.startswith("Merge ") else message.subject
    if _BUMP.fullmatch(title[:_LONGEST_SUBJECT]):
        return "bump"
    if is_merge:
        return "pull-request" if _PULL_REQUEST.search(f"{message.subject}\n{message.body}") else "merge"
    return ""


def is_bot(name: str) -> bool:
    return _BOT.search(name) is not None


def _redacted(message: CommitMessage, patterns: Sequence[str]) -> tuple[str, str]:
    """As one text, since a secret may start in the subject and end in the body."""
    text = f"{message.subject}\n{message.body}".replace("\r\n", "\n")
    subject, _, body = hide_in_prose(text[:MAX_MEMORY_BYTES], patterns).partition("\n")
    return subject, f"{body}\n[cut at 1 MiB]" if len(text) > MAX_MEMORY_BYTES else body


def _authored(message: CommitMessage) -> datetime:
    """Old imports have dates and zones that do not exist."""
    try:
        return datetime.fromisoformat(message.authored)
    except ValueError:
        return datetime.fromtimestamp(1, UTC)
