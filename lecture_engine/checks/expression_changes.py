"""Small changes to an operator, a comparison, an index or a number, and steps that a value may lack."""

import ast

from .call_changes import Proposals

SYMBOLS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.MatMult: "@"},
    **{ast.Pow: "**", ast.BitXor: "^", ast.BitAnd: "&", ast.BitOr: "|", ast.Mod: "%"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
    **{ast.In: "in", ast.NotIn: "not in"},
}
OTHER_SYMBOLS = {
    "+": {"-": "sign", "*": "plus or times"},
    "-": {"+": "sign"},
    "*": {"/": "times or divided", "@": "product", "+": "plus or times"},
    "/": {"*": "times or divided", "//": "division"},
    "//": {"/": "division"},
    "@": {"*": "product"},
    "^": {"**": "power"},
    "&": {"|": "and or"},
    "|": {"&": "and or"},
    "<": {"<=": "equal values", ">": "direction", ">=": "direction"},
    "<=": {"<": "equal values", ">=": "direction", ">": "direction"},
    ">": {">=": "equal values", "<": "direction", "<=": "direction"},
    ">=": {">": "equal values", "<=": "direction", "<": "direction"},
    "==": {"!=": "direction"},
    "!=": {"==": "direction"},
    "in": {"not in": "direction"},
    "not in": {"in": "direction"},
}
MISSING_STEPS = [
    ("not an array", "_np.atleast_1d({0})"),
    ("no minus", "-{0}"),
    ("no root", "_np.sqrt({0})"),
    ("no square", "{0} ** 2"),
    ("no abs", "abs({0})"),
    ("no log", "_np.log({0})"),
    ("no log", "_np.exp({0})"),
    ("rows and columns", "{0}.T"),
    ("not sorted", "_np.sort({0})"),
    ("reversed", "{0}[::-1]"),
    ("no running sum", "_np.cumsum({0})"),
    ("not centered", "{0} - {0}.mean(axis=0)"),
    ("not normalized", "{0} / {0}.sum(axis=-1, keepdims=True)"),
    ("not unit", "{0} / _np.linalg.norm({0}, axis=-1, keepdims=True)"),
    ("factor of 2", "{0} * 2.0"),
    ("factor of 2", "{0} / 2"),
]


def operator_changes(node: ast.BinOp) -> Proposals:
    symbol, left, right = SYMBOLS.get(type(node.op)), node.left, node.right
    for other, kind in OTHER_SYMBOLS.get(symbol or "", {}).items():
        yield kind, f"{{0}} {other} {{1}}", left, right
    if symbol in ("-", "/", "@", "**"):
        yield "sign" if symbol == "-" else "swapped", f"{{1}} {symbol} {{0}}", left, right
    if symbol in ("+", "-", "*", "/", "**"):
        yield "spare square" if symbol == "**" else "spare term", "{0}", left
    if symbol in ("+", "*"):
        yield "spare term", "{0}", right
    if symbol == "+":
        yield "every entry", "_steps.add_to_diagonal({0}, {1})", left, right
    elif symbol == "//":
        yield "rounding", "-(-{0} // {1})", left, right
    elif symbol == "@":
        yield "rows and columns", "{0}.T @ {1}.T", left, right
        yield "no way back", "{0} @ {1} @ {1}.T", left, right
        yield "no inverse", "_np.linalg.inv({0}) @ {1}", left, right
        yield "no inverse", "{0} @ _np.linalg.inv({1})", left, right
    elif symbol == "**" and isinstance(left, ast.Call) and getattr(left.func, "attr", "") == "sum":
        yield from power_inside_sum(left, right)
    if isinstance(left, ast.BinOp) and symbol and (inner := SYMBOLS.get(type(left.op))):
        yield "parentheses", f"{{0}} {inner} ({{1}} {symbol} {{2}})", left.left, left.right, right
    if isinstance(right, ast.BinOp) and symbol and (inner := SYMBOLS.get(type(right.op))):
        yield "parentheses", f"({{0}} {symbol} {{1}}) {inner} {{2}}", left, right.left, right.right


def power_inside_sum(total: ast.Call, exponent: ast.expr) -> Proposals:
    assert isinstance(total.func, ast.Attribute)
    for parts in [total.func.value, *total.args, *total.keywords], [*total.args, *total.keywords]:
        if parts and isinstance(parts[0], ast.expr):
            options = "".join(f", {{{number}}}" for number in range(2, len(parts) + 1))
            yield "parentheses", f"_np.sum({{1}} ** {{0}}{options})", exponent, *parts


def condition_changes(node: ast.expr) -> Proposals:
    match node:
        case ast.Compare(left, [operator], [right]):
            for other, kind in OTHER_SYMBOLS.get(SYMBOLS.get(type(operator), ""), {}).items():
                yield kind, f"{{0}} {other} {{1}}", left, right
        case ast.BoolOp(operator, [left, right]):
            yield "and or", "{0} or {1}" if isinstance(operator, ast.And) else "{0} and {1}", left, right
            yield "spare condition", "{0}", left
            yield "spare condition", "{0}", right
        case ast.UnaryOp(ast.Not() | ast.Invert(), operand):
            yield "direction", "{0}", operand
        case ast.IfExp(test, body, otherwise):
            yield "direction", "{2} if {0} else {1}", test, body, otherwise


def index_changes(node: ast.Subscript) -> Proposals:
    array, index = node.value, node.slice
    if isinstance(array, ast.Attribute) and array.attr == "shape":
        for axis in 0, 1, 2:
            yield "size", f"{{0}}[{axis}]", array
        return
    if isinstance(array, ast.Attribute) and array.attr in ("c_", "r_"):
        if isinstance(index, ast.Tuple) and len(index.elts) == 2:
            yield "swapped", "{0}[{2}, {1}]", array, *index.elts
        return
    match index:
        case ast.Tuple([ast.Slice(None, None, None), ast.Constant(None)]):
            yield "spare axis", "{0}", array
            yield "rows and columns", "{0}[None]", array
        case ast.Tuple([first, second]):
            yield "rows and columns", "{0}[{2}, {1}]", array, first, second
            yield "rows and columns", "{0}.T[{1}, {2}]", array, first, second
        case ast.Slice(None, None, ast.UnaryOp()):
            yield "reversed", "{0}", array
            yield "rows and columns", "{0}[:, ::-1]", array
        case ast.Tuple():
            pass
        case _:
            yield "rows and columns", "{0}[:, {1}]", array, index
            yield "rows and columns", "{0}.T[{1}]", array, index
            if not isinstance(index, ast.Slice | ast.Constant | ast.UnaryOp):
                yield "spare lookup", "{0}", index
                yield "direction", "{0}[~{1}.astype(bool, casting='no')]", array, index


def slice_changes(node: ast.Slice) -> Proposals:
    match node:
        case ast.Slice(None, ast.expr() as end, None):
            yield "wrong end", "-{0}:", end
        case ast.Slice(ast.UnaryOp(ast.USub(), count), None, None):
            yield "wrong end", ":{0}", count
        case ast.Slice(ast.expr() as start, None, None):
            yield "wrong end", ":{0}", start
            yield "wrong end", "-{0}:", start


def number_changes(value: float, parent: ast.AST) -> Proposals:
    """`parent` is the node that holds the number."""
    is_index = isinstance(parent, ast.Subscript | ast.Tuple)
    if is_index and value in (0, -1):
        yield "wrong end", str(-1 - value)
    if isinstance(parent, ast.Assign | ast.Tuple):
        for start in "0", "1", "_np.inf", "-_np.inf":
            yield "start", start
    if isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Pow):
        for exponent in "2", "0.5":
            yield "exponent", exponent
        return
    is_count = isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Add | ast.Sub)
    is_count |= is_index or isinstance(parent, ast.Slice)
    if isinstance(value, int):
        for other in value - 1, value + 1:
            yield "off by one" if is_count else "number", str(other)
    if not is_count:
        for number in dict.fromkeys([0, 1, 2, 0.5, -value, "_np.inf"]):
            if number != value:
                yield "number", str(number)
