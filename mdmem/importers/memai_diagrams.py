"""A flowchart of MemAI, which is rows of steps and edges, as a Mermaid block."""

import re
from collections.abc import Callable

from mdmem.importers.database import Row
from mdmem.importers.reading import bullets, paragraphs, section

_BRACKETS = {"start": ("([", "])"), "end": ("([", "])"), "decision": ("{", "}"), "io": ("[/", "/]")}
_SYNTAX = re.compile(r"[^\w .,:?!'/()+=*-]")


def diagram_body(summary: str, steps: list[Row], edges: list[Row], redact: Callable[[str], str]) -> str:
    """Labels are redacted before they are escaped, which could disguise a secret."""
    steps, edges = sorted(steps, key=_position), sorted(edges, key=_position)
    # A step's own key can be a word of Mermaid, such as `end`.
    names = {step["node_key"]: f"n{number}" for number, step in enumerate(steps, 1)}
    lines = []
    for step in steps:
        opening, closing = _BRACKETS.get(step["shape"], ("[", "]"))
        label = _quoted(redact(step["label"] or step["node_key"]))
        lines.append(f"{names[step['node_key']]}{opening}{label}{closing}")
    for edge in edges:
        if edge["from_key"] in names and edge["to_key"] in names:
            condition = f"|{_quoted(redact(edge['label']))}|" if edge["label"].strip() else ""
            lines.append(f"{names[edge['from_key']]} -->{condition} {names[edge['to_key']]}")
    block = "```mermaid\nflowchart TD\n" + "".join(f"    {line}\n" for line in lines) + "```"
    notes = (f"{step['label']}: {step['note']}" for step in steps if step["note"].strip())
    return paragraphs(summary, block, section("Notes", bullets(notes)))


def _position(row: Row) -> tuple[int, str]:
    return len(row["seq"]), row["seq"]


def _quoted(label: str) -> str:
    """Mermaid reads `#34;` as the character of that number."""
    return '"' + _SYNTAX.sub(lambda found: f"#{ord(found[0])};", " ".join(label.split())) + '"'
