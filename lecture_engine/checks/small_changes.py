"""All the small changes that can be made to a program. Each would undo one kind of mistake."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from .call_changes import Call, Proposals, call_changes
from .change_kinds import KINDS
from .expression_changes import (
    MISSING_STEPS,
    condition_changes,
    index_changes,
    number_changes,
    operator_changes,
    slice_changes,
)
from .source_edits import Edit, Source
from .statement_changes import statement_changes


@dataclass(frozen=True)
class Change:
    kind: str
    edit: Edit
    template: str  # The same change in another place has the same kind and template.
    line: int
    code: str  # What the learner should look at.


def small_changes(source: Source, modules: set[str]) -> list[Change]:
    """In the order of KINDS, and within a kind from the top of the program down."""
    changes = []
    for node in computing_nodes(source.tree):
        function = outermost_function(source, node)
        if function is None or not isinstance(node, ast.expr | ast.stmt):
            continue
        for kind, template, *parts in proposals(source, node, function, modules):
            shown = parts[-1] if isinstance(node, ast.For | ast.While) else worth_showing(source, node)
            assert isinstance(shown, ast.expr | ast.stmt)
            edit = source.edit(node, template, *parts)
            if number_in(node) is not None:
                template = f"{source.code(node)} to {template}"
            changes.append(Change(kind, edit, template, shown.lineno, source.code(shown)))
    ranks = {kind: rank for rank, kind in enumerate(KINDS)}
    return sorted(changes, key=lambda change: (ranks[change.kind], change.line))


def computing_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes of a tree, without those that only describe, report or test."""
    match node:
        case ast.arguments() | ast.JoinedStr() | ast.Assert() | ast.Raise() | ast.Call(ast.Name("print")):
            return
    yield node
    for child in ast.iter_child_nodes(node):
        if child is not getattr(node, "returns", None):
            yield from computing_nodes(child)


def outermost_function(source: Source, node: ast.AST) -> ast.FunctionDef | None:
    functions = [outer for outer in source.ancestors(node) if isinstance(outer, ast.FunctionDef)]
    return functions[-1] if functions else None


def worth_showing(source: Source, node: ast.AST) -> ast.AST:
    """A number or a slice means little without the code around it."""
    while isinstance(node, ast.Slice | ast.Tuple) or number_in(node) is not None:
        node = source.parents[node]
    return node


def number_in(node: ast.AST) -> float | None:
    match node:
        case ast.Constant(int() | float() as value) if not isinstance(value, bool):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as value)):
            return -value
    return None


def variables_of(function: ast.FunctionDef, last_line: int) -> list[str]:
    """The parameters, and the names that are set up to this line."""
    names = []
    for node in ast.walk(function):
        if isinstance(node, ast.arg) and node.arg != "self" and node.lineno <= last_line:
            names.append(node.arg)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.lineno <= last_line:
            names.append(node.id)
    return list(dict.fromkeys(names))


def proposals(
    source: Source, node: ast.expr | ast.stmt, function: ast.FunctionDef, modules: set[str]
) -> Proposals:
    parent = source.parents[node]
    if isinstance(node, ast.stmt):
        yield from statement_changes(source, node, variables_of(function, node.lineno))
        return
    if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
        return
    if (number := number_in(node)) is not None:
        if not is_covered_by_parent(source, node):
            yield from number_changes(number, parent)
        return
    match node:
        case ast.Call():
            yield from call_changes(Call.read(node, modules), node is getattr(parent, "iter", None))
        case ast.Constant(None) if not isinstance(parent, ast.Tuple | ast.Subscript | ast.Compare):
            yield "none", "-1"
        case ast.BinOp():
            yield from operator_changes(node)
        case ast.Subscript():
            yield from index_changes(node)
        case ast.Slice():
            yield from slice_changes(node)
        case ast.UnaryOp(ast.USub(), operand):
            yield "sign", "{0}", operand
        case ast.Attribute(array, "T"):
            yield "rows and columns", "{0}", array
        case ast.Tuple([first, second]) if isinstance(parent, ast.Return | ast.Assign):
            yield "swapped", "{1}, {0}", first, second
            if isinstance(parent, ast.Return):
                yield "extra result", "{0}", first
                yield "extra result", "{0}", second
        case ast.Name(name) if name in (variables := variables_of(function, node.lineno)):
            yield from (("variable", other) for other in variables if other != name)
        case _:
            yield from condition_changes(node)
    if not is_part_of_module(node, modules):
        yield from missing_steps(source, node, function)


def is_part_of_module(node: ast.expr, modules: set[str]) -> bool:
    """Whether this is a name such as `np.linalg` or `np.c_`, and not a value."""
    while isinstance(node, ast.Attribute):
        node = node.value
    return isinstance(node, ast.Name) and node.id in modules


def is_covered_by_parent(source: Source, number: ast.expr) -> bool:
    """Whether this number is an axis, the step of a slice, or a negative number without its sign."""
    match source.parents[number]:
        case ast.keyword("axis" | "ddof") | ast.UnaryOp(ast.USub()):
            return True
        case ast.Subscript(ast.Attribute(attr="shape")):
            return True
        case ast.Slice(step=step):
            return step is number
    return False


def missing_steps(source: Source, node: ast.expr, function: ast.FunctionDef) -> Proposals:
    """Changes that do something more to a value. Which are worth a trial depends on where it stands."""
    parent = source.parents[node]
    if isinstance(parent, ast.If | ast.IfExp) and node is parent.test:
        yield "direction", "not {0}", node
        yield "spare condition", "True"
        yield "spare condition", "False"
        return
    if not isinstance(node, ast.Name | ast.Call | ast.BinOp | ast.Subscript | ast.Attribute | ast.UnaryOp):
        return
    is_result = isinstance(parent, ast.Assign | ast.AugAssign | ast.Return)
    is_result |= isinstance(parent, ast.Tuple) and isinstance(source.parents[parent], ast.Return | ast.Assign)
    is_operand = isinstance(parent, ast.BinOp | ast.Compare)
    is_argument = isinstance(parent, ast.Call) and node is not parent.func
    is_length = is_argument_of_reshape(source, node)
    is_unpacked = isinstance(parent, ast.Assign) and isinstance(parent.targets[0], ast.Tuple)
    if is_length or is_unpacked:  # A step could help there only by accident, as a negative length does.
        return
    is_index = isinstance(parent, ast.Slice) or node is getattr(parent, "slice", None)
    is_looped_over = node is getattr(parent, "iter", None)
    is_indexed = isinstance(parent, ast.Subscript) and node is parent.value
    is_owner = isinstance(parent, ast.Attribute) and parent.attr != "shape"
    is_owner &= not isinstance(node, ast.Attribute) and getattr(node, "id", "") != "self"

    if is_result or is_index or is_argument or isinstance(parent, ast.Compare):
        maker = getattr(getattr(node, "func", None), "attr", "")
        kind = "start" if maker in ("zeros", "ones", "full", "zeros_like", "ones_like") else "off by one"
        yield kind, "_steps.whole({0}) + 1", node
        yield kind, "_steps.whole({0}) - 1", node
    is_position = isinstance(node, ast.Call) and getattr(node.func, "attr", "").startswith("arg")
    is_appended = is_argument and getattr(getattr(parent, "func", None), "attr", "") == "append"
    is_compared = isinstance(parent, ast.Compare) and isinstance(node, ast.Subscript)
    if is_position or is_appended or is_compared or isinstance(parent, ast.Return):
        for variable in variables_of(function, node.lineno):
            yield "no lookup", f"{variable}[{{0}}]", node
    if isinstance(node, ast.Name) and "percent" in node.id:
        yield "percent", "{0} / 100", node
    if is_operand:
        yield "lost axis", "{0}[:, None]", node
    if isinstance(parent, ast.Return):
        for reduction in "min", "max", "sum", "mean":
            yield "no reduction", f"_np.{reduction}({{0}})", node
    if is_looped_over:
        yield "no unique", "_np.unique({0})", node
    if is_looped_over or is_indexed:
        yield "not sorted", "sorted({0})" if is_looped_over else "_np.sort({0})", node
        yield "reversed", "{0}[::-1]", node
    if is_result or is_operand or is_argument or is_owner:
        for kind, template in MISSING_STEPS:
            yield kind, template, node
    is_summed = (is_owner and getattr(parent, "attr", "") == "sum") or node is getattr(parent, "elt", None)
    if is_result or is_summed:
        yield "complement", "1 - {0}", node
        yield from missing_terms(source, node, function)
    if is_result or is_argument:
        used = {part.id for part in ast.walk(function) if isinstance(part, ast.Name)}
        for parameter in (argument.arg for argument in function.args.args if argument.arg != "self"):
            if is_result:
                yield "no count", f"{{0}} / len({parameter})", node
            if parameter not in used:
                for symbol in "+-*/":
                    yield "unused input", f"{{0}} {symbol} {parameter}", node


def missing_terms(source: Source, node: ast.expr, function: ast.FunctionDef) -> Proposals:
    """Combine a value with a variable, or with an entry such as `y[n]` that the function uses elsewhere."""
    terms = variables_of(function, node.lineno)
    for part in ast.walk(function):
        match part:
            case ast.Subscript(ast.Name(), ast.Name()):
                terms.append(source.code(part))
    for term in dict.fromkeys(terms):
        yield "no factor", f"{{0}} * {term}", node
        yield "no divisor", f"{{0}} / {term}", node
        yield "no term", f"{{0}} + {term}", node
        yield "no term", f"{{0}} - {term}", node


def is_argument_of_reshape(source: Source, node: ast.AST) -> bool:
    """Also if it is a factor of one."""
    while isinstance(source.parents[node], ast.BinOp | ast.Tuple):
        node = source.parents[node]
    match source.parents[node]:
        case ast.Call(ast.Attribute(attr="reshape"), arguments):
            return node in arguments
    return False
