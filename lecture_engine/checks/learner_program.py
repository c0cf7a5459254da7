"""The source of an answer and of its helpers, if a changed copy of it can run without doing harm.

That holds for code that only computes. Code that may reach a file, the screen, random numbers or an
object of the notebook is refused. This guards against accidents. Against attacks, the grader has its sandbox.
"""

import ast
import builtins
import inspect
import linecache
import re
from dataclasses import dataclass, field
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from .learner_code import is_learners

COMPUTING_MODULES = re.compile(
    r"(numpy|scipy|math|statistics|fractions|collections|_collections|itertools|functools|_functools"
    r"|operator|_operator|heapq|_heapq|bisect|_bisect|re|copy|lecture_lib\.(distances|scoring))(\.|$)"
)
# What those modules, their arrays and the builtins offer besides computing, and iterators without an end.
FORBIDDEN_ATTRIBUTES = re.compile(
    r"(_.*|save.*|load.*|dump.*|tofile|fromfile|fromregex|genfromtxt|.*memmap|io|datasets|ctypes.*|f2py"
    r"|test.*|random|rvs|seterr.*|setbufsize|set_printoptions|as_strided|cycle)"
)
FORBIDDEN_BUILTINS = {
    *("open", "input", "exec", "eval", "compile", "breakpoint", "help", "exit", "quit", "display"),
    *("globals", "locals", "vars", "getattr", "setattr", "delattr", "iter", "get_ipython", "__import__"),
}
ENDLESS_ITERATORS = re.compile(r"itertools\.(count|repeat)|import .*\b(count|repeat)\b")
LARGEST_DATA = 10_000  # Entries of a variable outside the function. Each run gets a copy of it.


class Unchangeable(Exception):
    """No changed copy of this answer may run."""


@dataclass
class Program:
    name: str  # What `text` calls the answer.
    text: str = ""
    origins: list[tuple[str, int]] = field(default_factory=list)  # The function and line number of each line.
    tools: dict[str, Any] = field(default_factory=dict)  # The modules and library functions that it names.
    data: dict[str, Any] = field(default_factory=dict)  # The other values that it takes from the notebook.
    helpers: dict[str, Any] = field(default_factory=dict)


def read_program(answer: Any) -> Program:
    if isinstance(answer, FunctionType):
        functions, heading = [answer], ""
    elif type(answer) is type and answer.__bases__ == (object,):
        functions, heading = methods_of(answer), f"class {answer.__name__}:"
    else:
        raise Unchangeable("it is neither a plain function nor a plain class")
    program = Program(answer.__name__, helpers={answer.__name__: answer})
    add_functions(program, functions, heading)
    if ENDLESS_ITERATORS.search(program.text):
        raise Unchangeable("it uses an iterator without an end")
    return program


def methods_of(model: type) -> list[FunctionType]:
    methods = []
    for name, value in vars(model).items():
        if isinstance(value, FunctionType):
            methods.append(value)
        elif not name.startswith("__"):
            raise Unchangeable(f"`{name}` is not a plain method")
    return methods


def add_functions(program: Program, functions: list[FunctionType], heading: str = "") -> None:
    """Add their source to the program, and then all that they take from the notebook."""
    needed = []
    for function in functions:
        definition, lines = find_definition(function)
        if function is functions[0] and definition.col_offset:
            program.text += f"{heading or 'if True:'}\n"
            program.origins.append((function.__name__, 0))
        for number in range(definition.lineno, (definition.end_lineno or 0) + 1):
            program.text += lines[number - 1].rstrip("\r\n") + "\n"
            program.origins.append((function.__name__, number))
        refuse_side_effects(definition)
        needed += [(name, function.__globals__) for name in outer_names(function, definition)]
    for name, notebook in needed:
        if name in notebook:
            add_value(program, name, notebook[name])
        elif name in FORBIDDEN_BUILTINS and hasattr(builtins, name):
            raise Unchangeable(f"it uses `{name}`")


def find_definition(function: FunctionType) -> tuple[ast.FunctionDef, list[str]]:
    """The function's syntax tree, and the lines of its cell or file."""
    code = function.__code__
    if function.__closure__ or not is_learners(function.__globals__):
        raise Unchangeable(f"`{function.__name__}` is not a plain function of the learner's")
    lines = linecache.getlines(code.co_filename)
    try:
        tree = ast.parse("".join(lines))
    except SyntaxError:
        raise Unchangeable("its file has changed") from None
    for node in ast.walk(tree):
        # A decorated function starts at its decorator, above `def`, and so is not found.
        is_in_place = isinstance(node, ast.stmt) and node.lineno == code.co_firstlineno
        if is_in_place and isinstance(node, ast.FunctionDef) and node.name == function.__name__:
            return node, lines
    raise Unchangeable(f"the source of `{function.__name__}` is not at hand")


def refuse_side_effects(definition: ast.FunctionDef) -> None:
    for node in ast.walk(definition):
        modules, attributes = [], []
        if isinstance(node, ast.Import):
            modules = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules, attributes = [node.module or ""], [alias.name for alias in node.names]
        elif isinstance(node, ast.Attribute):
            is_own = isinstance(node.value, ast.Name) and node.value.id == "self"
            attributes = [] if is_own else [node.attr]
            if not isinstance(node.ctx, ast.Load) and not is_own:
                raise Unchangeable("it sets an attribute, perhaps of a module")
        if not all(map(only_computes, modules)) or any(map(FORBIDDEN_ATTRIBUTES.fullmatch, attributes)):
            raise Unchangeable(f"`{ast.unparse(node)}` may do more than compute")


def only_computes(module: str) -> bool:
    public_parts = [part for part in module.split(".") if not part.startswith("_")]
    return bool(COMPUTING_MODULES.match(module)) and not any(
        map(FORBIDDEN_ATTRIBUTES.fullmatch, public_parts)
    )


def outer_names(function: FunctionType, definition: ast.FunctionDef) -> list[str]:
    """The names that the function, or one of its default values, looks up outside itself."""

    def looked_up(code: CodeType) -> set[str]:
        inner = [looked_up(constant) for constant in code.co_consts if isinstance(constant, CodeType)]
        return set(code.co_names).union(*inner)

    def names_in(node: ast.AST) -> set[str]:
        return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}

    names = looked_up(function.__code__) & names_in(definition)
    for default in filter(None, [*definition.args.defaults, *definition.args.kw_defaults]):
        names |= names_in(default)
    return sorted(names)


def add_value(program: Program, name: str, value: Any) -> None:
    if name in program.helpers:
        return
    if isinstance(value, FunctionType) and is_learners(value.__globals__) and value.__name__ == name:
        program.helpers[name] = value
        add_functions(program, [value])
    elif is_small_data(value):
        program.data[name] = value
    elif is_computing_tool(value):
        program.tools[name] = value
    else:
        raise Unchangeable(f"`{name}` may do more than compute")


def is_small_data(value: Any) -> bool:
    if type(value) is np.ndarray:
        return value.dtype != object and value.size <= LARGEST_DATA
    if type(value) is dict:
        return is_small_data(list(value.items()))
    if type(value) in (list, tuple, set):
        return len(value) <= LARGEST_DATA and all(map(is_small_data, value))
    return value is None or isinstance(value, int | float | str | np.number | np.bool_)


def is_computing_tool(value: Any) -> bool:
    """Whether this is a module that only computes, or a function or class of one."""
    if isinstance(value, ModuleType):
        return only_computes(value.__name__)
    if isinstance(value, np.ufunc):
        return True
    if inspect.ismethod(value) or not (inspect.isroutine(value) or inspect.isclass(value)):
        return False
    name = value.__name__
    is_forbidden = FORBIDDEN_ATTRIBUTES.fullmatch(name) or ENDLESS_ITERATORS.match(
        f"{value.__module__}.{name}"
    )
    return only_computes(str(value.__module__)) and not is_forbidden
