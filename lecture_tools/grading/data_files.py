"""Which files of a teacher's folder a notebook needs. All others stay private."""

import ast
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from nbformat import NotebookNode

from ..notebook.files import RECORD
from .code_analysis import plain, strings, syntax_tree

LINKED_OR_QUOTED = re.compile(r"""(?:\]\(|["'])([^"'()\n]+)""")
LOADED_FOLDER = re.compile(r"""load_dataset\((?:source=)?["'](.+?)["']""")


def mentions(notebook: NotebookNode) -> set[str]:
    """Every text in the notebook that may name a file, or a folder if it ends with a slash.

    These are the strings in its code, and the links and quotations in its text.
    """
    words = set()
    for cell in notebook.cells:
        if cell.cell_type != "code":
            words |= set(LINKED_OR_QUOTED.findall(cell.source))
            continue
        words |= strings(cell.source)
        words |= {f"{folder}/" for folder in LOADED_FOLDER.findall(cell.source)}
    return normalized(words)


def normalized(words: set[str]) -> set[str]:
    return {re.sub("/+", "/", word).removeprefix("./") for word in words}


def modules_imported(notebook: NotebookNode, files: Mapping[str, bytes]) -> set[str]:
    """Those of `files` that the notebook imports or runs, and those that these import in turn."""
    found = {name for name in mentions(notebook) if name.endswith(".py") and name in files}
    waiting = [(cell.source, Path()) for cell in notebook.cells if cell.cell_type == "code"]
    waiting += [(files[name].decode(errors="replace"), Path(name).parent) for name in found]
    for source, package in waiting:  # The list grows while we go through it.
        for name in sorted(module_files(source, package) & files.keys() - found):
            found.add(name)
            waiting.append((files[name].decode(errors="replace"), Path(name).parent))
    return found


def module_files(source: str, package: Path) -> set[str]:
    """The files that the imports in `source` may mean. `package` is the folder that `source` lies in."""
    modules = []
    for node in ast.walk(syntax_tree(plain(source))):
        if isinstance(node, ast.Import):
            modules += [Path(*alias.name.split(".")) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            start = Path(*package.parts[: len(package.parts) + 1 - node.level]) if node.level else Path()
            modules += [start.joinpath(*(node.module or "").split("."), alias.name) for alias in node.names]
    names = {path.as_posix() for module in modules for path in [module, *module.parents[:-1]]}
    return {f"{name}{ending}" for name in names for ending in (".py", "/__init__.py")}


def near_modules(modules: set[str], files: Collection[str], contents: Mapping[str, bytes]) -> set[str]:
    """The `files` that these modules may read: those that they name, and those in their packages."""
    words = {Path(module).parts[0] for module in modules}
    for module in modules:
        words |= normalized(strings(contents[module].decode(errors="replace")))
    return {name for name in files if may_mean(Path(name), words)}


def may_mean(name: Path, words: set[str]) -> bool:
    return bool({word.rstrip("/") for word in words} & {name.name, name.as_posix(), *folders_above(name)})


def is_named(name: Path, words: set[str]) -> bool:
    """Whether `words` hold the file's path, either whole or part by part, as in Path("data") / "a.csv"."""
    return name.as_posix() in words or set(name.parts) <= {word.rstrip("/") for word in words}


def folders_above(name: Path) -> list[str]:
    """For data/photos/a.png, these are data/photos and data."""
    return [parent.as_posix() for parent in name.parents[:-1]]


def candidates(folder: Path) -> Iterator[Path]:
    """The files in `folder` that can be data, by their paths inside it."""
    for file in sorted(folder.rglob("*")):
        name = file.relative_to(folder)
        is_check = name.parts[0] == "checks" or name.name.endswith("_checks.py")
        is_litter = name.suffix == ".pyc" or any(part.startswith(".") for part in name.parts)
        is_output = (folder / name.parts[0] / RECORD).exists()
        if file.is_file() and name.suffix != ".ipynb" and not (is_check or is_litter or is_output):
            yield name


def grader_files(folder: Path, solution: NotebookNode) -> dict[str, bytes]:
    """The content of every file that the solution may mean. A wide guess is safe, as none is handed out."""
    names = [name.as_posix() for name in candidates(folder)]
    code = {name: (folder / name).read_bytes() for name in names if name.endswith(".py")}
    modules, words = modules_imported(solution, code), mentions(solution)
    wanted = modules | near_modules(modules, names, code)
    return {
        name: (folder / name).read_bytes() for name in names if name in wanted or may_mean(Path(name), words)
    }


def is_public(name: Path, in_sheet: set[str], in_solution: set[str]) -> bool:
    """Whether the file is handed out, given what the sheet and the solution mention.

    A bare word such as "data" may be anything, so a whole folder is handed out only for "data/".
    """
    if is_named(name, in_sheet):
        return True
    in_named_folder = any(f"{folder}/" in in_sheet for folder in folders_above(name))
    return in_named_folder and not is_named(name, in_solution)
