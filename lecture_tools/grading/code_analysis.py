"""What a cell's code defines and uses, found without running it."""

import ast
import builtins
import functools
import symtable
import threading
import tokenize
from collections.abc import Callable

from IPython.core.inputtransformer2 import TransformerManager

# IPython raises RuntimeError for a cell with hundreds of magics, and RecursionError is one too.
UNPARSABLE = (SyntaxError, ValueError, RuntimeError, MemoryError, tokenize.TokenError)
LONGEST_WITH_MAGICS = 20_000  # Characters. IPython reads the whole cell again for each magic.
MAGICS_THAT_RUN_PYTHON = {"time", "capture", "prun"}
# Sheets are graded in threads. Early releases of Python 3.11 and 3.12 fail if two threads parse at once.
PARSER_LOCK = threading.RLock()


def syntax_tree(source: str) -> ast.Module:
    with PARSER_LOCK:
        return ast.parse(source)


@functools.lru_cache(maxsize=4096)
def plain(source: str) -> str:
    """The cell as plain Python in one layout, without comments, magics and questions such as `np.sort?`.

    It is empty if the cell has a syntax error.
    """
    try:
        return ast.unparse(parse(source))
    except UNPARSABLE:
        return ""


def parse(source: str) -> ast.Module:
    try:
        return syntax_tree(source)
    except SyntaxError:
        if len(source) > LONGEST_WITH_MAGICS:
            raise
    tree = WithoutMagics().visit(syntax_tree(TransformerManager().transform_cell(source)))
    tree.body = [node for node in tree.body if not isinstance(node, ast.Pass)]
    return tree


class WithoutMagics(ast.NodeTransformer):
    """IPython turns each magic into a call. This puts the code that the magic runs there, or else `pass`."""

    def visit_Expr(self, node: ast.Expr) -> ast.stmt | list[ast.stmt]:
        match node.value:
            case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython"))), arguments):
                texts = [argument.value for argument in arguments if isinstance(argument, ast.Constant)]
                if len(texts) > 1 and texts[0] in MAGICS_THAT_RUN_PYTHON:
                    return syntax_tree(plain(texts[-1])).body or ast.Pass()
                return ast.Pass()
        return node


@functools.lru_cache(maxsize=4096)
def scopes(source: str) -> list[symtable.SymbolTable]:
    """The cell's own scope, then every scope inside it."""
    try:
        found = [symtable.symtable(plain(source), "<cell>", "exec")]
    except UNPARSABLE:
        return []
    for scope in found:  # the list grows while we go through it
        found.extend(scope.get_children())
    return found


def defined(source: str) -> set[str]:
    """The global names that the cell assigns, defines or imports."""
    if not scopes(source):
        return set()
    symbols = scopes(source)[0].get_symbols()
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}


def used(source: str) -> set[str]:
    """The global names that the cell reads, also inside its functions, except Python's own."""
    symbols = [symbol for scope in scopes(source) for symbol in scope.get_symbols()]
    names = {symbol.get_name() for symbol in symbols if symbol.is_global() and symbol.is_referenced()}
    return names - vars(builtins).keys()


def statements(source: str, wanted: Callable[[ast.stmt], bool] = lambda _: True) -> list[str]:
    """The cell's top-level statements, without comments and in one layout."""
    try:
        return [ast.unparse(node) for node in syntax_tree(plain(source)).body if wanted(node)]
    except UNPARSABLE:
        return []


def imports(source: str) -> list[str]:
    return statements(source, lambda node: isinstance(node, ast.Import | ast.ImportFrom))


def definitions(source: str) -> str:
    """The cell without its loops and calls."""

    def is_definition(node: ast.stmt) -> bool:
        if isinstance(node, ast.Assign):
            return isinstance(node.value, ast.Constant | ast.Lambda | ast.Name)
        return isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)

    return "\n".join(statements(source, is_definition))


def defines_afresh(source: str, names: set[str]) -> bool:
    """Whether the cell gives one of `names` a new definition.

    A line such as `area = area(2)` does not count: it only tries an answer out.
    """
    for statement in statements(source):
        is_function_or_class = statement.startswith(("def ", "class ", "@"))
        if defined(statement) & names and (is_function_or_class or not used(statement) & names):
            return True
    return False


def strings(source: str) -> set[str]:
    """The texts that stand in quotes in the cell's code."""
    try:
        nodes = list(ast.walk(syntax_tree(plain(source))))
    except UNPARSABLE:
        return set()
    return {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
