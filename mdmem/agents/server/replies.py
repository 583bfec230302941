"""Replies that keep under a cap of tokens. Sizes are in bytes, four to a token, as `estimate_tokens` counts them."""

from collections.abc import Sequence
from dataclasses import replace

from mdmem.model.memory import estimate_tokens
from mdmem.model.results import Hit, Results
from mdmem.render.hits import hit_text, results_text
from mdmem.render.remedies import for_agents
from mdmem.render.terminal import counted, one_line

TRAILER_TOKENS = 6
"""What the last line of a reply costs."""
_FOOTER_BYTES = 300
_WARNING_BYTES = 400


class Reply:
    """Sets room aside for the warnings and for a footer, so that neither is what gets cut."""

    def __init__(self, max_tokens: int, warnings: Sequence[str] = ()) -> None:
        self._warnings = _warning_lines(warnings, max_tokens)
        self._most = 4 * (max_tokens - TRAILER_TOKENS) - sum(size(line) + 1 for line in self._warnings)
        self.room = self._most - _FOOTER_BYTES

    def finish(self, text: str) -> str:
        if size(text) > self._most:
            text = f"{head(text, self.room)}\n[Cut at the reply limit. Ask for less.]"
        whole = "\n".join([text, *self._warnings])
        # A file name can hold bytes that are no text, and JSON cannot carry those.
        return f"{whole}\nest_tokens: {estimate_tokens(whole) + TRAILER_TOKENS}".encode(errors="replace").decode()

    def paged(self, text: str, offset: int, again: str) -> str:
        return self.finish(page(text, offset, self.room, again))


def page(text: str, offset: int, room: int, again: str) -> str:
    """As much of `text` from `offset` on as fits. `again` names the call that gets the rest."""
    if offset and offset >= len(text):
        return f"Nothing at offset {offset}: the text ends at {len(text)}."
    shown = head(text[offset:], room)
    end = offset + len(shown)
    rest = f"\n[{estimate_tokens(text[end:]):,} more tokens. Next: {again} offset={end}]" if end < len(text) else ""
    return shown + rest


def results_reply(results: Results, max_tokens: int, *, full: bool = False) -> str:
    reply = Reply(max_tokens, results.warnings)
    if not results.total:
        return reply.finish(results_text(replace(results, hints=tuple(map(for_agents, results.hints)))))
    if not results.hits:
        return reply.finish(f"Nothing at offset {results.offset}: the list ends at {results.total:,}.")
    blocks, room = list[str](), reply.room
    for rank, hit in enumerate(results.hits, results.offset + 1):
        block = cited(hit_text(hit, rank, full=full), hit)
        if size(block) > room and blocks:
            break
        if size(block) > room:
            block = f"{head(block, room)}\n   [Cut; get has all of it.]"
        blocks.append(block)
        room -= size(block) + 2
    end = results.offset + len(blocks)
    shown = f"{results.offset + 1}-{end}"
    searched = f"; searched {', then '.join(results.searched)}" if results.searched != ("all time",) else ""
    rest = f" {results.total - end:,} more. Next: offset={end}" if end < results.total else ""
    return reply.finish("\n\n".join([*blocks, f"{shown} of {counted(results.total, 'result')}{searched}.{rest}"]))


def cited(text: str, hit: Hit) -> str:
    """A hit's text, with its citation and the cost of reading it in place of its id, which ends the second line."""
    heading, facts, *rest = text.split("\n")
    citation = f"{one_line(hit.memory.uri)} · ~{hit.est_tokens} tokens"
    return "\n".join([heading, facts.removesuffix(one_line(hit.memory.id)) + citation, *rest])


def size(text: str) -> int:
    return len(text.encode(errors="replace"))


def head(text: str, room: int) -> str:
    """The start of `text` that fits, up to the end of a line if one is near."""
    if size(text) <= room:
        return text
    start = text[: len(text.encode(errors="replace")[:room].decode(errors="ignore"))]
    return start[: start.rfind("\n", len(start) * 3 // 4) + 1] or start


def _warning_lines(warnings: Sequence[str], room: int) -> list[str]:
    lines: list[str] = []
    for warning in warnings:
        line = f"warning: {head(one_line(for_agents(warning)), _WARNING_BYTES)}"
        if (room := room - size(line)) < 0:
            return [*lines, f"warning: {len(warnings) - len(lines)} more warnings."]
        lines.append(line)
    return lines
