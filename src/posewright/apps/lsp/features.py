"""The answers to an editor's requests, in the protocol's types."""

from collections.abc import Sequence

from lsprotocol import types

from posewright.apps.lsp.page import Page
from posewright.authoring.editing import Change, Diagnostic, Role

SOURCE = "posewright"

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "hint": types.DiagnosticSeverity.Information,  # Editors all but hide the protocol's own hints.
}
# The protocol's standard token types, which every colour theme knows.
_TOKEN_TYPES: dict[Role, str] = {
    "keyword": "keyword",
    "kind": "type",
    "prop": "type",
    "pose": "enumMember",
    "timing": "enumMember",
    "joint": "property",
    "action": "function",
    "effector": "variable",
    "target": "parameter",
    "number": "number",
    "duration": "number",
    "string": "string",
    "comment": "comment",
}
LEGEND = types.SemanticTokensLegend(list(dict.fromkeys(_TOKEN_TYPES.values())), [])
_ITEM_KINDS = {
    "keyword": types.CompletionItemKind.Keyword,
    "joint": types.CompletionItemKind.Property,
    "action": types.CompletionItemKind.Function,
}


def diagnostic(page: Page, found: Diagnostic) -> types.Diagnostic:
    span = page.span(found.line, found.column, found.end_column)
    message = f"{found.message}\n{found.repair}".strip()
    return types.Diagnostic(span, message, _SEVERITIES[found.severity], source=SOURCE)


def completions(page: Page, position: types.Position) -> list[types.CompletionItem]:
    line, column = page.cursor(position)
    return [
        types.CompletionItem(
            each.label,
            kind=_ITEM_KINDS.get(each.kind, types.CompletionItemKind.EnumMember),
            detail=each.detail,
            sort_text=f"{rank:03}",
            text_edit=types.TextEdit(page.span(line, each.column, each.end_column), each.text),
        )
        for rank, each in enumerate(page.draft.completions(line, column))
    ]


def hover(page: Page, position: types.Position) -> types.Hover | None:
    found = page.draft.hover(*page.cursor(position))
    if found is None:
        return None
    text = "\n\n".join([f"`{found.title}`", *found.paragraphs])
    span = page.span(found.line, found.column, found.end_column)
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text), span)


def code_actions(page: Page, uri: str, span: types.Range, only: Sequence[str] | None) -> list[types.CodeAction]:
    """The fixes for the lines of `span`, and on the header's line, mirroring. only: the kinds that are wanted."""

    def edit(changes: Sequence[Change]) -> types.WorkspaceEdit:
        return types.WorkspaceEdit({uri: [page.edit(change) for change in changes]})

    lines = range(span.start.line + 1, span.end.line + 2)
    quick_fix, rewrite = types.CodeActionKind.QuickFix, types.CodeActionKind.RefactorRewrite
    actions = [
        types.CodeAction(fix.title, quick_fix, [diagnostic(page, found)], is_preferred=True, edit=edit(fix.changes))
        for found in page.draft.diagnostics()
        if found.line in lines
        for fix in found.fixes
    ]
    on_header = any(page.lines[line - 1].split()[:1] == ["posecode"] for line in lines if line <= len(page.lines))
    if on_header and (changes := page.draft.formatting(mirror=True)):
        actions.append(types.CodeAction("Mirror left and right", rewrite, edit=edit(changes)))
    wanted = tuple(only or [""])  # A kind is a string, and "refactor" takes in "refactor.rewrite".
    return [action for action in actions if action.kind and action.kind.startswith(wanted)]


def symbols(page: Page) -> list[types.DocumentSymbol]:
    return [
        types.DocumentSymbol(
            each.name,
            types.SymbolKind.Event if each.kind == "step" else types.SymbolKind.Constant,
            page.whole_lines(each.line, each.end_line),
            page.whole_lines(each.line, each.line),
            each.detail,
        )
        for each in page.draft.outline()
    ]


def folds(page: Page) -> list[types.FoldingRange]:
    sections = page.draft.outline()
    return [types.FoldingRange(each.line - 1, each.end_line - 1) for each in sections if each.end_line > each.line]


def semantic_tokens(page: Page) -> types.SemanticTokens:
    """Five numbers for each token, of which the first two are its distance from the one before."""
    data: list[int] = []
    last = types.Position(0, 0)
    for token in page.draft.tokens():
        if token.kind in _TOKEN_TYPES:
            span = page.span(token.line, token.column, token.end_column)
            start, kind = span.start, LEGEND.token_types.index(_TOKEN_TYPES[token.kind])
            along = start.character - last.character * (start.line == last.line)
            data += [start.line - last.line, along, span.end.character - start.character, kind, 0]
            last = start
    return types.SemanticTokens(data)
