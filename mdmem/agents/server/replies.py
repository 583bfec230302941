"""Replies that keep under a cap of tokens. Sizes are in bytes, four to a token, as `estimate_tokens` counts them."""

from collections.abc import Sequence
from dataclasses import replace

from mdmem.model.memory import estimate_tokens
from mdmem.model.results import Hit, Results
from mdmem.render.hits import ALL_WEAK, fallback_text, hit_text, results_text, scores_nothing, shown_id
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


def results_reply(results: Results, max_tokens: int, *, full: bool = False, commits: Results | None = None) -> str:
    """`commits` follow results that are empty or weak."""
    reply = Reply(max_tokens, (*results.warnings, *(() if commits is None else commits.warnings)))
    offered = "" if commits is None else head(fallback_text(commits, word=for_agents), reply.room // 2)
    closing = "".join(f"\n\n{text}" for text in (ALL_WEAK if results.weak else "", offered) if text)
    if not results.total:
        return reply.finish(results_text(replace(results, hints=tuple(map(for_agents, results.hints)))) + closing)
    if not results.hits:
        return reply.finish(f"Nothing at offset {results.offset}: the list ends at {results.total:,}.")
    blocks, end, room = list[str](), results.offset, reply.room - size(closing)
    for rank, hit in enumerate(results.hits, results.offset + 1):
        if scores_nothing(hit):
            end = rank
            continue
        block = cited(hit_text(hit, rank, full=full), hit)
        if size(block) > room and blocks:
            break
        if size(block) > room:
            block = f"{head(block, room)}\n   [Cut; get has all of it.]"
        blocks.append(block)
        end, room = rank, room - size(block) - 2
    if left_out := end - results.offset - len(blocks):
        blocks.append(f"Left out: {left_out} with a score of nothing.")
    shown = f"{results.offset + 1}-{end}"
    searched = f"; searched {', then '.join(results.searched)}" if results.searched != ("all time",) else ""
    rest = f" {results.total - end:,} more. Next: offset={end}" if end < results.total else ""
    return reply.finish(
        "\n\n".join([*blocks, f"{shown} of {counted(results.total, 'result')}{searched}.{rest}"]) + closing
    )


def cited(text: str, hit: Hit) -> str:
    """Replace the id at the end of a hit's second line with its citation and its size in tokens."""
    heading, facts, *rest = text.split("\n")
    citation = f"{one_line(hit.memory.uri + hit.fragment)} · ~{hit.est_tokens} tokens"
    return "\n".join([heading, facts.removesuffix(one_line(shown_id(hit))) + citation, *rest])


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
