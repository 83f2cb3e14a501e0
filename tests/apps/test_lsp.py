"""The language server, through pygls's client, over its standard input and output."""

import asyncio
import contextlib
import subprocess
import sys

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from posewright.api.formatting import format_document
from tests.apps.command import COMMAND
from tests.posecode.documents import document

URI = "file:///nowhere/a.posecode"
FILE = types.TextDocumentIdentifier(URI)
PATIENCE = 300  # Seconds. The first solve on a machine compiles the solver.


class Editor:
    """One open document. It counts in UTF-16, as editors do unless they agree otherwise."""

    def __init__(self):
        self.client, self.published, self.text, self.version = LanguageClient("test", "1"), asyncio.Queue(), "", 0

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def receive(params):
            self.published.put_nowait(params.diagnostics)

    async def diagnostics(self):
        return await asyncio.wait_for(self.published.get(), PATIENCE)

    async def type(self, text):
        self.text, self.version = text, self.version + 1
        whole = types.TextDocumentContentChangeWholeDocument(text)
        file = types.VersionedTextDocumentIdentifier(self.version, URI)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(file, [whole]))
        return await self.diagnostics()

    def offset(self, position):
        lines = self.text.split("\n")
        along = lines[position.line].encode("utf-16-le")[: 2 * position.character].decode("utf-16-le")
        return sum(len(line) + 1 for line in lines[: position.line]) + len(along)

    def under(self, span):
        return self.text[self.offset(span.start) : self.offset(span.end)]

    def edited(self, edit):
        return self.text[: self.offset(edit.range.start)] + edit.new_text + self.text[self.offset(edit.range.end) :]

    async def actions(self, span):
        params = types.CodeActionParams(FILE, span, types.CodeActionContext([]))
        return await self.client.text_document_code_action_async(params)


@contextlib.asynccontextmanager
async def editing():
    editor = Editor()
    await editor.client.start_io(*COMMAND, "lsp", "--stdio")
    try:
        started = await editor.client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
        editor.capabilities = started.capabilities
        editor.client.initialized(types.InitializedParams())
        opened = types.TextDocumentItem(URI, "posecode", 0, "")
        editor.client.text_document_did_open(types.DidOpenTextDocumentParams(opened))
        await editor.diagnostics()
        yield editor
    finally:
        await editor.client.shutdown_async(None)
        editor.client.exit(None)
        await editor.client.stop()


def test_a_fault_is_underlined_and_its_quick_fix_mends_it():
    async def session():
        async with editing() as editor:
            (fault,) = await editor.type(document(heading='step "🙂🙂" 1s setle:').replace("\n", "\r\n"))
            assert (editor.under(fault.range), fault.severity) == ("setle", types.DiagnosticSeverity.Error)
            (fix,) = await editor.actions(fault.range)
            assert not await editor.type(editor.edited(*fix.edit.changes[URI]))
            assert "1s settle:\r\n" in editor.text

            await editor.type(document("knee_left: flex 9"))
            (mirror,) = await editor.actions(types.Range(types.Position(0, 0), types.Position(0, 0)))
            assert editor.edited(*mirror.edit.changes[URI]) == format_document(document("knee_right: flex 9"))

            editor.client.text_document_did_close(types.DidCloseTextDocumentParams(FILE))
            assert not await editor.diagnostics()

    asyncio.run(session())


def test_completion_hover_outline_tokens_and_formatting():
    async def session():
        async with editing() as editor:
            client = editor.client
            await editor.type(document("ankles: do"))
            items = await client.text_document_completion_async(types.CompletionParams(FILE, types.Position(4, 14)))
            assert [item.label for item in items] == ["dorsiflex", "plantarflex", "invert", "evert", "hold neutral"]
            assert "ankles: dorsiflex \n" in editor.edited(items[0].text_edit)
            formatting = types.DocumentFormattingParams(FILE, types.FormattingOptions(2, True))
            assert not await client.text_document_formatting_async(formatting)

            await editor.type(document("knees:flex 20", heading='step "🙂" 1s ease-in:'))
            hover = await client.text_document_hover_async(types.HoverParams(FILE, types.Position(4, 11)))
            assert "0 to 144 degrees" in hover.contents.value and editor.under(hover.range) == "flex"
            _, step = await client.text_document_document_symbol_async(types.DocumentSymbolParams(FILE))
            assert (step.name, step.detail, step.range.start.line, step.range.end.line) == ("🙂", "1s drive", 3, 4)
            (fold,) = await client.text_document_folding_range_async(types.FoldingRangeParams(FILE))
            assert (fold.start_line, fold.end_line) == (3, 4)
            assert editor.edited(*await client.text_document_formatting_async(formatting)) == format_document(
                editor.text
            )

            data = (await client.text_document_semantic_tokens_full_async(types.SemanticTokensParams(FILE))).data
            legend, line, column, kinds = editor.capabilities.semantic_tokens_provider.legend, 0, 0, {}
            for down, along, length, kind, _ in zip(*[iter(data)] * 5, strict=True):
                line, column = line + down, along + column * (down == 0)
                word = editor.under(types.Range(types.Position(line, column), types.Position(line, column + length)))
                kinds[word] = legend.token_types[kind]
            wanted = {
                '"🙂"': "string",
                "1s": "number",
                "ease-in": "enumMember",
                "knees": "property",
                "repeat": "keyword",
            }
            assert wanted.items() <= kinds.items()

    asyncio.run(session())


def test_saving_brings_the_solvers_findings_and_typing_clears_them():
    async def session():
        async with editing() as editor:
            text = document("ground-lock: feet", "reach: hand_left ankle_left")
            assert not await editor.type(text)
            editor.client.text_document_did_save(types.DidSaveTextDocumentParams(FILE))
            (miss,) = [each for each in await editor.diagnostics() if each.code == "contacts"]
            assert editor.under(miss.range) == "reach: hand_left ankle_left"
            assert "cm from ankle_left" in miss.message
            editor.client.text_document_did_save(types.DidSaveTextDocumentParams(FILE))
            assert not await editor.type(text + "\n")

    asyncio.run(session())


def test_the_server_loads_no_numpy():
    code = "import sys, posewright.apps.cli.lsp, posewright.apps.lsp.server; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
