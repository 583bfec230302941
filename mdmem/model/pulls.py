"""A merged pull request, as plain data. Strangers wrote its text, which has been redacted."""

import re
from typing import Any, NamedTuple

from mdmem.model.stores import PULLS

PULL_TYPE = "pull_request"


class ReviewComment(NamedTuple):
    path: str
    first: int
    last: int
    """The lines of the file as it was then. Both are 0 for a comment on the whole file."""
    author: str
    text: str
    code: tuple[str, ...] = ()
    """The last lines of the diff that it stands under, by which its place is found again."""

    @property
    def place(self) -> str:
        lines = f"{self.first}-{self.last}" if self.first != self.last else self.last
        return f"{self.path}:{lines}" if self.last else self.path

    def to_dict(self) -> dict[str, Any]:
        lines = [self.first, self.last] if self.last else None
        return {"path": self.path, "lines": lines, "author": self.author, "text": self.text}


class PullRequest(NamedTuple):
    number: int
    url: str
    title: str
    author: str
    merged: str
    """An ISO timestamp."""
    commit: str
    """The commit that merged it, if the host still knows it."""
    description: str
    comments: tuple[ReviewComment, ...] = ()

    @property
    def id(self) -> str:
        return f"pr-{self.number}"

    @property
    def reason(self) -> str:
        """The description without its headings, and from its Why on if it has one."""
        why = re.search(r"(?im)^#+ (?:why|motivation|rationale)\b.*\n", self.description)
        return re.sub(r"(?m)^#+ .*\n?", "", self.description[why.end() if why else 0 :]).strip()

    def to_dict(self) -> dict[str, Any]:
        comments = [comment.to_dict() for comment in self.comments]
        return {"id": self.id, "store": PULLS, **self._asdict(), "reason": self.reason, "comments": comments}
