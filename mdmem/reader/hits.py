"""Making a `Hit`: a memory with its review state, and with what has superseded it or its sections."""

from typing import Any

from mdmem.index.records import Records
from mdmem.index.snapshot import Snapshot
from mdmem.model.memory import TieStatus
from mdmem.model.results import Hit, Passage
from mdmem.model.sections import NoteSection
from mdmem.model.stores import is_read_only
from mdmem.model.validity import is_expired
from mdmem.reader.passages import opening_passage
from mdmem.reader.review_state import ReviewStates
from mdmem.reader.superseded import SupersededSections
from mdmem.workspace import Workspace

_UNMERGED = "Two versions of this memory are not merged yet. Resolve the conflict in its file."


class HitMaker:
    """Makes the hits of one snapshot, without their alerts. It adds its warnings to `notices`."""

    def __init__(
        self, workspace: Workspace, snapshot: Snapshot, superseded: SupersededSections, notices: list[str]
    ) -> None:
        self._workspace, self._snapshot, self._superseded = workspace, snapshot, superseded
        self.review_states = ReviewStates(workspace, snapshot, notices)

    def make(self, doc: int, passages: tuple[Passage, ...], section: NoteSection | None, **fields: Any) -> Hit:
        """`fields` are further fields of the hit, such as its score."""
        rows, lineage = self._snapshot.rows, self._snapshot.lineage
        row, memory = rows[doc], self._snapshot.memory(doc)
        commit, origin = self._snapshot.origins.get(row.key, ("", ""))
        # In a merge conflict, a passage could come from either side, or be one of the markers.
        passages = (Passage(_UNMERGED, memory.body_line),) if row.in_conflict else passages
        # A passage is superseded if its section is, even in a short note that is searched as a whole.
        around = self._superseded.at(doc, section.line if section else passages[0].line if passages else 0)
        section = section or next((each.section for each in around if each.in_effect), None)
        inside = (each for each in self._superseded.of(doc) if each.in_effect and each not in around)
        current = dict.fromkeys((*lineage.current(doc), *(new for each in around for new in each.current)))
        return Hit(
            memory=memory,
            passages=passages or (opening_passage(memory, section),),
            review=(review := self.review_states.of(row)),
            not_pushed=review == "branch" and self.review_states.is_on_local_default(row),
            replacements=(*lineage.replacements(doc), *(new for each in around for new in each.replacements)),
            expired=is_expired(row.stale_after),
            superseded=lineage.is_superseded(doc) or any(each.in_effect for each in around),
            succeeded_by=tuple(rows[new].id for new in current),
            superseded_sections=tuple(
                (each.section, tuple(rows[new].id for new in each.current))
                for each in inside
                if section is None or section.holds(each.section.line)
            ),
            replaces=tuple(rows[old].path for old in lineage.predecessors.get(doc, ())),
            included=self._workspace.is_included(row.path) or is_read_only(row.store),
            ties=tuple(TieStatus(tie, "not checked") for tie in memory.files) if row.store else (),
            project=row.project or self._workspace.project,
            commit=commit,
            origin=origin,
            section=section,
            record=doc in Records(self._workspace, rows),
            **fields,
        )
