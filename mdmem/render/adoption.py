"""What `init` found, did and learnt."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from mdmem.files.naming import may_be_a_note
from mdmem.render.terminal import counted, one_line

if TYPE_CHECKING:
    from mdmem.files.discovery import FoundNotes
    from mdmem.recall.overview import Overview
    from mdmem.writing.initialising import Initialised

_NOUNS = {
    "decisions": "decision record",
    "rules": "agent rule",
    "skills": "skill or command file",
    "agent notes": "agent note",
    "vault": "vault note",
    "docs": "docs page",
    "guides": "guide",
}
_MOST_PLACES, _MOST_FOLDERS = 4, 12


def found_text(found: "Sequence[FoundNotes]") -> str:
    lines = ["This repository has:"]
    for kind, count in _counts(found).items():
        places = [each.path for each in found if each.kind == kind]
        more = f" and {len(places) - _MOST_PLACES:,} more" if len(places) > _MOST_PLACES else ""
        lines.append(f"  {counted(count, _NOUNS[kind])} in {one_line(', '.join(places[:_MOST_PLACES]))}{more}")
    return "\n".join(lines)


def init_text(done: "Initialised", left: "Sequence[FoundNotes]" = ()) -> str:
    """`left` are the notes that were not adopted."""
    lines = [f"Created {path}" for path in done.created] or [f"Already set up: memories are in {done.store}/"]
    if len(done.included) > _MOST_PLACES:
        lines.append(f"Added {len(done.included):,} places to `include` in .mdmem.toml")
    elif done.included:
        paths = (path if "*" in path or may_be_a_note(path) else f"{path}/" for path in done.included)
        lines.append(f"Added to `include` in .mdmem.toml: {', '.join(paths)}")
    lines += [
        f"Found notes in {folder}/. To search them in place: mdmem init --include {folder}"
        for folder in done.suggested
        if all(each.path != folder for each in left)
    ]
    if left:
        counts = ", ".join(counted(count, _NOUNS[kind]) for kind, count in _counts(left).items())
        places = ", ".join(each.path for each in left[:_MOST_PLACES]) + (", …" if left[_MOST_PLACES:] else "")
        lines.append(f"Found {counts} ({places}). To search them in place: mdmem init --adopt")
    return "\n".join(map(one_line, lines))


def overview_text(overview: "Overview") -> str:
    types = overview.types
    counts = {
        "decision": types.get("decision", 0),
        "rule": types.get("rule", 0),
        "note": sum(count for name, count in types.items() if name not in ("decision", "rule")),
        "commit": overview.commits,
    }
    learnt = ", ".join(counted(count, noun) for noun, count in counts.items() if count) or "No notes or commits yet"
    if dead := overview.dead_code:
        learnt += (
            f"; {counted(dead, 'note')} {'names' if dead == 1 else 'name'} code that is gone (mdmem check shows it)"
        )
    pending = ["The check for code that is gone is still pending for some notes: mdmem check finishes it."]
    commands = (f"  {one_line(command)}" for command in overview.commands)
    return "\n".join(
        ["", f"{learnt}.", *(pending if overview.pending else []), *_records(overview), "", "Try:", *commands]
    )


def _records(overview: "Overview") -> list[str]:
    if not overview.folders:
        return []
    lines = ["", "These look like records of the past, so they are searched but raise no alerts:"]
    for path, records, guidance in overview.folders[:_MOST_FOLDERS]:
        beside = f", beside {counted(guidance, 'other note')}" if guidance else ""
        is_file = may_be_a_note(path)
        lines.append(f"  {one_line(path)}" + ("" if is_file else f"/: {counted(records, 'record')}{beside}"))
    if rest := sum(each.records for each in overview.folders[_MOST_FOLDERS:]):
        lines.append(f"  and {rest:,} more in other folders")
    return [*lines, "If that is wrong, list paths as `records` or `guidance` under [store] in .mdmem.toml."]


def _counts(found: "Sequence[FoundNotes]") -> dict[str, int]:
    return {each.kind: sum(other.files for other in found if other.kind == each.kind) for each in found}
