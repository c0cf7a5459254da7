"""Small changes to a statement: where it stands, whether it repeats, and what it stores."""

import ast
from itertools import pairwise

from .call_changes import Proposals
from .expression_changes import OTHER_SYMBOLS, SYMBOLS
from .source_edits import Source

SORTS = ("sort", "argsort", "sorted")


def statement_changes(source: Source, node: ast.stmt, variables: list[str]) -> Proposals:
    new_line = "\n" + " " * node.col_offset
    match node:
        case ast.AugAssign(target, operator, value):
            symbol = SYMBOLS.get(type(operator), "")
            for other, kind in OTHER_SYMBOLS.get(symbol, {}).items():
                yield kind, f"{{0}} {other}= {{1}}", target, value
            yield "accumulated", "{0} = {1}", target, value
            yield "spare step", "pass"
            if symbol == "+":
                yield "every entry", "{0} = _steps.add_to_diagonal({0}, {1})", target, value
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            if any(isinstance(outer, ast.For | ast.While) for outer in source.ancestors(node)):
                yield "overwritten", "{0} = {0} + {1}", target, value
            if getattr(target, "id", None) in names_in(value):
                yield "spare step", "pass"
        case ast.Expr(ast.Call(ast.Attribute(owner), arguments) as call):
            for subject in [owner, *arguments[:1]]:
                if isinstance(subject, ast.Name) and subject.id in variables:
                    yield "unused result", f"{subject.id} = {{0}}", call
        case ast.Expr(ast.Call(ast.Name(name), arguments) as call) if name != "print":
            if name == "sorted" and arguments and isinstance(arguments[0], ast.Name):
                yield "unused result", f"{arguments[0].id} = {{0}}", call
            yield "no return", "return {0}", call
        case ast.Break():
            yield "break", "continue"
            yield "spare step", "pass"
        case ast.Continue():
            yield "break", "break"
        case ast.If(test, [first, *_], []) if source.code(node).startswith("if"):
            body = source.span(first)[0], source.span(node)[1]
            # This loop is new, so it has to bring its own call of the guard in changed_answer.py.
            yield "once", f"while _guard.turn({{0}}):\n{' ' * first.col_offset}{{1}}", test, body
            siblings = getattr(source.parents[node], "body", [])
            if any(isinstance(above, ast.If) and below is node for above, below in pairwise(siblings)):
                yield "no elif", "el{0}", node
        case ast.For() | ast.While():
            yield from loop_changes(source, node, new_line)
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr):
        yield from other_indentation(source, node)
    if isinstance(node, ast.Assign | ast.Expr | ast.Return):
        yield from sorting_together(node, variables)


def other_indentation(source: Source, statement: ast.stmt) -> Proposals:
    """Move a line into the block that ends above it, or out of the block that it ends."""
    parent = source.parents[statement]
    block = getattr(parent, "body", [])
    if statement not in block:
        return
    position = block.index(statement)
    above = block[position - 1] if position else None
    if isinstance(above, ast.If | ast.For | ast.While) and not above.orelse:
        yield "indentation", f"\n{' ' * above.body[0].col_offset}{{0}}", statement
    if position and statement is block[-1] and isinstance(parent, ast.If | ast.For | ast.While):
        yield "indentation", f"\n{' ' * parent.col_offset}{{0}}", statement


def loop_changes(source: Source, loop: ast.For | ast.While, new_line: str) -> Proposals:
    """Move a statement out of the loop, or repeat one inside it."""
    start, end = source.span(loop)
    for statement in loop.body:
        before, after = (start, source.span(statement)[0]), (source.span(statement)[1], end)
        if isinstance(statement, ast.Return):
            yield "early return", f"{{0}}pass{{1}}{new_line}{{2}}", before, after, statement
        elif is_starting_value(statement):
            yield "reset", f"{{2}}{new_line}{{0}}pass{{1}}", before, after, statement
    body_start = source.span(loop.body[0])[0]
    inner_line = "\n" + " " * loop.body[0].col_offset
    for statement in getattr(source.parents[loop], "body", []):
        if statement.lineno < loop.lineno and is_starting_value(statement):
            yield (
                "not reset",
                f"{{0}}{{2}}{inner_line}{{1}}",
                (start, body_start),
                (body_start, end),
                statement,
            )


def is_starting_value(statement: ast.stmt) -> bool:
    """Whether it sets a variable to a number, to something empty or to zeros."""
    match statement:
        case ast.Assign(value=ast.Constant() | ast.List([]) | ast.Dict([])):
            return True
        case ast.Assign(value=ast.Call(ast.Attribute(attr="zeros" | "zeros_like"))):
            return True
    return False


def sorting_together(statement: ast.stmt, variables: list[str]) -> Proposals:
    """Where a variable is sorted, first put another variable into the same order."""
    for node in ast.walk(statement):
        match node:
            case ast.Call(ast.Attribute(attr=name) | ast.Name(name), [ast.Name(key), *_]) if name in SORTS:
                pass
            case ast.Call(ast.Attribute(ast.Name(key), name)) if name in SORTS:
                pass
            case _:
                continue
        for other in variables:
            for axis, step in (0, 1), (0, -1), (1, 1), (1, -1):
                if other != key:
                    reorder = f"{other} = _steps.in_order_of({key}, {other}, {axis}, {step})"
                    yield "sorted apart", f"{reorder}; {{0}}", statement


def names_in(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
