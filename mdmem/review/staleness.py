"""Memories that have fallen behind their code, and the two ways to catch up: confirming, and fixing paths."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from mdmem.index.worktree import open_index
from mdmem.model.drafts import Changes, Written
from mdmem.model.errors import InvalidInputError
from mdmem.model.memory import Memory, Tie, TieStatus
from mdmem.reader.references import resolve
from mdmem.review.findings import Finding, Fix
from mdmem.review.shared import Shared
from mdmem.ties.checkout import Checkout
from mdmem.ties.code_file import pins_code
from mdmem.ties.lookalikes import lookalike, retie_command
from mdmem.ties.stamping import describe, restamp
from mdmem.ties.states import tie_states
from mdmem.workspace import Workspace
from mdmem.writing.editing import edit, opened


@dataclass(frozen=True)
class Confirmed:
    results: tuple[Written, ...]
    warnings: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {"results": [written.to_dict() for written in self.results], "warnings": list(self.warnings)}


def stale_findings(shared: Shared, docs: Iterable[int], *, guess: bool) -> Iterator[Finding]:
    """With `guess`, a missing symbol is given with what it may have become."""
    docs = list(docs)
    for doc, statuses in shared.ties(docs).items():
        row = shared.rows[doc]
        for status in statuses:
            likely = lookalike(shared.checkout, status) if guess else None
            if fault := _fault(status, likely, row.id, writable=not shared.is_included(doc)):
                tie = status.tie
                line = shared.line_of(doc, "files", tie.symbol, tie.start, tie.path)
                yield Finding(row.path, line, "warning", "stale-tie", f"stale tie: {describe(tie)} {fault}")
    for doc in docs:
        row = shared.rows[doc]
        if row.stale_after and row.stale_after <= date.today().isoformat():
            message = f"stale since {row.stale_after}. Set a later `stale_after`, supersede it or archive it."
            yield Finding(row.path, shared.line_of(doc, "stale_after"), "warning", "expired", message)


def _fault(status: TieStatus, likely: Tie | None, memory_id: str, *, writable: bool) -> str | None:
    tie, state, moved_to, _ = status
    confirm = f"`mdmem confirm {memory_id}`"
    if state == "unchanged":
        unwatched = writable and pins_code(tie) and not tie.hash
        return f"has no hash, so a change would go unseen. Run {confirm}." if unwatched else None
    if state == "changed":
        fault = "has changed" + f" and moved to {moved_to}" * bool(moved_to)
        remedy = f"If the memory still holds, run {confirm}."
    elif state == "moved":
        fault, remedy = f"has moved to {moved_to}", "Run `mdmem check --fix`."
    elif likely:
        fault = f"is missing, and may now be {describe(likely)}"
        remedy = f"If the memory holds for that, run `{retie_command(memory_id, tie, likely)}`."
    else:
        fault, remedy = "is missing", "Tie the memory to other code, supersede it or archive it."
    return f"{fault}. {remedy if writable else 'Correct the tie in your editor, or supersede the memory.'}"


def confirm(workspace: Workspace, references: Sequence[str]) -> Confirmed:
    checkout = Checkout(workspace.root, workspace.repo, workspace.index_dir)

    def confirmed(memory: Memory) -> Changes:
        for status in tie_states(checkout, memory.files):
            if status.state == "missing":
                command = retie_command(memory.id, status.tie, lookalike(checkout, status))
                raise InvalidInputError(
                    f"cannot confirm {memory.id}: {describe(status.tie)} is gone. Replace the tie, as with `{command}`."
                )
        try:
            return Changes(files=[restamp(checkout, tie) for tie in memory.files], confidence="confirmed")
        except InvalidInputError as error:
            raise InvalidInputError(f"cannot confirm {memory.id}: {error}") from error

    with open_index(workspace) as snapshot:
        docs = dict.fromkeys(resolve(workspace, snapshot, each) for each in references)
        memories = list(map(snapshot.memory, docs))
        replaced = [
            f"{snapshot.rows[doc].id} is still superseded. `mdmem log {snapshot.rows[doc].id}` shows by what."
            for doc in docs
            if snapshot.lineage.is_superseded(doc)
        ]
    # A mistake in the last of them should not leave the first ones written.
    for memory in memories:
        if workspace.is_included(memory.path):
            raise InvalidInputError(
                f"cannot confirm {memory.path}: it is in an include folder, which mdmem only reads. "
                "Replace it with `mdmem add --supersedes`, or move it into the store."
            )
        with opened(workspace, memory.path) as file:
            file.refuse_if_broken()
            confirmed(file.memory)
    results = tuple(edit(workspace, memory.path, confirmed) for memory in memories)
    expired = (
        f"{memory.id} is still past its `stale_after`. Set a later day with `mdmem edit {memory.id} --stale-after`."
        for memory in memories
        if memory.stale_after and memory.stale_after <= date.today()
    )
    written = (text for each in results for text in each.warnings)
    return Confirmed(results, (*workspace.warnings, *written, *expired, *replaced))


def fix_moved_paths(shared: Shared) -> tuple[list[Fix], list[str]]:
    """What was fixed, and a warning for each file that could not be. Hashes stay as they are."""
    fixes, warnings = [], []

    def with_new_paths(memory: Memory) -> Changes:
        statuses = tie_states(shared.checkout, memory.files)
        return Changes(files=[tie._replace(path=moved_to or tie.path) for tie, _, moved_to, _ in statuses])

    for doc, statuses in shared.ties(doc for doc in shared.standing if not shared.is_included(doc)).items():
        path = shared.rows[doc].path
        if moves := dict.fromkeys(Fix(path, tie.path, moved_to) for tie, _, moved_to, _ in statuses if moved_to):
            try:
                edit(shared.workspace, path, with_new_paths)
                fixes += list(moves)
            except InvalidInputError as error:
                warnings.append(f"{path} was not fixed: {error}")
    return fixes, warnings
