"""Opening an index so that it matches its source. A current index is read without a lock and without a write."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path

from mdmem.files.bundles import has_right_checksum
from mdmem.index.catalog import CATALOG_NAME, Catalog, Signature, kept_catalog
from mdmem.index.segment import DamagedIndexError
from mdmem.index.snapshot import Snapshot
from mdmem.index.source import Source
from mdmem.model.errors import BusyError, StorageError
from mdmem.model.remedies import Command, Message
from mdmem.model.results import IndexReport, Problem
from mdmem.workspace import Workspace

_ATTEMPTS = 3
_QUICK_UPDATE_FILES = 200
_QUICK_WAIT_SECONDS = 0.3


def refresh(workspace: Workspace, name: str, source: Source, *, rebuild: bool = False) -> Snapshot:
    folder = workspace.index_dir / name
    snapshot = None if rebuild else _open_if_current(folder, source)
    snapshot = snapshot or _update_patiently(workspace, folder, source, rebuild)
    recorded = (Problem(*problem) for problems in snapshot.catalog.problems.values() for problem in problems)
    snapshot.problems = sorted((*recorded, *source.problems))
    return snapshot


def _open_if_current(folder: Path, source: Source) -> Snapshot | None:
    with ExitStack() as stack:
        if snapshot := _open(folder, kept_catalog):
            catalog = stack.enter_context(snapshot).catalog
            known = source.matches(catalog)
            if known or (known is None and _is_current(catalog, source, source.listing())):
                snapshot.report = _nothing_to_do(snapshot)
                stack.pop_all()
                return snapshot
    return None


def _update_patiently(workspace: Workspace, folder: Path, source: Source, rebuild: bool) -> Snapshot:
    for attempts_left in reversed(range(_ATTEMPTS)):
        try:
            return _update_under_lock(workspace, folder, source, rebuild)
        except (FileNotFoundError, DamagedIndexError):
            # A cache may be deleted at any moment, even in the middle of an update.
            if not attempts_left:
                break
        except OSError as error:
            raise StorageError(
                f"cannot update the index in {folder}: {error.strerror or error}. "
                "Free some space or allow writing there; the memories themselves are untouched."
            ) from error
    raise StorageError(f"the index in {folder} keeps being removed while it is written. Try again.")


def _update_under_lock(workspace: Workspace, folder: Path, source: Source, rebuild: bool) -> Snapshot:
    from mdmem.files.atomic import LOCK_WAIT_SECONDS, locked
    from mdmem.index.update import Update

    def on_waiting(seconds: float) -> None:
        if workspace.progress:
            workspace.progress("Waiting while another mdmem process updates the index", int(seconds), LOCK_WAIT_SECONDS)

    with locked(folder / "lock", LOCK_WAIT_SECONDS if workspace.wait else _QUICK_WAIT_SECONDS, on_waiting):
        # Whoever held the lock may have done the work. And only under the lock does a missing file mean damage.
        listing = source.listing()
        before = None if rebuild else _open(folder)
        if before and _is_current(before.catalog, source, listing):
            before.report = _nothing_to_do(before)
            return before
        damaged = not before and not rebuild and _is_damaged(folder)
        with before or _open(folder, source.head_start) or Snapshot(folder, Catalog.empty()) as old:
            update = Update(folder, old, source, listing)
            if not workspace.wait and len(update.suspects) > _QUICK_UPDATE_FILES:
                raise BusyError(Message("the index is behind the files. Run ", Command("index"), "."))
            catalog, report = update.run(workspace.progress)
        snapshot = Snapshot(folder, catalog)
        if catalog.signatures.are(listing):
            source.note_match(catalog)
    snapshot.report = report
    report.rebuilt = before is None
    if damaged:
        report.warnings.append("the index was damaged, and was rebuilt from the files.")
    return snapshot


def _open(folder: Path, load: Callable[[Path], Catalog] = Catalog.load) -> Snapshot | None:
    try:
        return Snapshot(folder, load(folder))
    except DamagedIndexError:
        return None


def _is_damaged(folder: Path) -> bool:
    """Tell why an index did not open. One that was never built, or that another version built, is not damaged."""
    try:
        Catalog.load(folder)
    except DamagedIndexError:
        was_built = (folder / CATALOG_NAME).exists() or any(folder.glob("segment-*"))
        return was_built and not has_right_checksum(folder / CATALOG_NAME)
    return True


def _is_current(catalog: Catalog, source: Source, listing: Mapping[str, Signature]) -> bool:
    """Tell whether the catalog matches the listing. If so, let the source remember that for the next read."""
    if is_current := catalog.commit == source.commit and catalog.signatures.are(listing):
        source.note_match(catalog)
    return is_current


def _nothing_to_do(snapshot: Snapshot) -> IndexReport:
    commit = snapshot.catalog.commit
    return IndexReport(unchanged=len(snapshot.rows), from_commit=commit, to_commit=commit)
