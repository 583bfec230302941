"""Keep one comment on a pull request equal to the review. The action runs it, with the report's path as argument."""

import json
import os
import sys
from itertools import count
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

from mdmem.render.review import NOTHING_TO_REPORT

_PAGE = 100


def update_comment(report: str) -> None:
    # A repository can have several stores, each with a job and a comment of its own.
    marker = f"<!-- mdmem review in {quote(os.environ['FOLDER']).replace('-', '%2D')} -->"
    body, thread = f"{marker}\n{report.strip()}", f"issues/{int(os.environ['NUMBER'])}/comments"
    if earlier := _own_comment(thread, marker):
        if earlier["body"] != body:
            _call("PATCH", f"issues/comments/{earlier['id']}", body)
    elif NOTHING_TO_REPORT not in report.splitlines():
        _call("POST", thread, body)


def _own_comment(thread: str, marker: str) -> dict[str, Any] | None:
    for page in count(1):
        comments: list[dict[str, Any]] = _call("GET", f"{thread}?per_page={_PAGE}&page={page}")
        for comment in comments:
            # Anybody can write the marker, and the job's token may edit anybody's comment.
            if (comment.get("user") or {}).get("login") == "github-actions[bot]" and comment["body"].startswith(marker):
                return comment
        if len(comments) < _PAGE:
            break
    return None


def _call(method: str, path: str, body: str | None = None) -> Any:
    request = Request(
        f"{os.environ['GITHUB_API_URL']}/repos/{os.environ['GITHUB_REPOSITORY']}/{path}",
        data=None if body is None else json.dumps({"body": body}).encode(),
        headers={"Authorization": f"Bearer {os.environ['TOKEN']}", "Content-Type": "application/json"},
        method=method,
    )
    with urlopen(request, timeout=30) as response:
        return json.load(response)


if __name__ == "__main__":
    try:
        update_comment(Path(sys.argv[1]).read_text("utf-8"))
    except OSError as error:
        is_refused = isinstance(error, HTTPError) and error.code == 403
        cause = "the token lacks `pull-requests: write`, as it always does for a fork" if is_refused else error
        print(f"::notice::The review is in the job summary. It was not posted as a comment: {cause}.")
