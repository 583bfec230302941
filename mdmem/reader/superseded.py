"""The sections of notes that other memories supersede, while the rest of each note holds."""

from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from mdmem.index.lineage import SectionLink
from mdmem.index.snapshot import Snapshot
from mdmem.model.ids import derived_id
from mdmem.model.memory import Memory
from mdmem.model.remedies import Command, Message
from mdmem.model.sections import NoteSection
from mdmem.model.validity import Replacement, effect_of, lapse_of
from mdmem.workspace import Workspace

SECTION_HASHES_KEY = "section_hashes"
"""For each entry of `supersedes` that names a section: the hash of its first words."""
_WORDS_HASHED = 20


def section_hashes(memory: Memory) -> dict[NoteSection, str]:
    """Of the first words below each heading, so that an edit further down leaves the hash as it is."""
    lines, found = memory.body.split("\n"), {}
    for section in memory.headings:
        own = lines[section.start - memory.body_line : section.end - memory.body_line + 1]
        found[section] = derived_id(" ".join(islice(chain.from_iterable(map(str.split, own)), _WORDS_HASHED)))
    return found


class Supersession(NamedTuple):
    section: NoteSection
    in_effect: bool
    """False for a proposal, and for a private memory that replaces a section of a shared note."""
    current: list[int]
    """What holds in the section's place."""
    replacements: tuple[Replacement, ...]
    """Those that would replace it, and do not hold in its place."""


class SupersededSections:
    def __init__(self, workspace: Workspace, snapshot: Snapshot, warnings: list[str]) -> None:
        self._workspace, self._snapshot, self._warnings = workspace, snapshot, warnings
        self.of = cache(self._of)
        """A note's, in the order of their lines."""

    def at(self, doc: int, line: int) -> list[Supersession]:
        return [each for each in self.of(doc) if each.section.holds(line)]

    def covers(self, doc: int, line: int) -> bool:
        """Whether what the note says on this line has been superseded."""
        return any(each.in_effect for each in self.at(doc, line))

    def anchor_now(self, doc: int, link: SectionLink) -> str | None:
        """Empty if the section has been removed, and None if the note is not known to have had it."""
        memory = self._snapshot.document(doc).memory
        hashes = self._snapshot.document(link.by).memory.extra.get(SECTION_HASHES_KEY)
        stored = hashes.get(link.reference) if isinstance(hashes, dict) else None
        # The text is a surer sign than the anchor, which another heading may have taken over.
        same = [each for each, now in section_hashes(memory).items() if now == stored] if stored else []
        named = same[0] if len(same) == 1 else memory.section_named(link.anchor)
        if named:
            return named.anchor
        from mdmem.index.renamed_headings import present_anchor

        return present_anchor(self._workspace, self._snapshot, doc, link.anchor)

    def _of(self, doc: int) -> list[Supersession]:
        rows, found = self._snapshot.rows, []
        for link in self._snapshot.lineage.section_links.get(doc, ()):
            anchor = self.anchor_now(doc, link)
            if anchor is None:
                cause = f"{rows[link.by].path} supersedes a section #{link.anchor}, which {rows[doc].path} lacks. "
                self._warnings.append(Message(cause, Command("check"), " says more."))
            elif section := self._snapshot.document(doc).memory.section_named(anchor):
                found.append(self._supersession(section, doc, link.by))
        return sorted(found, key=lambda each: each.section.line)

    def _supersession(self, section: NoteSection, old: int, new: int) -> Supersession:
        rows, lineage = self._snapshot.rows, self._snapshot.lineage
        effect, lapse = effect_of(rows[new], rows[old]), lapse_of(rows[new])
        current = lineage.current(new) if lineage.is_superseded(new) else [] if lapse else [new]
        if effect == "replaces":
            lapsed = () if current else (Replacement(rows[new].id, rows[new].path, lapse or "superseded"),)
            return Supersession(section, True, current, lapsed)
        state = "private" if effect == "private" else "proposed"
        waiting = tuple(Replacement(rows[each].id, rows[each].path, state) for each in current)
        return Supersession(section, False, [], waiting)
