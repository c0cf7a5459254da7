"""A submission passes through four stages in order, and no stage imports a later one."""

import ast
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).parents[3]
ORDER = ["intake", "run", "record", "export", "grade", "drop"]  # the last two are the commands


def position(module):
    """A module's place in ORDER. Those that the stages share come before them all."""
    parts = module.split(".")
    return ORDER.index(parts[2]) if parts[1:2] == ["grading"] and parts[2:] and parts[2] in ORDER else -1


def imported_by(path, package):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parent = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{parent}.{alias.name}" for alias in node.names)


def test_no_stage_imports_a_later_one():
    steps = set()
    for path in (ROOT / "lecture_tools/grading").rglob("*.py"):
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for other in imported_by(path, module.rpartition(".")[0]):
            assert position(other) <= position(module), f"{module} imports {other}"
            steps.add((position(other), position(module)))
    assert {(0, 1), (1, 2), (2, 3), (3, 4)} <= steps
