"""Replacing parts of a program's text. An edit may lie inside another, and both then take effect."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

Span = tuple[int, int]  # The start and the end of a part of the text, in bytes, as `ast` counts.


@dataclass(frozen=True)
class Edit:
    span: Span
    pieces: tuple[bytes | Span, ...]  # New text, and the parts of the old text that are kept.


class Source:
    def __init__(self, text: str) -> None:
        self.text, self.tree = text.encode(), ast.parse(text)
        self.line_starts = [0, *accumulate(len(line) + 1 for line in self.text.split(b"\n"))]
        self.parents = {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}

    def span(self, node: Any) -> Span:
        start = self.line_starts[node.lineno - 1] + node.col_offset
        return start, self.line_starts[node.end_lineno - 1] + node.end_col_offset

    def code(self, node: ast.AST) -> str:
        start, end = self.span(node)
        return self.text[start:end].decode()

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def edit(self, node: ast.AST, template: str, *parts: ast.AST | Span) -> Edit:
        """Replace `node` by `template`, where {0}, {1}, ... stand for the parts."""
        pieces: list[bytes | Span] = []
        for position, piece in enumerate(re.split(r"\{(\d+)\}", template)):
            if position % 2 == 0:
                pieces.append(piece.encode())
                continue
            part = parts[int(piece)]
            if isinstance(part, tuple):
                pieces.append(part)
            elif takes_parentheses(part):
                pieces += [b"(", self.span(part), b")"]
            else:
                pieces.append(self.span(part))
        if takes_parentheses(node):
            pieces = [b"(", *pieces, b")"]
        return Edit(self.span(node), tuple(pieces))

    def edited(self, edits: Sequence[Edit]) -> bytes:
        """Of two edits with the same span, the earlier one is the outer one."""
        outermost_first = sorted(edits, key=lambda edit: (edit.span[0], -edit.span[1]))
        return self._edited((0, len(self.text)), outermost_first)

    def _edited(self, span: Span, edits: list[Edit]) -> bytes:
        position, end = span
        written = []
        for number, edit in enumerate(edits):
            if edit.span[0] < position or edit.span[1] > end:
                continue
            written.append(self.text[position : edit.span[0]])
            inner = [other for other in edits[number + 1 :] if other.span[1] <= edit.span[1]]
            for piece in edit.pieces:
                written.append(piece if isinstance(piece, bytes) else self._edited(piece, inner))
            position = edit.span[1]
        return b"".join([*written, self.text[position:end]])


def takes_parentheses(node: ast.AST) -> bool:
    if isinstance(node, ast.Tuple):
        return not any(isinstance(item, ast.Slice) for item in node.elts)
    return isinstance(node, ast.expr) and not isinstance(node, ast.Slice | ast.Starred)
