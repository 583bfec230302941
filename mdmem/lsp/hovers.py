"""Hovers, in markdown. What users wrote stays text: it makes no link, no image and no HTML."""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

from markdown_it import MarkdownIt

from mdmem.editor.model import FileView, PlacedMemory, Target
from mdmem.lsp.positions import uri_of
from mdmem.model.results import Hit
from mdmem.render.hits import facts, marks, tie_text
from mdmem.render.terminal import plain, short_line

_MOST_MEMORIES, _MOST_ALERTS = 5, 3
_LONGEST_PARAGRAPH = 400
_MARKUP = re.compile(r"(?<!`)(`[^`]+`)(?!`)|[\\`*\[\]<~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^[#>+=|-]|(?<=^\d)[.)]")


def memories_at(view: FileView, line: int, column: int) -> list[Hit]:
    """Return the memories for a symbol's heading or name, a tied span, or a line with an alert. A body has none."""
    text = "".join(view.lines[line : line + 1])
    word = next((found[0] for found in re.finditer(r"\w+", text) if found.start() <= column < found.end()), None)

    def applies(memory: PlacedMemory) -> bool:
        region = memory.region
        if region is None:
            return line == 0
        if not region.symbol:
            return region.first <= line < region.stop
        owner, _, name = region.symbol.rpartition(".")
        # Elsewhere, a method's plain name is as likely to be another class's.
        is_named = word == name and (not owner or re.search(rf"\b(?:self|this|{re.escape(owner)})\W+{word}\b", text))
        return region.first <= line <= region.heading or bool(is_named)

    hits = [
        *(each.hit for each in view.alerts if each.span.line == line),
        *(m.hit for m in view.memories if applies(m)),
    ]
    return list({(hit.memory.path, hit.section): hit for hit in hits}.values())


def memories_markdown(root: Path, hits: list[Hit]) -> str:
    more = [f"… and {len(hits) - _MOST_MEMORIES} more."] if len(hits) > _MOST_MEMORIES else []
    return "\n\n---\n\n".join([*("\n\n".join(_paragraphs(root, hit)) for hit in hits[:_MOST_MEMORIES]), *more])


def target_markdown(root: Path, target: Target) -> str:
    if target.hit:
        return memories_markdown(root, [target.hit])
    place = f"{target.path}:{target.line + 1}" if target.code else target.path
    heading = _escaped(tie_text(target.tie) if target.tie else place)
    code = plain(textwrap.dedent("\n".join(line[:_LONGEST_PARAGRAPH] for line in target.code)))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    language = re.sub(r"\W", "", Path(target.path).suffix)
    return f"{heading}\n\n{fence}{language}\n{code}\n{fence}" if code else heading


def as_plain_text(markdown: str) -> str:
    """The same hover, for an editor that shows no markdown. Its only link is left out."""
    blocks = []
    for token in MarkdownIt().parse(re.sub(r"(?m) · \[open\]\(file:\S*\)$", "", markdown)):
        if token.type == "inline":
            blocks.append("".join(each.content for each in token.children or ()))
        elif token.type in ("fence", "hr"):
            blocks.append(token.content.rstrip("\n") or "---")
    return "\n\n".join(blocks)


def _paragraphs(root: Path, hit: Hit) -> Iterator[str]:
    memory = hit.memory
    sections = {"what": hit.passages[0].text} if hit.section else memory.sections
    yield " · ".join([f"**{_escaped(hit.title)}**", *map(_escaped, marks(hit))])
    if what := sections.get("what") or memory.description:
        yield _escaped(what)
    if why := sections.get("why"):
        yield f"*Why:* {_escaped(why)}"
    yield from (f"*Alert ({each.severity}):* {_escaped(each.message)}" for each in hit.alerts[:_MOST_ALERTS])
    line = f"#L{hit.section.line}" if hit.section else ""
    yield f"{_escaped(facts(hit))} · [open]({uri_of(root, memory.path)}{line})"


def _escaped(text: str) -> str:
    """One paragraph. Code spans are kept, as they make nothing but code."""
    line = short_line(text[: 4 * _LONGEST_PARAGRAPH], _LONGEST_PARAGRAPH)
    return _MARKUP.sub(lambda found: found[1] or f"\\{found[0]}", line)
