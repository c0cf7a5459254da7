"""Removing from an answer whatever could say who wrote it, so that it can be shown to the class.

A student can spell their name in any way, so we do not look for names. We keep what is known, and replace
the rest.
"""

import builtins
import functools
import importlib
import inspect
import keyword
import re

from ..code_comments import STRING, without_comments

DOCSTRING = re.compile(rf"(?m)^[ \t]*[rRuU]?(?:{STRING})[ \t]*$|(?P<other>{STRING})")
# A quotation mark that is never closed hides the rest of its line.
TOKEN = re.compile(rf"""(?P<string>{STRING}|["'].*)|(?P<number>\d[\w.]*)|(?P<name>\w+)""")
SHORT_NAME = re.compile(r"[A-Za-z_]\d?")
QUOTED_IN_A_CAUSE = re.compile(r"""(?:(?<=[`'"])|(?<=^raises ))\w+|\d{5,}""")
MOST_DIGITS = 4
ROUND_NUMBER = re.compile(r"[0._]*1?[0._]*")
PYTHONS_NAMES = {*keyword.kwlist, *keyword.softkwlist, *dir(builtins), "self", "cls", "__init__"}
# The modules whose names may be shown, by the package that a sheet or an answer has to mention first.
MODULES = {
    "": "builtins collections copy functools heapq itertools math operator random re statistics string "
    "numpy numpy.linalg numpy.random numpy.lib.stride_tricks lecture_lib",
    "scipy": "scipy.linalg scipy.ndimage scipy.optimize scipy.signal scipy.spatial.distance scipy.special "
    "scipy.stats",
    "pandas": "pandas",
    "sklearn": "sklearn.decomposition sklearn.ensemble sklearn.linear_model sklearn.metrics sklearn.svm "
    "sklearn.model_selection sklearn.neighbors sklearn.pipeline sklearn.preprocessing sklearn.tree",
}
USUAL_ALIASES = {"np", "pd", "plt"}


def without_prose(source: str) -> str:
    """The code without its comments and docstrings."""
    code = DOCSTRING.sub(lambda match: match["other"] or "", without_comments(source))
    return without_comments(code)  # again, for the blank lines that docstrings leave


@functools.cache
def library_names(package: str) -> set[str]:
    """The package's modules, functions and classes, with the classes' attributes and all their parameters."""
    names: set[str] = set()
    for module in MODULES[package].split():
        names.update(module.split("."))
        for name, value in vars(importlib.import_module(module)).items():
            if name.startswith("_"):
                continue
            names.add(name)
            members = list(vars(value).values()) if isinstance(value, type) else []
            names.update(dir(value) if members else [])
            for function in map(inspect.unwrap, filter(callable, [value, *members])):
                if code := getattr(function, "__code__", None):
                    names.update(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])
    return names


class NameHider:
    """Comments and docstrings are dropped, and a string stays only if the teacher uses all its words too.

    A name stays if the sheet or Python has it. A library's name stays only where it is taken from the
    library, since `kaiser` is a function of NumPy's, but a variable of that name may be Ms Kaiser's.
    """

    def __init__(self, teachers_text: str) -> None:
        self.teachers_words = set(re.findall(r"\w+", teachers_text)) | set(
            re.findall(r"\d[\w.]*", teachers_text)
        )
        self.known = self.teachers_words | PYTHONS_NAMES | USUAL_ALIASES

    def is_known(self, name: str) -> bool:
        return name in self.known or bool(SHORT_NAME.fullmatch(name))

    def code(self, source: str) -> str:
        code = without_prose(source)
        words = set(re.findall(r"\w+", code)) | self.teachers_words | {""}
        in_libraries = set().union(*(library_names(package) for package in MODULES.keys() & words))
        import_lines = " ".join(re.findall(r"(?m)^\s*(?:from|import) (?:(?! as ).)*", code))
        imported = in_libraries & set(re.findall(r"\w+", import_lines))
        renamed: dict[str, str] = {}

        def hide(token: re.Match[str]) -> str:
            if token["string"]:
                return token[0] if all(map(self.is_known, re.findall(r"\w+", token[0]))) else '"..."'
            if token["number"]:
                return token[0] if self.is_harmless_number(token[0]) else "..."
            name = token[0]
            if (
                self.is_known(name)
                or name in imported
                or (name in in_libraries and is_taken_from_another(token))
            ):
                return name
            return renamed.setdefault(name, f"name{len(renamed) + 1}")

        return TOKEN.sub(hide, code)

    def is_harmless_number(self, number: str) -> bool:
        if number in self.teachers_words or ROUND_NUMBER.fullmatch(number):
            return True
        return (
            bool(re.fullmatch(r"[\d._]+[ej]?\d*", number)) and sum(map(str.isdecimal, number)) <= MOST_DIGITS
        )

    def message(self, message: str, source: str) -> str:
        """A message about this code, without the student's own names that it quotes."""
        in_code = set(re.findall(r"\w+", source))

        def hide(word: re.Match[str]) -> str:
            is_students = word[0] in in_code and not self.is_known(word[0])
            return "..." if is_students and word[0] not in library_names("") else word[0]

        return QUOTED_IN_A_CAUSE.sub(hide, message)


def is_taken_from_another(name: re.Match[str]) -> bool:
    """Whether the name is an attribute, as in `np.argsort`, or that of an argument, as in `f(x, axis=1)`."""
    before, after = name.string[: name.start()].rstrip(), name.string[name.end() :]
    if before.endswith("."):
        return not before.endswith("self.")
    is_in_a_call = before.endswith(("(", ",")) and before.count("(") > before.count(")")
    is_in_a_header = before.rpartition("\n")[2].lstrip().startswith("def ")
    return is_in_a_call and not is_in_a_header and bool(re.match(r"\s*=[^=]", after))
