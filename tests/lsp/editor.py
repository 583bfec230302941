"""An editor for tests: pytest-lsp's client, with buffers that take the server's edits."""

import asyncio
from contextlib import asynccontextmanager

import pytest_lsp
from lsprotocol import types
from pygls.exceptions import JsonRpcInternalError

from tests.support import MDMEM

AUTH = '''"""Tokens."""

MAX_DEVICES = 5


def lifetime():
    return 15 * 60


class Sessions:
    @staticmethod
    def load_cart(user):
        items = user.items
        return sorted(items)

    def close(self):
        return lifetime()
'''


@asynccontextmanager
async def started(env=None, *, folders=(), client_name="neovim@v0.11.0", encoding="utf-16"):
    client = await pytest_lsp.ClientServerConfig([*MDMEM, "lsp"], server_env=env).start()
    editor = Editor(client, encoding)
    capabilities = pytest_lsp.client_capabilities(client_name)
    capabilities.general = types.GeneralClientCapabilities(position_encodings=[encoding])
    named = [types.WorkspaceFolder(folder.as_uri(), folder.name) for folder in folders]
    await client.initialize_session(types.InitializeParams(capabilities, workspace_folders=named))
    try:
        yield editor
    finally:
        await client.shutdown_session()
        await client.stop()


async def until(condition):
    async with asyncio.timeout(60):
        while not (result := condition()):
            await asyncio.sleep(0.02)
    return result


class Editor:
    def __init__(self, client, encoding):
        self.client, self.encoding, self.buffers = client, encoding, {}
        self.refuses_edits = self.fails_edits = False
        # lsprotocol takes every action that has a command for a bare command.
        converter = client.protocol._converter
        converter.register_structure_hook(
            types.Command | types.CodeAction, lambda given, _: converter.structure(given, types.CodeAction)
        )
        client.feature(types.WORKSPACE_APPLY_EDIT)(lambda params: self._apply(params.edit))
        client.feature(types.WORKSPACE_CODE_LENS_REFRESH)(lambda _: None)
        client.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)(lambda params: params.actions[-1])

    def open(self, file, text=None):
        buffer = Buffer(self, file, file.read_bytes().decode("utf-8-sig") if text is None else text)
        self.buffers[buffer.uri] = buffer
        item = types.TextDocumentItem(buffer.uri, "plaintext", buffer.version, buffer.text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return buffer

    def reset(self):
        for buffer in list(self.buffers.values()):
            buffer.close()
        self.refuses_edits = False
        self.client.messages.clear()
        self.client.shown_documents.clear()

    @property
    def messages(self):
        return [each.message for each in self.client.messages]

    @property
    def shown(self):
        return self.client.shown_documents[-1].uri

    async def run(self, command, **more):
        arguments = [each | more for each in command.arguments]
        await self.client.workspace_execute_command_async(types.ExecuteCommandParams(command.command, arguments))

    async def symbols(self, query):
        return await self.client.workspace_symbol_async(types.WorkspaceSymbolParams(query))

    def _apply(self, edit):
        if self.fails_edits:
            raise JsonRpcInternalError("read-only")
        versioned = edit.document_changes or ()
        assert all(each.text_document.version == self.buffers[each.text_document.uri].version for each in versioned)
        changes = edit.changes or {each.text_document.uri: each.edits for each in versioned}
        for uri, edits in () if self.refuses_edits else changes.items():
            buffer = self.buffers[uri]
            text = buffer.text
            for each in reversed(edits):
                text = text[: buffer.offset(each.range.start)] + each.new_text + text[buffer.offset(each.range.end) :]
            buffer.set(text)
        return types.ApplyWorkspaceEditResult(applied=not self.refuses_edits)


class Buffer:
    def __init__(self, editor, file, text):
        self._editor, self._client = editor, editor.client
        self.file, self.uri, self.text, self.version = file, file.as_uri(), text, 1
        self._named = types.TextDocumentIdentifier(self.uri)
        self._codec, self._width = {"utf-16": ("utf-16-le", 2), "utf-8": ("utf-8", 1)}[editor.encoding]

    def set(self, text):
        self.text, self.version = text, self.version + 1
        named = types.VersionedTextDocumentIdentifier(self.version, self.uri)
        change = types.TextDocumentContentChangeWholeDocument(text)
        self._client.text_document_did_change(types.DidChangeTextDocumentParams(named, [change]))

    def replace(self, old, new):
        assert old in self.text
        self.set(self.text.replace(old, new, 1))

    def save(self):
        self.file.write_bytes(self.text.encode())
        self._client.text_document_did_save(types.DidSaveTextDocumentParams(self._named))

    def close(self):
        del self._editor.buffers[self.uri]
        self._client.text_document_did_close(types.DidCloseTextDocumentParams(self._named))

    def at(self, piece, *, end=False):
        before = self.text[: self.text.index(piece) + (len(piece) if end else 0)]
        return types.Position(before.count("\n"), len(before.rpartition("\n")[2].encode(self._codec)) // self._width)

    def offset(self, position):
        lines = self.text.split("\n")
        start = lines[position.line].encode(self._codec)[: position.character * self._width].decode(self._codec)
        return sum(len(line) + 1 for line in lines[: position.line]) + len(start)

    def text_in(self, place):
        return self.text[self.offset(place.start) : self.offset(place.end)]

    @property
    def published(self):
        return list(self._client.diagnostics.get(self.uri, ()))

    async def diagnostics(self):
        """The server answers a request only once it has published what it found in the present text."""
        await self.lenses()
        return self.published

    async def marked(self):
        return [(each.code, each.severity.name, self.text_in(each.range)) for each in await self.diagnostics()]

    async def lenses(self):
        return await self._client.text_document_code_lens_async(types.CodeLensParams(self._named))

    async def lens_titles(self):
        return [(lens.range.start.line, lens.command.title) for lens in await self.lenses()]

    async def hover(self, piece):
        found = await self._client.text_document_hover_async(types.HoverParams(self._named, self.at(piece)))
        return found and found.contents.value

    async def definition(self, piece):
        found = await self._client.text_document_definition_async(types.DefinitionParams(self._named, self.at(piece)))
        return [(each.uri, each.range.start.line) for each in found or ()]

    async def references(self, piece):
        params = types.ReferenceParams(types.ReferenceContext(False), self._named, self.at(piece))
        return await self._client.text_document_references_async(params)

    async def actions(self, piece, *, select=False, trigger=types.CodeActionTriggerKind.Invoked):
        place = types.Range(self.at(piece), self.at(piece, end=select))
        params = types.CodeActionParams(self._named, place, types.CodeActionContext([], trigger_kind=trigger))
        return {each.title: each.command for each in await self._client.text_document_code_action_async(params)}

    async def choose(self, piece, label, *, select=False, **more):
        (command,) = (each for name, each in (await self.actions(piece, select=select)).items() if label in name)
        await self._editor.run(command, **more)

    async def completions(self, text):
        """`|` is the cursor. Gives each label with the text that choosing it would make."""
        self.set(text)
        cursor = self.at("|")
        self.replace("|", "")
        found = await self._client.text_document_completion_async(types.CompletionParams(self._named, cursor))
        edits = {item.label: item.text_edit for item in (found.items if found else ())}
        return {
            label: self.text[: self.offset(edit.range.start)] + edit.new_text + self.text[self.offset(edit.range.end) :]
            for label, edit in edits.items()
        }
