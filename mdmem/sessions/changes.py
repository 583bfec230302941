"""The files that a session changed, each with what the agent said about the change."""

import posixpath
import re
from collections import deque
from dataclasses import dataclass
from functools import lru_cache

EXPLANATION_BYTES = 600
_REMARK_BYTES = 300
# A tool's failure is logged soon after its call, so only the latest edits can still be taken back.
_UNSETTLED_EDITS = 1000
_CODE_BLOCK = re.compile(r"^ *```.*?(?:^ *```+ *$|\Z)", re.DOTALL | re.MULTILINE)
_PASSAGE_BREAK = re.compile(r"^ *(?:[-*]|\d+\.) |\n[ \t]*\n", re.MULTILINE)


@dataclass
class _Edit:
    path: str
    call: str
    before: str
    awaits_reply: bool
    after: str = ""


class FileChanges:
    """An edit is explained by the reply before it and, where that one does not name the file, by the one after."""

    def __init__(self) -> None:
        self._unsettled: deque[_Edit] = deque()
        self._remarks: dict[str, list[str]] = {}
        self._reply = ""

    def prompted(self) -> None:
        self._reply = ""
        self._stop_waiting()

    def replied(self, text: str) -> None:
        self._reply = text
        for edit in self._stop_waiting():
            edit.after = _naming(edit.path, text) or ("" if edit.before else next(iter(_passages(text)), ""))

    def edited(self, path: str, call: str, explained: bool) -> None:
        reply = self._reply if explained else ""
        naming = _naming(path, reply)
        self._unsettled.append(_Edit(path, call, naming or ["", *_passages(reply)][-1], explained and not naming))
        if len(self._unsettled) > _UNSETTLED_EDITS:
            self._settle(self._unsettled.popleft())

    def failed(self, call: str) -> None:
        if call:
            self._unsettled = deque(edit for edit in self._unsettled if edit.call != call)

    def take(self) -> dict[str, str]:
        """The changes since the last call."""
        while self._unsettled:
            self._settle(self._unsettled.popleft())
        remarks, self._remarks = self._remarks, {}
        return {path: shorten(" ".join(said), EXPLANATION_BYTES) for path, said in remarks.items()}

    def _stop_waiting(self) -> list[_Edit]:
        waiting = [edit for edit in self._unsettled if edit.awaits_reply]
        for edit in waiting:
            edit.awaits_reply = False
        return waiting

    def _settle(self, edit: _Edit) -> None:
        remarks = self._remarks.setdefault(edit.path, [])
        for passage in filter(None, (edit.before, edit.after)):
            remark = shorten(re.sub(":$", ".", passage), _REMARK_BYTES)
            if remark not in remarks and sum(map(len, remarks)) < EXPLANATION_BYTES:
                remarks.append(remark)


def shorten(text: str, size: int) -> str:
    """`text` on one line, cut after a word to about `size` bytes."""
    line = " ".join(text.split(maxsplit=size))[: size + 1].encode()
    if len(line) <= size:
        return line.decode()
    start = line[:size].decode(errors="ignore")
    words = start.rpartition(" ")[0]
    return (words if len(words) > len(start) // 2 else start) + "…"


@lru_cache(maxsize=1)
def _passages(reply: str) -> list[str]:
    """Split a reply into passages, without its code blocks."""
    passages = (passage.strip() for passage in _PASSAGE_BREAK.split(_CODE_BLOCK.sub("", reply)))
    return [passage for passage in passages if passage]


def _naming(path: str, reply: str) -> str:
    name = posixpath.basename(path)
    if name not in reply:
        return ""
    mention = re.compile(rf"(?<![\w.-]){re.escape(name)}(?!\w)")
    return next(filter(mention.search, _passages(reply)), "")
