"""A second right answer to every exercise, written unlike the solution, and mistakes to plant in it.

`@plant((old, new, words), ...)` lists the mistakes: replacing `old` by `new` in the answer's source
must make the check fail, with `words` in its feedback.
"""

import inspect
import linecache
import re
import textwrap
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import nbformat

from lecture_engine.checks.find_exercise import sheets
from lecture_engine.checks.wording import show

ANSWERS, PLANTED = {}, []
ONE_AXIS = "the array has only one axis"  # The most common reason in EQUIVALENT; see test_mutants.py.


def plant(*mistakes):
    def register(answer):
        ANSWERS[answer.__name__] = answer
        PLANTED.extend((answer.__name__, *mistake) for mistake in mistakes)
        return answer

    return register


def load():
    for module in iter_modules(__path__):
        import_module(f".{module.name}", __name__)


def define(source, name, namespace):
    """Run source as a notebook would, so that tracebacks can quote it."""
    file, namespace = f"<cell {hash(source)}>", {**namespace, "__name__": "__main__"}
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    exec(compile(source, file, "exec"), namespace)
    return namespace[name]


@cache
def solution(lesson):
    (path,) = (Path(__file__).parents[3] / "notebooks").glob(f"solutions/{lesson}_*.ipynb")
    return nbformat.read(path, as_version=4)


def solution_cell(lesson, id):
    (found,) = (cell for cell in solution(lesson).cells if cell.id == id.replace("_", "-"))
    return found


def mutant(name, old, new):
    source = inspect.getsource(ANSWERS[name])
    source = source[source.index(f"{'class' if inspect.isclass(ANSWERS[name]) else 'def'} {name}") :]
    assert old in source, f"{name} does not contain {old!r}"
    return define(source.replace(old, new), name, vars(inspect.getmodule(ANSWERS[name])))


def changed_solution(name, old, new):
    """The sheet's own solution, with `old` replaced by `new`."""
    (lesson,) = (lesson for lesson, sheet in sheets().items() if any(entry.name == name for entry in sheet))
    imports, source = (solution_cell(lesson, id).source for id in ("imports", name))
    source = re.sub(r" *### (BEGIN|END) SOLUTION\n?", "", source)
    assert old in source, f"the solution of {name} does not contain {old!r}"
    return define(f"{imports}\n{source.replace(old, new)}", name, {})


def wrong_solutions():
    """The rows of wrong_solutions.txt, which explains itself."""
    lines = Path(__file__).with_name("wrong_solutions.txt").read_text(encoding="utf-8").splitlines()
    return [line.replace("\\n", "\n").split("|") for line in lines if not line.startswith("#")]


def worked_example(exercise):
    """The first case and its result, as the sheet must print them."""
    inputs = exercise.visible_cases()[0].inputs
    result = exercise.reference(*inputs.values())
    results = zip(exercise.parts, result) if exercise.parts else [("result", result)]
    given = [show(f"{name} = ", value) for name, value in inputs.items()]
    return textwrap.dedent("\n".join([*given, "", *(show(f"{name}: ", value) for name, value in results)]))


def whole_answers():
    """The name, the words and the source of each answer in whole_answers.txt, which explains itself."""
    text = Path(__file__).with_name("whole_answers.txt").read_text(encoding="utf-8")
    rows = []
    for entry in text.split("\n== ")[1:]:
        heading, _, source = entry.partition("\n")
        name, *words = heading.split(" | ")
        rows.append((name, words, source + "\n"))
    return rows
