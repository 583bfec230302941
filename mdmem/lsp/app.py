"""The server: which requests it answers, and from what."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from mdmem.code.fingerprint import source_lines
from mdmem.editor.model import Span, Target
from mdmem.lsp.actions import actions
from mdmem.lsp.commands import Commands
from mdmem.lsp.diagnostics import diagnostics
from mdmem.lsp.documents import OpenDocument, OpenDocuments, Shown
from mdmem.lsp.hovers import as_plain_text, memories_at, memories_markdown, target_markdown
from mdmem.lsp.lenses import lenses
from mdmem.lsp.positions import Positions, file_of, start_of, uri_of
from mdmem.lsp.protocol import OrderedProtocol
from mdmem.model.errors import MdmemError
from mdmem.model.results import Hit
from mdmem.model.version import __version__
from mdmem.render.hits import marks
from mdmem.render.terminal import one_line

_MOST_SYMBOLS = 30
_COMPLETION_KINDS = {
    "key": types.CompletionItemKind.Property,
    "value": types.CompletionItemKind.EnumMember,
    "memory": types.CompletionItemKind.Reference,
    "file": types.CompletionItemKind.File,
    "symbol": types.CompletionItemKind.Function,
}
_log = logging.getLogger(__name__)


def serve(start: Path) -> int:
    """Return the exit status. `start` is searched if the editor names no folder."""
    # It would log a traceback for each error that it also hands to `report_server_error`.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    server = _Server(start)
    try:
        server.start_io()
    finally:
        server.commands.close()
    assert isinstance(server.protocol, OrderedProtocol)
    return server.protocol.exit_status


class _Server(LanguageServer):
    def __init__(self, start: Path) -> None:
        # pygls applies a partial change at the wrong place in a text that has a form feed or U+2028.
        super().__init__("mdmem", __version__, types.TextDocumentSyncKind.Full, protocol_cls=OrderedProtocol)
        self._start = start
        self._logged: set[str] = set()
        self.documents = OpenDocuments(self._publish)
        self.commands = Commands(self, self.documents)
        completion = types.CompletionOptions(trigger_characters=["[", "/", "#", "`"])
        features: tuple[tuple[str, Callable[[Any], Awaitable[Any]], Any], ...] = (
            (types.INITIALIZED, self._watch, None),
            (types.TEXT_DOCUMENT_DID_OPEN, self._take_text, None),
            (types.TEXT_DOCUMENT_DID_CHANGE, self._take_text, None),
            (types.TEXT_DOCUMENT_DID_SAVE, self._saved, None),
            (types.TEXT_DOCUMENT_DID_CLOSE, self._closed, None),
            (types.TEXT_DOCUMENT_CODE_LENS, self._lenses, None),
            (types.TEXT_DOCUMENT_HOVER, self._hover, None),
            (types.TEXT_DOCUMENT_CODE_ACTION, self._actions, None),
            (types.TEXT_DOCUMENT_DEFINITION, self._definition, None),
            (types.TEXT_DOCUMENT_REFERENCES, self._references, None),
            (types.TEXT_DOCUMENT_COMPLETION, self._completion, completion),
            (types.WORKSPACE_SYMBOL, self._symbols, None),
        )
        for method, handler, options in features:
            self.feature(method, options)(_quietly(handler))
        for name in self.commands.table:
            self.command(name)(self._command(name))

    def report_server_error(self, error: Exception, source: object) -> None:
        """To the editor's log. The default is a dialog."""
        _log.error("%s", error)

    async def _watch(self, _: types.InitializedParams) -> None:
        await asyncio.gather(self.documents.watch(), self.commands.watch_drafts())

    async def _take_text(self, params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams) -> None:
        uri = params.text_document.uri
        if uri.startswith("file:") and (held := self.workspace.text_documents.get(unquote(uri))):
            self.documents.put(uri, file_of(uri), held.source, held.version or 0)

    async def _saved(self, _: types.DidSaveTextDocumentParams) -> None:
        self.documents.changed()

    async def _closed(self, params: types.DidCloseTextDocumentParams) -> None:
        self.documents.close(params.text_document.uri)
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(params.text_document.uri, []))

    def _publish(self, document: OpenDocument, before: Shown | None) -> None:
        shown = document.shown
        assert shown
        found = list(diagnostics(shown, self._positions(shown)))
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(shown.uri, found, document.version))
        for warning in set(() if shown.view.is_pending else shown.view.warnings) - self._logged:
            self._logged.add(warning)
            self.window_log_message(types.LogMessageParams(types.MessageType.Warning, one_line(warning)))
        workspace = self.client_capabilities.workspace
        can_refresh = workspace and workspace.code_lens and workspace.code_lens.refresh_support
        if can_refresh and before and _commands_of(before) != _commands_of(shown):
            self.workspace_code_lens_refresh(None)

    async def _lenses(self, params: types.CodeLensParams) -> list[types.CodeLens]:
        shown = await self.documents.shown(params.text_document.uri)
        return list(lenses(shown)) if shown else []

    async def _hover(self, params: types.HoverParams) -> types.Hover | None:
        if not (shown := await self.documents.shown(params.text_document.uri)):
            return None
        positions = self._positions(shown)
        if target := await self._target(shown, params.position):
            markdown, place = target_markdown(shown.root, target), positions.range(target.span)
        else:
            hits = memories_at(shown.view, params.position.line, positions.column(params.position))
            markdown, place = memories_markdown(shown.root, hits), None
        if not markdown:
            return None
        if types.MarkupKind.Markdown in (self._declared("text_document.hover.content_format") or ()):
            return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, markdown), place)
        return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, as_plain_text(markdown)), place)

    async def _actions(self, params: types.CodeActionParams) -> list[types.CodeAction] | list[types.Command]:
        shown = await self.documents.shown(params.text_document.uri)
        found = actions(shown, self._positions(shown), params) if shown else []
        if self._declared("text_document.code_action.code_action_literal_support"):
            return found
        return [each.command for each in found if each.command]

    async def _definition(self, params: types.DefinitionParams) -> list[types.Location] | None:
        if not (shown := await self.documents.shown(params.text_document.uri)):
            return None
        if target := await self._target(shown, params.position):
            return [types.Location(uri_of(shown.root, target.path), start_of(target.line))]
        successors = shown.view.successors if params.position.line == 0 else ()
        return [types.Location(uri_of(shown.root, each.path), start_of(0)) for each in successors] or None

    async def _references(self, params: types.ReferenceParams) -> list[types.Location] | None:
        """To the memory under the cursor, or else to the one that the file is."""
        if not (shown := await self.documents.shown(params.text_document.uri)):
            return None
        target = self._known_target(shown, params.position)
        if not (hit := target.hit if target and target.hit else shown.view.note):
            return None
        found = await self.documents.run(file_of(shown.uri), lambda store: store.backlinks(hit.memory.path))
        return [
            types.Location(
                uri_of(shown.root, each.path),
                Positions(self.workspace.position_codec, {each.span.line: each.text}).range(each.span),
            )
            for each in found
        ]

    async def _completion(self, params: types.CompletionParams) -> types.CompletionList | None:
        document = self.documents.open.get(params.text_document.uri)
        if document is None or (document.shown and not document.shown.view.is_note):
            return None
        lines, line = source_lines(document.text.encode()), params.position.line
        positions = Positions(self.workspace.position_codec, dict(enumerate(lines)))
        column, file = positions.column(params.position), document.file
        found = await self.documents.run(file, lambda store: store.suggestions(store.path_of(file), line, column))
        items = [
            types.CompletionItem(
                one_line(each.label),
                kind=_COMPLETION_KINDS[each.kind],
                detail=each.detail or None,
                sort_text=f"{rank:03}",
                # The search has chosen, also by stems and ids, and the editor is not to filter again.
                filter_text=f"{''.join(lines[line : line + 1])[each.start : column]} {each.label}".strip(),
                text_edit=types.TextEdit(positions.range(Span(line, each.start, column)), each.text),
            )
            for rank, each in enumerate(found)
        ]
        return types.CompletionList(is_incomplete=True, items=items)

    async def _symbols(self, params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
        uris = [folder.uri for folder in self.workspace.folders.values()] or [self.workspace.root_uri or ""]
        places = [file_of(uri) for uri in uris if uri.startswith("file:")] or [self._start.resolve()]
        found: dict[tuple[str, int], Hit] = {}
        for place in dict.fromkeys([*places, *(each.home for each in self.documents.open.values() if each.home)]):
            # One folder's broken settings must not hide the memories of the others.
            with suppress(MdmemError):
                root, hits = await self.documents.run(
                    place, lambda store: (store.root, store.as_typed(params.query, _MOST_SYMBOLS))
                )
                found |= {
                    (uri_of(root, hit.memory.path), hit.section.line - 1 if hit.section else 0): hit for hit in hits
                }
        return [
            types.SymbolInformation(
                types.Location(uri, start_of(line)),
                one_line(hit.title),
                types.SymbolKind.File,
                container_name=one_line(" · ".join([hit.memory.type, *marks(hit), hit.project])),
            )
            for (uri, line), hit in sorted(found.items(), key=lambda item: -(item[1].score or 0))
        ]

    def _declared(self, capability: str) -> Any:
        found: Any = self.client_capabilities
        for name in capability.split("."):
            found = getattr(found, name, None)
        return found

    def _command(self, name: str) -> Callable[..., Awaitable[None]]:
        async def run(ls: LanguageServer, *arguments: object) -> None:
            await self.commands.run(name, *arguments)

        return run

    async def _target(self, shown: Shown, position: types.Position) -> Target | None:
        if (known := self._known_target(shown, position)) or not shown.view.is_note:
            return known
        path, column = shown.view.path, self._positions(shown).column(position)
        return await self.documents.run(file_of(shown.uri), lambda store: store.mention_at(path, position.line, column))

    def _known_target(self, shown: Shown, position: types.Position) -> Target | None:
        column = self._positions(shown).column(position)
        return next((each for each in shown.view.targets if each.span.holds(position.line, column)), None)

    def _positions(self, shown: Shown) -> Positions:
        return Positions(self.workspace.position_codec, dict(enumerate(shown.view.lines)))


def _quietly(handler: Callable[[Any], Awaitable[Any]]) -> Callable[[Any], Awaitable[Any]]:
    """Editors put a failed request before the user, and most requests are none that the user made."""

    async def run(params: Any) -> Any:
        try:
            return await handler(params)
        except Exception as error:  # noqa: BLE001
            _log.warning("no answer: %s", error, exc_info=not isinstance(error, MdmemError))
            return None

    return run


def _commands_of(shown: Shown) -> list[types.Command | None]:
    return [lens.command for lens in lenses(shown)]
