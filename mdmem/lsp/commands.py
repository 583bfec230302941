"""The commands behind lenses and code actions. Each takes one object, whose `uri` names a file of the repository."""

import asyncio
import tempfile
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from mdmem.editor.store import EditorStore
from mdmem.lsp.documents import OpenDocuments
from mdmem.lsp.drafts import DraftFile
from mdmem.lsp.positions import file_of, start_of, text_edits
from mdmem.model.drafts import Written
from mdmem.model.errors import BusyError, InvalidInputError, MdmemError
from mdmem.model.keywords import DraftFields
from mdmem.render.terminal import one_line
from mdmem.render.upkeep import written_notices
from mdmem.render.why import why_text

OPEN, CONFIRM, FOLLOW, DISMISS = "mdmem.open", "mdmem.confirm", "mdmem.follow", "mdmem.dismiss"
RECORD, SUPERSEDE, WHY = "mdmem.record", "mdmem.supersede", "mdmem.why"
_DRAFT_POLL_SECONDS, _SHOW_SECONDS = 0.2, 3

_Result = TypeVar("_Result")


class _Given(dict[str, str]):
    """A command's argument. Users can also run a command by hand, with anything."""

    def __init__(self, given: object) -> None:
        pairs = given.items() if isinstance(given, dict) else ()
        super().__init__({key: value for key, value in pairs if isinstance(value, str)})

    def __missing__(self, key: str) -> str:
        raise InvalidInputError(f"this command takes an object with a text `{key}`. Choose it from the code actions.")


class Commands:
    def __init__(self, server: LanguageServer, documents: OpenDocuments) -> None:
        self._server, self._documents = server, documents
        self._drafts: list[DraftFile] = []
        self._scratch = tempfile.TemporaryDirectory(prefix="mdmem-")
        self.table: dict[str, Callable[..., Awaitable[None]]] = {
            OPEN: self._open,
            CONFIRM: self._confirm,
            FOLLOW: self._follow,
            DISMISS: self._dismiss,
            RECORD: self._record,
            SUPERSEDE: self._record,
            WHY: self._why,
        }

    async def run(self, name: str, *arguments: object) -> None:
        """A refusal is an answer for the user, and no failure of the request."""
        try:
            await self.table[name](*(_Given(each) for each in arguments or [None]))
        except MdmemError as error:
            self._say(str(error), types.MessageType.Warning)

    async def watch_drafts(self) -> None:
        """By their files, since an editor may hand a file outside the project to another server, or to none."""
        while True:
            await asyncio.sleep(_DRAFT_POLL_SECONDS)
            for draft in self._drafts:
                if text := draft.take():
                    try:
                        self._report("Recorded", await self._write(draft.place, partial(draft.record, *text)))
                    except MdmemError as error:
                        self._say(f"{error} The draft is in {draft.file}.", types.MessageType.Warning)

    def close(self) -> None:
        """An editor that was told to save and quit may be gone before the draft is noticed."""
        for draft in self._drafts:
            with suppress(MdmemError, OSError):
                if text := draft.take():
                    draft.record(*text, EditorStore.around(draft.place, {}))
                draft.discard()
        self._scratch.cleanup()

    async def _open(self, *choices: _Given) -> None:
        chosen = choices[0]
        if len(choices) > 1:
            items = [types.MessageActionItem(each["title"]) for each in choices]
            asking = types.ShowMessageRequestParams(types.MessageType.Info, "Open which memory?", items)
            if (answer := await self._server.window_show_message_request_async(asking)) is None:
                return
            chosen = choices[items.index(answer)]
        line = chosen.get("line", "")
        await self._show(file_of(chosen["uri"]), int(line) if line.isdecimal() else None)

    async def _confirm(self, given: _Given) -> None:
        batch = await self._write(file_of(given["uri"]), lambda store: store.confirm(given["memory"]))
        self._report("Confirmed", batch.results[0])

    async def _follow(self, given: _Given) -> None:
        path, rule, subject = given["memory"], given["rule"], given["subject"]
        written = await self._write(file_of(given["uri"]), lambda store: store.follow(path, rule, subject))
        self._report("Updated", written)

    async def _dismiss(self, given: _Given) -> None:
        path, rule, subject = given["memory"], given["rule"], given["subject"]
        dismissed = await self._write(file_of(given["uri"]), lambda store: store.dismiss(path, rule, subject))
        self._say(f'Dismissed: "{dismissed.entry}" is now in {dismissed.path}.')

    async def _record(self, given: _Given) -> None:
        """With a `title` and a `body` it is written at once. Otherwise the user gets a draft."""
        place = file_of(given["uri"])
        fields: DraftFields = {"files": [f"{place}{given['part']}"]} if "part" in given else {}
        store = await self._documents.store(place)
        about = f"tied to {store.path_of(place)}{given['part']}" if fields else "tied to no code"
        if "memory" in given:
            old = (await asyncio.to_thread(store.get, given["memory"])).memory
            # Only a private memory may replace a private one.
            fields, about = {"supersedes": [old.path], "private": old.private or None}, f'in place of "{old.title}"'
        if "title" in given:
            written = await self._write(place, lambda store: store.add(given["title"], given.get("body"), **fields))
            self._report("Recorded", written)
            await self._show(store.root / written.memory.path)
            return
        self._drafts.append(DraftFile.create(place, fields, about))
        await self._show(self._drafts[-1].file)

    async def _why(self, given: _Given) -> None:
        file = file_of(given["uri"])
        why = await self._documents.run(file, lambda store: store.why(f"{file}{given.get('part', '')}"))
        # An editor would show its old buffer of a name that is used twice.
        report = Path(tempfile.mkdtemp(dir=self._scratch.name), "why.txt")
        report.write_text(
            "\n".join([why_text(why), *(f"note: {one_line(each)}" for each in why.warnings), ""]), "utf-8"
        )
        await self._show(report)

    async def _write(self, place: Path, write: Callable[[EditorStore], _Result]) -> _Result:
        """Files that are not open are written. The editor is asked to make the changes to the others."""
        opened = {each.file: (each.uri, each.version, each.text) for each in self._documents.open.values()}
        store = await self._documents.store(place)
        try:
            return await asyncio.to_thread(write, store)
        finally:
            self._documents.changed()
            for file, (uri, version, old) in opened.items():
                if (new := store.buffers.get(store.path_of(file), old)) != old:
                    await self._edit(uri, version, old, new)

    async def _edit(self, uri: str, version: int, old: str, new: str) -> None:
        document = self._documents.open.get(uri)
        if document is None or document.version != version:
            raise BusyError(f"{file_of(uri).name} changed meanwhile, and was left as it is. Try again.")
        edits = text_edits(self._server.workspace.position_codec, old, new)
        workspace = self._server.client_capabilities.workspace
        if workspace and workspace.workspace_edit and workspace.workspace_edit.document_changes:
            named = types.OptionalVersionedTextDocumentIdentifier(uri, version)
            edit = types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(named, edits)])
        else:
            edit = types.WorkspaceEdit(changes={uri: edits})
        try:
            answer = await self._server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit, "mdmem"))
        except JsonRpcException as error:
            answer = types.ApplyWorkspaceEditResult(applied=False, failure_reason=error.message)
        if not answer.applied:
            raise BusyError(f"the editor did not change {file_of(uri).name}: {answer.failure_reason or 'it refused'}.")

    async def _show(self, file: Path, line: int | None = None) -> None:
        """Helix shows a document though it does not say that it can, so every editor is asked."""
        with suppress(JsonRpcException, TimeoutError):
            place = None if line is None else start_of(line)
            showing = types.ShowDocumentParams(file.as_uri(), take_focus=True, selection=place)
            # Shielded, since pygls fails on a late answer to a request that was cancelled.
            answer = asyncio.shield(self._server.window_show_document_async(showing))
            if (await asyncio.wait_for(answer, _SHOW_SECONDS)).success:
                return
        self._say(f"Open {file}")

    def _report(self, verb: str, written: Written) -> None:
        notes = (f"Note: {each}" for each in (*written_notices(written), *written.warnings))
        self._say(" ".join([f'{verb} "{written.memory.title}" in {written.memory.path}.', *notes]))

    def _say(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        # VS Code makes a link of `[text](target)` in a message, even of one that runs a command.
        self._server.window_show_message(types.ShowMessageParams(kind, one_line(message).replace("](", "] (")))
