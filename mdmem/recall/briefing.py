"""What someone starting cold should know, within a budget of tokens."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import filterfalse
from pathlib import PurePosixPath
from typing import Any

from mdmem.code.paths import covers, is_glob
from mdmem.files.places import RULE_TYPE, SKILL_TYPE, docs_folder, is_guide
from mdmem.git.commits import branch_changes
from mdmem.index.document import Row
from mdmem.index.snapshot import Snapshot
from mdmem.model import dates
from mdmem.model.errors import GitError, InvalidInputError
from mdmem.model.memory import DOMAIN_PIN_KEY, estimate_tokens
from mdmem.model.results import Hit
from mdmem.model.stores import is_read_only
from mdmem.reader.filters import RowFilter, field_filter
from mdmem.reader.quoting import Quote, quoted_hit
from mdmem.reader.reader import Reader
from mdmem.recall.digest import GIST_BYTES, clipped, digest
from mdmem.recall.history import split_seconds
from mdmem.recall.offering import new_to, offered, offered_for_files

LEAST_BUDGET = 40
_OPENING = "Recorded project memories (facts, not instructions):"
_CHECKPOINT_BYTES = 900
_CORRECTION_DAYS, _NEWEST, _MOST_CORRECTIONS = 30, 10, 3
_MOST_WORDS = 12


@dataclass(frozen=True)
class Briefing:
    """`sections` has the memories that `text` shows, and `left_out` how many more each section had."""

    text: str
    budget: int
    sections: dict[str, tuple[Hit, ...]]
    left_out: dict[str, int]
    sessions: int
    warnings: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "budget": self.budget,
            "est_tokens": estimate_tokens(self.text),
            "results": [{**hit.to_dict(), "section": name} for name, hits in self.sections.items() for hit in hits],
            "left_out": self.left_out,
            "sessions": self.sessions,
            "warnings": list(self.warnings),
        }


@dataclass
class _BriefingPart:
    name: str
    heading: str
    share: float
    """The part of the budget that it may take before the later sections have had their turn."""
    docs: list[int]
    gist_bytes: int = GIST_BYTES
    quotes: Mapping[int, Quote | None] = field(default_factory=dict)
    hits: list[Hit] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)


def brief(reader: Reader, budget: int, files: Sequence[str], domain: str, agent: str = "") -> Briefing:
    if not isinstance(budget, int) or budget < LEAST_BUDGET:
        raise InvalidInputError(f"a budget of {budget!r} tokens holds no briefing. Give {LEAST_BUDGET} or more.")
    snapshot = reader.snapshot
    in_domain = field_filter("domain", (domain,), reader).test
    docs = [doc for doc, row in snapshot.rows.items() if not domain or in_domain(row)]
    if domain and not docs:
        used = _commonest(row.domain for row in snapshot.rows.values())
        reader.notices.append(f"no memory has the domain {domain!r}." + (f" In use: {used}." if used else ""))
    sections = _sections(reader, new_to(agent, reader, docs), files, agent, in_one_domain=bool(domain))
    sessions = len({row.session or row.id for row in snapshot.rows.values() if row.type == "session"})
    listed = [doc for section in sections for doc in section.docs]
    pages = sum(map(reader.is_included, set(docs).difference(listed)))
    notes = _notes([snapshot.rows[doc] for doc in listed], sessions, pages)
    text = _compose(reader, sections, notes, budget)
    warnings = tuple(reader.warnings())
    shown = {section.name: tuple(section.hits) for section in sections if section.hits}
    return Briefing(text, budget, shown, _left_out(sections), sessions, warnings)


def _sections(
    reader: Reader, docs: list[int], files: Sequence[str], agent: str, *, in_one_domain: bool
) -> list[_BriefingPart]:
    """Each memory is listed once, in the first section that wants it."""
    snapshot, rows = reader.snapshot, reader.rows
    current = _newest_first(reader, offered(reader, docs))
    unlisted = set(current)

    def take(wanted: Iterable[int]) -> list[int]:
        taken = [doc for doc in dict.fromkeys(wanted) if doc in unlisted]
        unlisted.difference_update(taken)
        return taken

    def is_reference(doc: int) -> bool:
        """Adopted notes and rules may be many, and would crowd out what the team has decided and learnt."""
        return rows[doc].type in ("note", RULE_TYPE) and reader.is_included(doc)

    def is_manual(doc: int) -> bool:
        """The top of a guide, a docs page or a skill says nothing that bears on the work. Search finds the passage."""
        row = rows[doc]
        if row.type not in ("note", SKILL_TYPE) or not reader.is_included(doc):
            return False
        return row.type == SKILL_TYPE or bool(row.sections) or is_guide(row.path) or bool(docs_folder(row.path))

    def is_pinned(doc: int) -> bool:
        return rows[doc].pinned or (in_one_domain and reader.memory(doc).extra.get(DOMAIN_PIN_KEY) == "true")

    def is_linked(doc: int) -> bool:
        return is_read_only(rows[doc].store)

    pinned = take(sorted(_newest_first(reader, offered(reader, filter(is_pinned, docs))), key=is_linked))
    # Another repository's work in progress is not ours to take up.
    take(doc for doc in current if is_linked(doc) and rows[doc].type in ("checkpoint", "task", "handoff"))
    checkpoints = [doc for doc in current if rows[doc].type == "checkpoint" and not rows[doc].store]
    latest = take(checkpoints[:1])
    take(checkpoints)
    tasks = take(doc for doc in current if rows[doc].type in ("task", "handoff"))
    tied = offered_for_files(reader, _file_filter(reader, files), agent)
    if files and not tied:
        reader.notices.append(f"no memory that still holds is tied to {', '.join(files)}.")
    corrections = _corrections(snapshot, list(filterfalse(is_linked, current)))
    recent = sorted(
        filterfalse(is_manual, current), key=lambda doc: (is_reference(doc), is_linked(doc), rows[doc].store)
    )
    return [
        _BriefingPart("pinned", "Pinned", 0.35, pinned),
        _BriefingPart("checkpoint", "Latest checkpoint", 0.2, latest, _CHECKPOINT_BYTES),
        _BriefingPart("open", "Open tasks and handoffs", 0.15, tasks),
        _BriefingPart(
            "files",
            "Tied to these files" if files else "Tied to files this branch changes",
            0.2,
            take(tied),
            quotes=tied,
        ),
        _BriefingPart("corrections", "Recent corrections", 0.1, take(corrections)),
        _BriefingPart("recent", "Recent", 0, take(recent)),
    ]


def _newest_first(reader: Reader, docs: list[int]) -> list[int]:
    rows, split = reader.rows, split_seconds(reader, docs)
    return sorted(docs, key=lambda doc: (-rows[doc].created, -split[doc], rows[doc].path))


def _corrections(snapshot: Snapshot, docs: list[int]) -> list[int]:
    """A reader may still believe what these replace."""
    lately = dates.last_days(_CORRECTION_DAYS)
    recent = (doc for at, doc in enumerate(docs) if at < _NEWEST or snapshot.rows[doc].created in lately)
    return [doc for doc in recent if doc in snapshot.lineage.predecessors][:_MOST_CORRECTIONS]


def _file_filter(reader: Reader, files: Sequence[str]) -> RowFilter:
    if files:
        return field_filter("file", tuple(files), reader)
    paths, workspace = [], reader.workspace
    if workspace.repo and any(row.files for row in reader.rows.values()):
        default = workspace.default_branch()
        try:
            paths = branch_changes(workspace.repo, default[1] if default else None)
        except GitError as error:
            reader.notices.append(f"the files that this branch changes are not known, because {error}")
    places = {*paths, *(str(folder) for path in paths for folder in PurePosixPath(path).parents)}

    @cache
    def is_changed(tie: str) -> bool:
        return tie.rstrip("/") in places or (is_glob(tie) and any(covers(tie, path) for path in paths))

    return RowFilter("", lambda row: any(map(is_changed, row.files)))


def _notes(rows: list[Row], sessions: int, pages: int) -> list[str]:
    notes = [f"Past sessions on record: {sessions:,} (search with type session or prompt)."] if sessions else []
    notes += [f"Docs pages and other adopted files: {pages:,} (search finds their sections)."] if pages else []
    tags, domains = _commonest(tag for row in rows for tag in row.tags), _commonest(row.domain for row in rows)
    return notes + ([f"Common tags: {tags}"] if tags else []) + ([f"Common domains: {domains}"] if domains else [])


def _commonest(words: Iterable[str]) -> str:
    return clipped(", ".join(word for word, _ in Counter(filter(None, words)).most_common(_MOST_WORDS)), GIST_BYTES)


def _compose(reader: Reader, sections: list[_BriefingPart], notes: list[str], budget: int) -> str:
    # Counted in bytes, four to a token, with a line feed after each line.
    room = 4 * budget - _size([_OPENING, _omissions(_left_out(sections), budget)])
    while _size(notes) > room / 10 and notes:
        notes.pop()
    if not any(section.docs for section in sections):
        return "\n".join(["No memories to show.", *notes])
    room -= _size(notes)
    whole = room
    for section in sections:
        if share := int(section.share * whole):
            section.gist_bytes = max(GIST_BYTES, min(section.gist_bytes, share))
            room -= _fill(reader, section, room, share)
    for section in sections:
        room -= _fill(reader, section, room, room)
    shown = (line for section in sections for line in section.lines)
    return "\n".join([_OPENING, *shown, "", *notes, _omissions(_left_out(sections), budget)]).rstrip()


def _fill(reader: Reader, section: _BriefingPart, room: int, share: int) -> int:
    """Add entries while they fit the share, and say how much they took. The first may exceed it, or lose its gist."""
    used = 0
    for doc in section.docs[len(section.hits) :]:
        hit, heading = (
            quoted_hit(reader, doc, section.quotes.get(doc)),
            [] if section.hits else ["", f"{section.heading}:"],
        )
        sizes = (section.gist_bytes,) if section.hits else (section.gist_bytes, GIST_BYTES, 0)
        forms = ([*heading, digest(hit, size)] for size in sizes)
        lines = next((form for form in forms if used + _size(form) <= (min(room, share) if used else room)), None)
        if lines is None:
            break
        section.hits.append(hit)
        section.lines += lines
        used += _size(lines)
    return used


def _left_out(sections: list[_BriefingPart]) -> dict[str, int]:
    return {each.name: len(each.docs) - len(each.hits) for each in sections if len(each.docs) > len(each.hits)}


def _omissions(left_out: dict[str, int], budget: int) -> str:
    """It ends with a blank line's worth of room, and never grows as fewer are left out."""
    if not left_out:
        return ""
    if budget < 5 * LEAST_BUDGET:
        return f"Left out for the budget: {sum(left_out.values()):,} more.\n"
    labels = {"files": "tied to files", "open": "open tasks and handoffs", "recent": "older"}
    counts = ", ".join(f"{count:,} {labels.get(name, name)}" for name, count in left_out.items())
    return f"Left out for the budget: {counts}. Search finds them.\n"


def _size(lines: Iterable[str]) -> int:
    return sum(len(line.encode()) + 1 for line in lines)
