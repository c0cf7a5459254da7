"""Small changes to a call: another function, another axis, another option, or no call at all."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

# A proposal is a kind from change_kinds.py, a template for the new code, and the parts that it keeps.
# In a template, `_np` is NumPy, and `_steps` is the module repair_steps.py.
Proposal = tuple[Any, ...]
Proposals = Iterator[Proposal]

OTHER_FUNCTIONS = {
    "max": {"argmax": "value for position", "min": "extreme", "maximum": "entrywise"},
    "min": {"argmin": "value for position", "max": "extreme", "minimum": "entrywise"},
    "amax": {"argmax": "value for position", "min": "extreme"},
    "amin": {"argmin": "value for position", "max": "extreme"},
    "argmax": {"max": "position for value", "argmin": "extreme"},
    "argmin": {"min": "position for value", "argmax": "extreme"},
    "maximum": {"minimum": "extreme"},
    "minimum": {"maximum": "extreme"},
    "sort": {"argsort": "sorted values for order"},
    "sorted": {"argsort": "sorted values for order"},
    "argsort": {"sort": "order for sorted values"},
    "corrcoef": {"cov": "correlation"},
    "unique": {"sort": "spare unique"},
    "sum": {"mean": "sum for mean", "linalg.norm": "not unit"},
    "mean": {"sum": "mean for sum", "median": "median"},
    "average": {"sum": "mean for sum"},
    "median": {"mean": "median"},
    "nanmean": {"nanmedian": "median"},
    "nanmedian": {"nanmean": "median"},
    "std": {"var": "spread"},
    "var": {"std": "spread"},
    "any": {"all": "and or"},
    "all": {"any": "and or"},
    "log2": {"log": "base"},
    "log10": {"log": "base"},
    "zeros": {"ones": "start"},
    "ones": {"zeros": "start"},
    "dot": {"multiply": "product", "outer": "product"},
    "multiply": {"dot": "product"},
    "outer": {"dot": "product"},
}
SPARE_CALLS = {
    "spare root": ("sqrt",),
    "spare square": ("square",),
    "spare abs": ("abs", "absolute", "fabs"),
    "spare rounding": ("round", "rint", "int", "floor", "ceil", "sign"),
    "spare unique": ("unique", "set"),
    "spare sort": ("sort", "sorted"),
    "spare step": ("clip", "squeeze", "cumsum", "flatten", "ravel", "mean", "sum", "bincount"),
    "no log": ("log", "exp"),
    "no inverse": ("inv", "pinv"),
    "reversed": ("flip", "reversed"),
    "rows and columns": ("transpose",),
}
REDUCTIONS = {"sum", "mean", "max", "min", "amax", "amin", "std", "var", "prod", "norm", "any", "all"}
REDUCTIONS |= {"argmax", "argmin", "median", "nanmean", "nanmedian", "nanstd", "count_nonzero", "logsumexp"}
WITH_AXIS = REDUCTIONS | {"average", "cumsum", "sort", "argsort", "concatenate", "stack", "softmax", "diff"}
ROUNDINGS = ("int", "round", "rint", "floor", "ceil")


@dataclass
class Call:
    """A call, in which `a.sum(0)` and `np.sum(a, 0)` have the same name and the same arguments."""

    node: ast.Call
    name: str
    arguments: list[ast.expr]
    is_method: bool

    @classmethod
    def read(cls, node: ast.Call, modules: set[str]) -> "Call":
        if not isinstance(node.func, ast.Attribute):
            return cls(node, getattr(node.func, "id", ""), node.args, is_method=False)
        root = node.func.value
        while isinstance(root, ast.Attribute):
            root = root.value
        if isinstance(root, ast.Name) and root.id in modules:
            return cls(node, node.func.attr, node.args, is_method=False)
        return cls(node, node.func.attr, [node.func.value, *node.args], is_method=True)

    def option(self, name: str) -> ast.expr | None:
        return next((keyword.value for keyword in self.node.keywords if keyword.arg == name), None)

    def renamed(self, kind: str, function: str) -> Proposal:
        parts = [*self.arguments, *self.node.keywords]
        return kind, f"{function}({', '.join(holes(0, len(parts)))})", *parts

    def with_options(self, kind: str, /, *, drop_last: bool = False, **options: object) -> Proposal:
        arguments = self.node.args[:-1] if drop_last else self.node.args
        parts = [*arguments, *(keyword for keyword in self.node.keywords if keyword.arg not in options)]
        listed = [*holes(1, len(parts)), *(f"{name}={value}" for name, value in options.items())]
        return kind, f"{{0}}({', '.join(listed)})", self.node.func, *parts


def holes(first: int, count: int) -> list[str]:
    return [f"{{{number}}}" for number in range(first, first + count)]


def call_changes(call: Call, is_looped_over: bool) -> Proposals:
    if not call.arguments:
        return
    if is_looped_over and call.name in SPARE_CALLS["spare unique"]:
        yield "once each", "{0}", call.arguments[0]
        return
    yield from other_functions(call)
    yield from other_axes(call)
    yield from other_options(call)
    if call.name in REDUCTIONS:
        yield "spare value", "0"
        yield "spare value", "1"
        yield "spare value", "_np.ones_like({0})", call.node
    for kind, names in SPARE_CALLS.items():
        if call.name in names:
            yield kind, "{0}", call.arguments[0]


def other_functions(call: Call) -> Proposals:
    first, is_builtin = call.arguments[0], isinstance(call.node.func, ast.Name)
    for other, kind in OTHER_FUNCTIONS.get(call.name, {}).items():
        stays_builtin = is_builtin and other in ("max", "min", "any", "all")
        yield call.renamed(kind, other if stays_builtin else f"_np.{other}")
    if call.name in ROUNDINGS:
        for other in "ceil", "floor", "round":
            kind = "not whole" if other == call.name else "rounding"
            yield kind, f"_np.{other}({{0}}).astype(int)", first
    if call.name == "eig":
        yield "eig", "_steps.sorted_eig({0}, -1)", first
        yield "eig", "_steps.sorted_eig({0}, 1)", first
    elif call.name == "eigh":
        yield "eigh", "_steps.sorted_eig({0}, 1)", first
    elif call.name == "lstsq":
        yield "whole tuple", "{0}[0]", call.node
    elif call.name == "exp":
        yield "overflow", "_steps.shifted_exp({0})", first
    elif call.name == "len":
        yield "size", "_np.shape({0})[-1]", first
        yield "count for total", "_np.sum({0})", first
    elif call.name == "ones":
        yield "every entry", "_np.eye({0}[0])", first
    elif call.name == "where" and len(call.arguments) == 1:
        yield "whole tuple", "{0}[0]", call.node
    elif call.name == "astype":
        yield "integers", "{0}.astype(float)", first
    elif call.name in ("maximum", "minimum") and len(call.arguments) == 2:
        yield "spare step", "{0}", first
        yield "spare step", "{0}", call.arguments[1]
    elif call.name == "where" and len(call.arguments) == 3:
        yield "direction", "_np.where({0}, {2}, {1})", *call.arguments
    elif call.name in ("dot", "matmul") and len(call.arguments) == 2:
        yield "no way back", "{0} @ {1} @ {1}.T", *call.arguments
    elif call.name == "solve" and len(call.arguments) == 2:
        yield "no inverse", "{0} @ {1}", *call.arguments
    if len(call.node.args) == 2 and call.name not in WITH_AXIS:
        yield "swapped", "{0}({2}, {1})", call.node.func, *call.node.args


def other_axes(call: Call) -> Proposals:
    is_builtin = isinstance(call.node.func, ast.Name) and call.name in ("sum", "max", "min", "any", "all")
    if call.name not in WITH_AXIS or is_builtin:
        return
    # The second argument of these two is not the axis.
    by_position = len(call.arguments) == 2 and call.name not in ("norm", "diff")
    has_axis = by_position or call.option("axis") is not None
    can_keep = call.name in REDUCTIONS and call.option("keepdims") is None
    if has_axis and can_keep:
        yield call.with_options("lost axis", keepdims=True)
    if call.option("keepdims") is not None:
        yield call.with_options("spare axis", keepdims=False)
    kind = "axis" if has_axis or call.name in ("sort", "argsort", "concatenate", "stack") else "no axis"
    for axis in (0, 1, -1, None) if has_axis else (0, 1, -1):
        yield call.with_options(kind, drop_last=by_position, axis=axis)
    if can_keep:
        yield call.with_options(kind, drop_last=by_position, axis=-1, keepdims=True)


def other_options(call: Call) -> Proposals:
    if call.name in ("var", "std", "cov"):
        yield call.with_options("ddof", ddof=0)
        yield call.with_options("ddof", ddof=1)
    if call.name == "cov":
        yield call.with_options("cov of rows", rowvar=call.option("rowvar") is not None)
    elif call.name == "argsort":
        yield call.with_options("unstable", kind="'stable'")
    elif call.name == "sorted":
        yield call.with_options("reversed", reverse=call.option("reverse") is None)
    elif call.name in ("zeros_like", "empty_like", "full_like", "full") or call.option("dtype") is not None:
        yield call.with_options("integers", dtype="float")
    elif call.name == "enumerate":
        yield call.with_options("off by one", start=1)
