"""Calling a table's function with two values for one option, as if `mistake="a"` and `mistake="b"` both held.

A table reads such an option in two ways: it compares it with a text, or it looks it up in a dictionary.
"""

import ast
import inspect
from functools import cache
from typing import Any


class Both:
    """Equal to each of two texts."""

    def __init__(self, first: str, second: str) -> None:
        self.texts = first, second

    def __eq__(self, other: object) -> bool:
        return other in self.texts


class Choices(dict[Any, Any]):
    """A dictionary in which `Both` finds the one of its texts that is a key."""

    def key_for(self, key: Any) -> Any:
        if not isinstance(key, Both):
            return key
        first, second = key.texts
        if first in self and second in self:
            raise ValueError("these two choices exclude each other")
        return first if first in self else second

    def __getitem__(self, key: Any) -> Any:
        return super().__getitem__(self.key_for(key))

    def get(self, key: Any, default: Any = None) -> Any:
        return super().get(self.key_for(key), default)


class UseChoices(ast.NodeTransformer):
    def visit_Dict(self, node: ast.Dict) -> ast.Call:
        self.generic_visit(node)
        return ast.Call(ast.Name("_Choices", ast.Load()), [node], [])


@cache
def taking_both(function: Any) -> Any:
    """A copy of a table's function in which it, and its helpers, have `Choices` for dictionaries."""
    table = ast.parse("".join(inspect.findsource(function)[0]))
    table.body = [statement for statement in table.body if isinstance(statement, ast.FunctionDef)]
    table = ast.fix_missing_locations(UseChoices().visit(table))
    names = {**function.__globals__, "_Choices": Choices}
    exec(compile(table, function.__code__.co_filename, "exec"), names)
    return names[function.__name__]
