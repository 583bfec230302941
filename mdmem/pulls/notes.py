"""From GitHub's answer to a `PullRequest`, and from that to the note that is searched. Each text is redacted alone."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from mdmem.files.compose import compose
from mdmem.index.commit_text import is_bot
from mdmem.model.memory import MAX_MEMORY_BYTES
from mdmem.model.pulls import PULL_TYPE, PullRequest, ReviewComment
from mdmem.pulls.boilerplate import Boilerplate
from mdmem.text.asides import without_comments
from mdmem.text.encoding import with_line_feeds
from mdmem.text.secrets import hide_in_prose, hide_secrets

_LINES_OF_CODE, _LONGEST_LINE = 4, 300
_MOST_BYTES = MAX_MEMORY_BYTES // 2


def nodes_of(connection: dict[str, Any] | None) -> list[dict[str, Any]]:
    """The schema lets the list, and each of its items, be null."""
    return [node for node in (connection or {}).get("nodes") or () if node]


def is_by_a_bot(node: dict[str, Any]) -> bool:
    author = node["author"]
    return bool(author) and (author["__typename"] == "Bot" or is_bot(author["login"]))


def pull_request(
    node: dict[str, Any], threads: list[dict[str, Any]], url: str, boilerplate: Boilerplate, patterns: Sequence[str]
) -> PullRequest:
    number = int(node["number"])
    return PullRequest(
        number,
        f"{url}/pull/{number}",
        " ".join(_redacted(node["title"], patterns).split()),
        _login(node),
        datetime.fromisoformat(node["mergedAt"] or node["updatedAt"]).isoformat(),
        (node["mergeCommit"] or {}).get("oid", ""),
        boilerplate.removed_from(_redacted(node["body"], patterns)),
        tuple(comment for thread in threads for comment in _comments(thread, patterns)),
    )


def note_of(pull: PullRequest) -> bytes:
    """It is a record: it tells of a moment, and so ranks below a memory that answers as well."""
    blocks, place = [pull.description], ""
    for comment in pull.comments:
        blocks += [f"## Review of {comment.place}"] if comment.place != place else []
        blocks.append("\n".join(f"> {line}".rstrip() for line in f"{comment.author}: {comment.text}".split("\n")))
        place = comment.place
    body = "\n\n".join(blocks)
    if len(body.encode()) > _MOST_BYTES:
        body = body.encode()[:_MOST_BYTES].decode(errors="ignore") + f"\n\n[Cut here. {pull.url} has the rest.]"
    keys = {"id": pull.id, "title": f"{pull.title} (#{pull.number})", "type": PULL_TYPE, "created": pull.merged}
    return compose(keys | {"author": pull.author, "record": True}, body).encode()


def _comments(thread: dict[str, Any], patterns: Sequence[str]) -> Iterator[ReviewComment]:
    """An outdated thread has lines only in the commit that it was written on."""
    keys = ("startLine", "line") if thread["line"] else ("originalStartLine", "originalLine")
    last = thread[keys[1]] or 0
    hunk = "".join(each["diffHunk"] for each in nodes_of(thread["opening"]))
    lines = [line[1:] for line in _storable(hunk).split("\n")[1:]]
    code = [line.strip()[:_LONGEST_LINE] for line in hide_secrets("\n".join(lines), patterns).split("\n")]
    path = " ".join(_redacted(thread["path"], patterns).split())
    place = ReviewComment(path, thread[keys[0]] or last, last, "", "", tuple(code[-_LINES_OF_CODE:]))
    replies, kept = nodes_of(thread["comments"]), 0
    for reply in replies:
        text = without_comments(_redacted(reply["body"], patterns)).strip()
        if text and not (reply["isMinimized"] or is_by_a_bot(reply)):
            kept += 1
            yield place._replace(author=_login(reply), text=text)
    if kept and (unread := thread["comments"]["totalCount"] - len(replies)) > 0:
        yield place._replace(author="mdmem", text=f"[{unread} more replies were not read.]")


def _login(node: dict[str, Any]) -> str:
    """GitHub shows a deleted account as `ghost`."""
    return " ".join(_storable(node["author"]["login"]).split()) if node["author"] else "ghost"


def _redacted(text: str, patterns: Sequence[str]) -> str:
    return hide_in_prose(_storable(text), patterns)


def _storable(text: str) -> str:
    return with_line_feeds(text).replace("\0", "").encode("utf-8", "replace").decode()
