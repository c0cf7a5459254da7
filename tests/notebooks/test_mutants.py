"""Each solution with one slip put in. A mutant that passes is a hole in a check, unless it is right too.

`pytest -m slow tests/notebooks/test_mutants.py` prints the share that the visible checks catch. Right
mutants are listed with the reason in answers/lesson_NN.py, as EQUIVALENT = {exercise: {words: reason}},
where the words are a part of the change.
"""

import re
from collections import Counter
from importlib import import_module

import pytest

from lecture_engine.checks.find_exercise import sheets
from lecture_engine.checks.runner import RIGHT, status
from tests.notebooks.answers import define, solution_cell
from tests.notebooks.mutations import mutations

EVERYWHERE = {
    r"1 -> 2 in (?!.*\b1\b.*\b1\b).*reshape\(.*-1\)": "to reshape, every negative length means the rest",
    r"np\.array\((.+)\) -> \1 in ": "the checks take a list in place of an array",
}
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def tally(request):
    yield (counts := Counter())
    caught, total = counts["caught"], counts.total()
    with request.config.pluginmanager.getplugin("capturemanager").global_and_fixture_disabled():
        print(f"\n{caught} of {total} mutants caught ({caught / max(total, 1):.1%});", end=" ")
        print(f"{counts['equivalent']} equivalent, {counts['hole']} holes")


@pytest.mark.parametrize(
    ("lesson", "exercise"),
    [pytest.param(n, entry, id=f"{n}-{entry.name}") for n, sheet in sheets().items() for entry in sheet],
)
def test_every_mutant_is_caught_or_equivalent(lesson, exercise, tally):
    name, cases = exercise.name, exercise.visible_cases()
    imports, source = (solution_cell(lesson, id).source for id in ("imports", name))
    answers = import_module(f"tests.notebooks.answers.lesson_{lesson}")
    excused = getattr(answers, "EQUIVALENT", {}).get(name, {})
    assert status(exercise, define(f"{imports}\n{source}", name, {}), cases) == RIGHT
    holes = []
    for change, changed_source in mutations(source):
        mutant = define(f"{imports}\n{changed_source}", name, {})
        if status(exercise, mutant, cases) != RIGHT:
            tally["caught"] += 1
        elif any(words in change for words in excused) or any(re.match(form, change) for form in EVERYWHERE):
            tally["equivalent"] += 1
        else:
            tally["hole"] += 1
            holes.append(change)
    assert not holes, "\n".join(f"SURVIVOR {name}: {change}" for change in holes)
