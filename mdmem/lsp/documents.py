"""The open files, each with its latest view. Requests are answered from that, and work runs off the event loop."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

from mdmem.editor.model import FileView
from mdmem.editor.store import EditorStore
from mdmem.model.errors import MdmemError

_PAUSE_SECONDS = 0.05
"""After the last key, before the file that is being edited is checked."""
_IDLE_SECONDS = 0.7
"""After the last key, before the other open files are."""
_POLL_SECONDS = 1.0
_QUICK_LOOK_SECONDS = 0.01
"""A look at the memories' files that takes no longer is made for each request. A slower one is left to the poll."""
_REST_PER_LOOK = 50

_Result = TypeVar("_Result")
_log = logging.getLogger(__name__)


class Shown(NamedTuple):
    """A file's view, with what is needed to turn its paths into addresses."""

    uri: str
    root: Path
    view: FileView
    error: str = ""


@dataclass
class OpenDocument:
    uri: str
    file: Path
    text: str
    version: int
    shown: Shown | None = None
    home: Path | None = None
    shown_at: int = -1
    """The count of changes at which `shown` was made."""
    is_completing: bool = False
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class OpenDocuments:
    def __init__(self, publish: Callable[[OpenDocument, Shown | None], None]) -> None:
        """`publish` is called with a document that has a new view, and with the view that it had before."""
        self.open: dict[str, OpenDocument] = {}
        self._publish = publish
        self._changes = 0
        self._states: dict[Path, int] = {}
        self._look_seconds = 0.0
        self._tasks: set[asyncio.Task[None]] = set()

    def put(self, uri: str, file: Path, text: str, version: int) -> None:
        # JSON can carry half a surrogate pair, which no encoding can.
        text = text.encode(errors="replace").decode()
        if document := self.open.get(uri):
            document.text, document.version = text, version
            self.changed(document)
        else:
            self.open[uri] = OpenDocument(uri, file, text, version)
            self._start(self._update(self.open[uri]))

    def close(self, uri: str) -> None:
        if self.open.pop(uri, None):
            self.changed()

    def changed(self, edited: OpenDocument | None = None) -> None:
        """Update the views of all open files, since a change in one file can affect any other."""
        self._changes += 1
        self._start(self._update_all(self._changes, edited))

    async def shown(self, uri: str) -> Shown | None:
        if self._look_seconds < _QUICK_LOOK_SECONDS:
            await self._look()
        if document := self.open.get(uri):
            await self._update(document)
        return document.shown if document else None

    async def store(self, place: Path) -> EditorStore:
        """That of a file or a folder, with the open files as they are now."""
        texts = {document.file: document.text for document in self.open.values()}
        return await asyncio.to_thread(EditorStore.around, place, texts)

    async def run(self, place: Path, work: Callable[[EditorStore], _Result]) -> _Result:
        return await asyncio.to_thread(work, await self.store(place))

    async def watch(self) -> None:
        """Notices a switch of branch, or a memory that an agent wrote. Most editors report neither."""
        while True:
            await asyncio.sleep(max(_POLL_SECONDS, _REST_PER_LOOK * self._look_seconds))
            await self._look()

    async def _look(self) -> None:
        homes = {document.home or document.file.parent for document in self.open.values()}
        states, self._look_seconds = await asyncio.to_thread(_states_of, homes)
        if any(self._states.get(home, state) != state for home, state in states.items()):
            self.changed()
        self._states |= states

    async def _update_all(self, changes: int, edited: OpenDocument | None) -> None:
        await asyncio.sleep(_PAUSE_SECONDS)
        if edited and changes == self._changes:
            await self._update(edited)
            await asyncio.sleep(_IDLE_SECONDS)
        for document in list(self.open.values()):
            if changes == self._changes:
                await self._update(document)

    async def _update(self, document: OpenDocument) -> None:
        # A request may be cancelled, and the work that it started must still be kept.
        await asyncio.shield(self._start(self._renew(document)))

    async def _renew(self, document: OpenDocument) -> None:
        async with document.lock:
            if (changes := self._changes) == document.shown_at:
                return
            version = document.version
            shown = await self._view(document)
            before, document.shown, document.shown_at = document.shown, shown, changes
        if self.open.get(document.uri) is document and document.version == version:
            self._publish(document, before)
        if shown.view.is_pending and not document.is_completing:
            document.is_completing = True
            self._start(self._complete(document))

    async def _complete(self, document: OpenDocument) -> None:
        """Make the full view, which waits for git's history. It runs beside the quick views and does not block them."""
        while self.open.get(document.uri) is document and document.shown and document.shown.view.is_pending:
            changes = self._changes
            shown = await self._view(document, thorough=True)
            if changes == self._changes:
                before, document.shown = document.shown, shown
                self._publish(document, before)
                break
        document.is_completing = False

    async def _view(self, document: OpenDocument, *, thorough: bool = False) -> Shown:
        previous = document.shown.view if document.shown and not document.shown.error else None

        def view(store: EditorStore) -> Shown:
            document.home = store.home
            if store.home not in self._states:
                self._states[store.home] = store.state()
            return Shown(
                document.uri, store.root, store.view(store.path_of(document.file), previous, thorough=thorough)
            )

        try:
            return await self.run(document.file, view)
        except Exception as error:  # noqa: BLE001 - the file says so, and the server goes on
            _log.warning("%s was not checked", document.file, exc_info=not isinstance(error, MdmemError))
            return Shown(document.uri, document.file.parent, FileView(document.file.name), str(error))

    def _start(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return task


def _states_of(homes: set[Path]) -> tuple[dict[Path, int], float]:
    """Return the state of each store, and the processor time that reading them took."""
    started, states = time.thread_time(), {}
    for home in homes:
        try:
            states[home] = EditorStore.around(home, {}).state()
        except (MdmemError, OSError) as error:
            states[home] = hash(str(error))
    return states, time.thread_time() - started
