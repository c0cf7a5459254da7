"""Functions that make two of a table's mistakes at once, although the table lists each alone.

A listed mistake switches an option of the reference on, or it calls the reference and changes what goes in
or comes out. It makes a second mistake too if the reference that it calls is replaced by that mistake.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import permutations
from types import FunctionType
from typing import Any

from .exercise import Exercise
from .two_choices import Both, taking_both


def mistake_pairs(exercise: Exercise) -> Iterator[tuple[tuple[str, str], Callable[..., Any]]]:
    """The two messages, in the table's order, and the function. Some pairs make no sense, and raise."""
    for (i, (_, outer)), (j, (_, inner)) in permutations(enumerate(exercise.mistakes), 2):
        first, second = (exercise.mistakes[number][0] for number in sorted([i, j]))
        replaced, replacement = exercise.reference, inner
        if isinstance(inner, partial) and not inner.args:
            replaced = inner.func  # The options may be those of a helper.
            replacement = partial(with_more_options, inner)
        if first != second and isinstance(replaced, FunctionType):
            yield (first, second), with_replacement(outer, replaced, replacement)


def with_more_options(mistake: "partial[Any]", /, *inputs: Any, **options: Any) -> Any:
    """If both set one option to a text, as in `mistake="no root"`, then both texts hold."""
    function = mistake.func
    for name, value in mistake.keywords.items():
        if name not in options:
            options[name] = value
        elif isinstance(value, str) and isinstance(options[name], str) and value != options[name]:
            options[name], function = Both(value, options[name]), taking_both(mistake.func)
    return function(*inputs, **options)


def with_replacement(mistake: Any, replaced: FunctionType, replacement: Any) -> Any:
    """A copy of `mistake` in which it, and each function of its table, calls `replacement` for `replaced`."""
    table = replaced.__globals__
    names = dict(table)

    def copied(value: Any) -> Any:
        if value is replaced:
            return replacement
        if isinstance(value, partial):
            return partial(copied(value.func), *value.args, **value.keywords)
        if not isinstance(value, FunctionType) or value.__globals__ is not table:
            return value
        copy = FunctionType(value.__code__, names, value.__name__, value.__defaults__, value.__closure__)
        copy.__kwdefaults__ = value.__kwdefaults__
        return copy

    names.update({name: copied(value) for name, value in table.items()})
    return copied(mistake)
