"""The server: which requests it answers, and when it checks and solves."""

import asyncio
import io
import sys
from collections.abc import Sequence

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from posewright import __version__
from posewright.apps.lsp import features
from posewright.apps.lsp.page import Page
from posewright.apps.lsp.solving import solver_diagnostics


class _Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts are sent. They are short, and pygls would take a form feed for a line's end when it patches one.
        super().__init__("posewright", __version__, text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self.pages: dict[str, Page] = {}
        self.solves: dict[str, asyncio.Task[None]] = {}
        self.was_shut_down = False

    def page(self, uri: str) -> Page:
        """A document that is not open is empty: the server reads no file."""
        return self.pages.get(uri) or Page("", self.workspace.position_codec)

    def read(self, uri: str) -> None:
        """Take in a new text. What the solver said was about the old one, and is dropped."""
        self.stop_solving(uri)
        self.pages[uri] = Page(self.workspace.get_text_document(uri).source, self.workspace.position_codec)
        self.publish(uri)

    def publish(self, uri: str, solved: Sequence[types.Diagnostic] = ()) -> None:
        page = self.pages[uri]
        checked = [features.diagnostic(page, each) for each in page.draft.diagnostics()]
        version = self.workspace.get_text_document(uri).version
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, [*checked, *solved], version))

    def solve(self, uri: str) -> None:
        async def solving(page: Page) -> None:
            self.publish(uri, await solver_diagnostics(page))

        self.stop_solving(uri)
        if all(each.severity != "error" for each in self.page(uri).draft.diagnostics()):
            self.solves[uri] = asyncio.create_task(solving(self.pages[uri]))

    def stop_solving(self, uri: str) -> None:
        if running := self.solves.pop(uri, None):
            running.cancel()


def serve(solve_on_save: bool = True) -> int:
    """Until the client leaves. The protocol asks for a status of 0 if it sent `shutdown` first, and else of 1."""
    server = _language_server(solve_on_save)
    # pygls closes the stream that it is given.
    server.start_io(stdout=io.BufferedWriter(io.FileIO(sys.stdout.fileno(), "w", closefd=False)))
    return 0 if server.was_shut_down else 1


def _language_server(solve_on_save: bool) -> _Server:
    server = _Server()

    @server.feature(types.SHUTDOWN)
    def shut_down(_: None) -> None:
        server.was_shut_down = True
        for uri in list(server.solves):
            server.stop_solving(uri)

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        server.read(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        server.read(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        if solve_on_save:
            server.solve(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        uri = params.text_document.uri
        server.stop_solving(uri)
        server.pages.pop(uri, None)
        server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    _answer_requests(server)
    return server


def _answer_requests(server: _Server) -> None:
    kinds = [types.CodeActionKind.QuickFix, types.CodeActionKind.RefactorRewrite]

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[" "]))
    def completion(params: types.CompletionParams) -> list[types.CompletionItem]:
        page = server.page(params.text_document.uri)
        line, column = page.cursor(params.position)
        by_a_space = params.context and params.context.trigger_character
        if by_a_space and not "".join(page.lines[line - 1 : line])[: column - 1].strip():
            return []  # It is only indentation.
        return features.completions(page, params.position)

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    def hover(params: types.HoverParams) -> types.Hover | None:
        return features.hover(server.page(params.text_document.uri), params.position)

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(code_action_kinds=kinds))
    def code_action(params: types.CodeActionParams) -> list[types.CodeAction]:
        uri = params.text_document.uri
        return features.code_actions(server.page(uri), uri, params.range, params.context.only)

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    def symbols(params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
        return features.symbols(server.page(params.text_document.uri))

    @server.feature(types.TEXT_DOCUMENT_FOLDING_RANGE)
    def folds(params: types.FoldingRangeParams) -> list[types.FoldingRange]:
        return features.folds(server.page(params.text_document.uri))

    @server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, features.LEGEND)
    def semantic_tokens(params: types.SemanticTokensParams) -> types.SemanticTokens:
        return features.semantic_tokens(server.page(params.text_document.uri))

    @server.feature(types.TEXT_DOCUMENT_FORMATTING)
    def formatting(params: types.DocumentFormattingParams) -> list[types.TextEdit]:
        page = server.page(params.text_document.uri)
        return [page.edit(change) for change in page.draft.formatting()]
