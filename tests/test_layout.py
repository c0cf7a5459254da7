"""Imports run one way, and a module's name tells which module it is."""

import ast
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = ["lecture_engine", "lecture_lib", "lecture_tools"]  # Each may import those before it.


def imported_packages(path):
    """The packages that a file imports anywhere: also inside a function, or by `import_module`."""
    names = []
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.level == 0:
            names.append(node.module)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith("import_module"):
            names += [part.value for part in ast.walk(node) if isinstance(part, ast.Constant)]
    return {str(name).partition(".")[0] for name in names}


@pytest.mark.parametrize("package", PACKAGES)
def test_imports_run_one_way(package):
    position = PACKAGES.index(package)
    used = set()
    for path in (ROOT / package).rglob("*.py"):
        imported = imported_packages(path)
        assert imported.isdisjoint(PACKAGES[position + 1 :]), path.relative_to(ROOT)
        used |= imported
    assert used >= set(PACKAGES[:position])


def test_each_module_name_is_used_once():
    names = Counter(path.name for package in PACKAGES for path in (ROOT / package).rglob("*.py"))
    assert [name for name, count in names.items() if count > 1] == ["__init__.py"]
