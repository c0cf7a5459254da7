"""Running a changed copy of an answer. The learner's own function and variables stay as they are.

Everything here is done through a `use`, so in the grader it happens inside the sandbox, where the source is.
Only the numbers of the changes go in, and only plain results come out.
"""

import __future__

import ast
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache, partial
from types import FrameType, ModuleType
from typing import Any

import numpy as np

from . import repair_steps
from .compare_results import unpacked
from .exercise import Case, Exercise, call
from .learner_program import read_program
from .remote_answer import RemoteAnswer
from .runner import Outcome, run
from .small_changes import computing_nodes, small_changes
from .source_edits import Edit, Source
from .use_answer import within_lines

LARGEST_VALUE = 200_000  # The entries of an array or list, or the bits of an integer.
MOST_SECONDS = 1.5  # Of processor time, for all copies together. Only a slow answer comes near it.
DEEPEST_LIST = 8
# With nan or infinity, LAPACK prints complaints that Python cannot catch, or does not end.
NEED_FINITE_INPUT = {"lstsq", "svd"}


class Runaway(Exception):
    """A changed copy does not end, or its values grow without a limit."""


class Guard:
    """A changed copy calls these methods in its loops, and on what it stores."""

    def __init__(self, most_turns: int, deadline: float) -> None:
        self.turns_left, self.deadline, self.events = most_turns, deadline, 0

    def watch(self, frame: FrameType, event: str, argument: Any) -> None:
        """Python calls this at every call, so it also stops a loop inside a library."""
        self.events += 1
        if self.events % 1000 == 0 and time.thread_time() > self.deadline:
            raise Runaway
        if event == "call" and frame.f_code.co_name in NEED_FINITE_INPUT:
            for value in frame.f_locals.values():
                if isinstance(value, np.ndarray) and value.dtype.kind == "f" and not np.isfinite(value).all():
                    raise Runaway

    def turn(self, value: Any) -> Any:
        self.turns_left -= 1
        if self.turns_left < 0:
            raise Runaway
        return value

    def each(self, items: Iterable[Any]) -> Iterator[Any]:
        return map(self.turn, items)

    def modest(self, value: Any) -> Any:
        if size_of(value) > LARGEST_VALUE:
            raise Runaway
        return value

    def exponent(self, value: Any) -> Any:
        if isinstance(value, int) and value > 5000:  # Python would work out every digit of the power.
            raise Runaway
        return value


def size_of(value: Any, depth: int = 0) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        if depth > DEEPEST_LIST:  # It may hold itself, and np.array would never finish with such a list.
            raise Runaway
        if {list, tuple, dict}.isdisjoint(map(type, value)):
            return len(value)
        return sum(size_of(item, depth + 1) for item in value)
    if isinstance(value, np.ndarray):
        return value.size
    if isinstance(value, int):
        return value.bit_length()
    return len(value) if isinstance(value, str) else 1


def guard_edits(source: Source) -> Iterator[Edit]:
    for node in computing_nodes(source.tree):
        parent = source.parents.get(node)
        if not isinstance(node, ast.expr) or isinstance(node, ast.Starred):
            continue
        if node is getattr(parent, "iter", None):
            yield source.edit(node, "_guard.each({0})", node)
        elif isinstance(parent, ast.While | ast.Return):  # Counting returns stops a recursion.
            yield source.edit(node, "_guard.turn({0})", node)
        elif isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Pow) and node is parent.right:
            yield source.edit(node, "_guard.exponent({0})", node)
        elif can_grow(source, node):
            yield source.edit(node, "_guard.modest({0})", node)


def can_grow(source: Source, node: ast.expr) -> bool:
    """Whether this value is stored, so that it might double in each turn of a loop."""
    parent = source.parents[node]
    if isinstance(parent, ast.Call) and isinstance(source.parents[parent], ast.Expr):
        return node in parent.args
    if isinstance(parent, ast.Tuple):
        return isinstance(source.parents[parent], ast.Assign) and isinstance(parent.ctx, ast.Load)
    is_assigned = isinstance(parent, ast.Assign | ast.AugAssign) and node is parent.value
    return is_assigned or node is getattr(parent, "elt", None)


class Copies:
    """Makes the changed copies of one answer."""

    def __init__(self, answer: Any) -> None:
        self.program = read_program(answer)
        self.source = Source(self.program.text)
        modules = {name for name, tool in self.program.tools.items() if isinstance(tool, ModuleType)}
        for node in ast.walk(self.source.tree):
            if isinstance(node, ast.Import):
                modules |= {alias.asname or alias.name.partition(".")[0] for alias in node.names}
        self.changes = small_changes(self.source, modules)
        self.guards = list(guard_edits(self.source))
        self.compiled = lru_cache(maxsize=8)(self.compile)
        self.seconds = 0.0

    def compile(self, numbers: tuple[int, ...]) -> Any:
        edits = [self.changes[number].edit for number in numbers]
        # An edit that keeps all of its node has to lie outside one that replaces the same node.
        edits.sort(key=lambda edit: edit.span not in edit.pieces)
        text = self.source.edited(self.guards + edits)
        return compile(text, "<changed copy>", "exec", __future__.annotations.compiler_flag)

    def make(self, numbers: tuple[int, ...], guard: Guard) -> Any:
        names = {**self.program.tools, **deepcopy(self.program.data), "__name__": "__main__"}
        names |= {"_np": np, "_steps": repair_steps, "_guard": guard}
        exec(self.compiled(numbers), names)
        return names[self.program.name]


copies_of = lru_cache(maxsize=1)(Copies)


def list_changes(answer: Any) -> list[tuple[str, str, str, int, str]]:
    """A `use` that starts a search. It gives the kind, template, function, line and code of each change."""
    copies_of.cache_clear()  # A helper may have been defined anew since the last search.
    copies = copies_of(answer)
    origins = copies.program.origins
    return [
        (change.kind, change.template, *origins[change.line - 1], change.code) for change in copies.changes
    ]


def use_changed(
    numbers: tuple[int, ...], most_turns: int, use: Callable[..., Any], answer: Any, *inputs: Any
) -> Any:
    if isinstance(answer, RemoteAnswer):  # This `use` needs the reference, so it runs outside the sandbox.
        return use(ChangedAnswer(answer, numbers, most_turns), *inputs)
    copies, start = copies_of(answer), time.thread_time()
    if copies.seconds > MOST_SECONDS:
        raise Runaway
    guard, profiler = Guard(most_turns, start + MOST_SECONDS - copies.seconds), sys.getprofile()
    try:
        copy = copies.make(numbers, guard)
        sys.setprofile(guard.watch)
        return unpacked(use(copy, *inputs))
    finally:
        sys.setprofile(profiler)
        copies.seconds += time.thread_time() - start


@dataclass
class ChangedAnswer(RemoteAnswer):
    """An answer with some of the changes that `list_changes` gave. Any experiment can be made on it."""

    answer: Any
    numbers: tuple[int, ...]
    most_turns: int

    def run(self, case: Case, use: Callable[..., Any]) -> Outcome:
        return run(self.answer, case, partial(use_changed, self.numbers, self.most_turns, use))

    def __call__(self, *inputs: Any) -> Any:
        return self.result_of(call, inputs)

    def within_lines(self, limit: int, complaint: str, *inputs: Any) -> Any:
        return self.result_of(partial(within_lines, limit, complaint), inputs)

    def result_of(self, use: Callable[..., Any], inputs: tuple[Any, ...]) -> Any:
        outcome = self.run(Case("", {f"input {n}": value for n, value in enumerate(inputs)}, ()), use)
        if outcome.error is not None:
            raise outcome.error
        return outcome.result

    def borrowed(self, exercise: Exercise, cases: list[Case]) -> str:
        return ""  # A copy is never given a verdict.
