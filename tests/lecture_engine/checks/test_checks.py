"""The feedback on exercises, and the sheets that ask for it."""

import pickle
import re
import subprocess
import sys
import warnings
from dataclasses import replace
from pathlib import Path

import nbformat
import numpy as np
import pytest

import lecture_lib
from lecture_engine.checks.compare_results import unpacked
from lecture_engine.checks.exercise import call
from lecture_engine.checks.find_exercise import sheets
from lecture_engine.checks.listed_mistakes import listed_mistake
from lecture_engine.checks.runner import Failure, find_fault, run, status
from lecture_lib import check
from lecture_lib.checks import progress, solved, verify
from tests.helpers.full_lessons import FULL_LESSONS
from tests.notebooks import answers
from tests.notebooks.answers import ANSWERS, PLANTED, define, mutant, solution, worked_example
from tests.notebooks.answers import solution_cell as cell

answers.load()
WRONG_SOLUTIONS = answers.wrong_solutions()
WHOLE_ANSWERS = answers.whole_answers()
NOTEBOOKS = Path(__file__).parents[3] / "notebooks"
EXERCISES = {exercise.name: exercise for sheet in sheets().values() for exercise in sheet}
every_exercise = pytest.mark.parametrize("name", EXERCISES)
every_sheet = pytest.mark.parametrize("lesson", sheets())

# The mistakes that students make most often, each with an exercise that recognizes it and its words.
CLASSICS = {
    "uint8 wraps around": ("l1_distances", "wraps around"),
    "no absolute value": ("l1_distances", "keep their signs"),
    "no root": ("l2_table", "squared distances"),
    "mean for sum": ("l1_distances", "you average"),
    "transposed": ("template_scores", "transposed"),
    "spare axis": ("l1_distances", "spare axis"),
    "wrong broadcast": ("center_channels", "lost two axes"),
    "index for label": ("majority_vote", "position of the winner"),
    "training position for label": ("NeighborClassifier", "positions in the training set"),
    "farthest for nearest": ("k_nearest", "farthest"),
    "mean of labels": ("majority_vote", "average the labels"),
    "other tie rule": ("majority_vote", "comes first"),
    "own neighbor": ("cross_scores", "its own nearest neighbor"),
    "leakage": ("prepare_split", "both leaks"),
    "lost remainder": ("fold_pairs", "remainder needs a place"),
    "scores as probabilities": ("stable_softmax", "rows do not sum to 1"),
    "overflow": ("stable_softmax", "exp overflows"),
    "leaving log space": ("naive_log_joint", "underflows"),
    "prior dropped": ("naive_log_joint", "prior is missing"),
    "class constant dropped": ("naive_log_joint", "log variance"),
    "deviation for variance": ("fit_naive", "standard deviations"),
    "n - 1 for n": ("class_gaussians", "one less than"),
    "no smoothing": ("smoothed_log_table", "no smoothing"),
    "band in the wrong matrix": ("chain_precision", "wrong matrix"),
    "changed input": ("center_channels", "changed its input `images`"),
    "prints": ("to_rows", "prints, but returns nothing"),
    "returns nothing": ("to_rows", "returns nothing (None)"),
}


@pytest.fixture
def feedback(capsys):
    def read(name, answer):
        assert check(name, answer) is None
        out, err = capsys.readouterr()
        assert not err and out.replace("caf\xe9", "").isascii()  # One input holds that word.
        return " ".join(out.split())

    return read


def as_answer(exercise, function):
    """A function of the inputs, in the form that the exercise asks for."""
    if not exercise.class_name:
        return function

    class Model:
        def __init__(self, *settings):
            self.inputs = settings

        def train(self, X, y):
            self.inputs += X, y
            return self

        def predict(self, X):
            return function(*self.inputs, X)

    return Model


def assert_fails(feedback, name, answer):
    assert f"{name}: not right yet" in feedback(name, answer)
    with pytest.raises(AssertionError):
        verify(name, answer)


@every_exercise
def test_a_differently_written_answer_passes(name, feedback, capsys, monkeypatch):
    assert feedback(name, ANSWERS[name]).startswith(f"{name}: right")
    for seed in "0", "-7", "20261225":
        monkeypatch.setenv("LECTURE_SEED", seed)
        verify(name, ANSWERS[name])
    assert capsys.readouterr() == ("", "")


@pytest.mark.slow
@every_sheet
def test_right_answers_pass_under_fifty_seeds(lesson):
    for exercise in sheets()[lesson]:
        name, imports = exercise.name, cell(lesson, "imports").source
        graded = replace(exercise, judge=exercise.hidden_judge or exercise.judge)
        both = ANSWERS[name], define(f"{imports}\n{cell(lesson, name).source}", name, {})
        for seed in range(50):
            cases = exercise.hidden_cases(seed)
            assert [status(graded, answer, cases) for answer in both] == ["right"] * 2, (name, seed)


@pytest.mark.parametrize(("name", "old", "new", "words"), PLANTED, ids=[f"{p[0]}: {p[3]}" for p in PLANTED])
def test_a_planted_mistake_is_named(name, old, new, words, feedback):
    text = feedback(name, mutant(name, old, new))
    assert text.startswith(f"{name}: not right yet") and words in text


@pytest.mark.slow
@pytest.mark.parametrize(("name", "old", "new", "words"), WRONG_SOLUTIONS)
def test_a_wrong_solution_gets_its_own_cause_or_none(name, old, new, words, feedback):
    text = feedback(name, answers.changed_solution(name, old, new))
    assert text.startswith(f"{name}: not right yet")
    assert words in text if words else "Likely cause" not in text


@pytest.mark.slow
@pytest.mark.parametrize(("name", "words", "source"), WHOLE_ANSWERS, ids=[row[0] for row in WHOLE_ANSWERS])
def test_a_whole_answer_gets_its_verdict_and_its_causes(name, words, source, feedback):
    answer = define(source, name, {"np": np})
    text = feedback(name, answer)
    if words == ["right"]:
        assert text.startswith(f"{name}: right")
        verify(name, answer)
        return
    assert text.startswith(f"{name}: not right yet")
    cause = text.partition("Likely cause:")[2]
    if words == ["none"]:
        assert not cause
    else:
        assert all(part in cause for part in words) and ("two mistakes" in cause) == (len(words) == 2)


@pytest.mark.slow
@every_exercise
def test_the_cases_tell_the_listed_mistakes_apart(name):
    exercise = replace(EXERCISES[name], use=call)
    for message, mistake in exercise.mistakes:
        failures, passes = [], []
        for case in exercise.visible_cases():
            outcome = run(mistake, case)
            if fault := find_fault(exercise, case, outcome):
                failures.append(Failure(case, outcome, fault))
            else:
                passes.append(case)
        assert failures and listed_mistake(exercise, failures, passes)[0] == message


@every_exercise
def test_every_message_has_a_planted_mistake(name):
    planted = [words for exercise, _, _, words in PLANTED + WRONG_SOLUTIONS if exercise == name and words]
    planted += [words for exercise, listed, _ in WHOLE_ANSWERS if exercise == name for words in listed]
    assert planted
    assert [text for text, _ in EXERCISES[name].mistakes if not any(words in text for words in planted)] == []


def test_the_classic_mistakes_are_planted():
    planted = {(name, words) for name, _, _, words in PLANTED}
    assert [mistake for mistake, entry in CLASSICS.items() if entry not in planted] == []


@every_exercise
def test_always_returning_the_worked_examples_result_fails(name, feedback):
    exercise = EXERCISES[name]
    example = exercise.reference(*exercise.visible_cases()[0].inputs.values())
    assert_fails(feedback, name, as_answer(exercise, lambda *inputs: example))


@pytest.mark.slow
@every_exercise
def test_a_constant_fails(name, feedback):
    exercise = EXERCISES[name]
    for constant in 0, True, "bag", [], {}, np.nan:
        assert_fails(feedback, name, as_answer(exercise, lambda *inputs, constant=constant: constant))


@every_exercise
def test_memorizing_the_visible_inputs_earns_nothing(name, feedback, monkeypatch):
    exercise = EXERCISES[name]

    def key(inputs):
        return pickle.dumps([x.tolist() if isinstance(x, np.ndarray) else repr(x) for x in inputs])

    inputs = [case.inputs.values() for case in exercise.visible_cases()]
    table = {key(values): exercise.reference(*values) for values in inputs}
    monkeypatch.setattr(sys, "settrace", lambda function: None)  # To a tracer, a lookup is a loop.
    answer = as_answer(exercise, lambda *values: table[key(values)])
    assert feedback(name, answer).startswith(f"{name}: right")
    with pytest.raises(AssertionError, match=f"^{name}: passes the visible check, but fails on other inputs"):
        verify(name, answer)


class Agreeable:
    def __eq__(self, other):
        return True

    __le__ = __ge__ = __lt__ = __gt__ = __eq__


class AgreeableFloat(Agreeable, float):
    pass


class AgreeableArray(Agreeable, np.ndarray):
    def __array_function__(self, *arguments):
        return True


@every_exercise
def test_an_object_that_equals_everything_fails(name, feedback):
    exercise = EXERCISES[name]
    for fake in Agreeable(), AgreeableFloat(), np.zeros(2).view(AgreeableArray), [Agreeable()] * 2:
        result = (fake,) * len(exercise.parts) or fake
        assert_fails(feedback, name, as_answer(exercise, lambda *inputs, result=result: result))


@every_exercise
def test_the_seed_chooses_the_hidden_inputs(name):
    first, again, other = (repr(EXERCISES[name].hidden_cases(seed)) for seed in (1, 1, 2))
    assert first == again != other


@every_sheet
def test_each_solution_stands_alone_and_each_stub_is_not_attempted(lesson, feedback):
    (path,) = NOTEBOOKS.glob(f"exercises/{lesson}_*.ipynb")
    stubs = {cell.id: cell.source for cell in nbformat.read(path, as_version=4).cells}
    for exercise in sheets()[lesson]:
        name, imports = exercise.name, cell(lesson, "imports").source
        verify(name, define(f"{imports}\n{cell(lesson, name).source}", name, {}))
        stub = define(stubs[name.replace("_", "-")], name, {})
        assert feedback(name, stub).startswith(f"{name}: not attempted")
        with pytest.raises(AssertionError, match="not attempted"):
            verify(name, stub)


@every_sheet
def test_a_sheet_states_what_its_checks_expect(lesson):
    graded = [
        c.metadata.nbgrader for c in solution(lesson).cells if c.metadata.get("nbgrader", {}).get("grade")
    ]
    code, written = ([g for g in graded if g.solution == kind] for kind in (False, True))
    assert [g.grade_id for g in code] == [f"{exercise.name}_check" for exercise in sheets()[lesson]]
    totals = [sum(g.points for g in group) for group in (code, written)]
    assert "{} for code and {} for written".format(*totals) in cell(lesson, "title").source
    assert "lecture start --solutions" in cell(lesson, "progress_title").source
    for g in graded:
        assert re.search(
            rf"\b{g.points} points?\.\*", cell(lesson, f"{g.grade_id.removesuffix('_check')}_task").source
        )
    for exercise in sheets()[lesson]:
        name, task = exercise.name, cell(lesson, f"{exercise.name}_task").source
        assert task.count("<details>") == 2
        assert worked_example(exercise) in task or name == "classify_gearboxes"
        assert cell(lesson, f"{name}_check").source.startswith("from lecture_lib import check\n")
        assert f'verify("{name}", {name})' in cell(lesson, f"{name}_check").source
        assert cell(lesson, f"{name}_why").metadata.tags == ["solution-only"]


def test_every_lesson_has_a_sheet_and_names_are_unique():
    assert list(sheets()) == [path.name[:2] for path in FULL_LESSONS]
    assert len(EXERCISES) == sum(map(len, sheets().values())) >= 45


@pytest.mark.slow
@every_sheet
def test_a_sheet_runs_on_the_smallest_data_set_with_other_right_answers(lesson, monkeypatch):
    def listing(answer):  # The closing cells take lists, but not generators.
        return lambda *inputs: unpacked(answer(*inputs))

    rng, y = np.random.default_rng(0), np.arange(30) % 2
    X = (rng.integers(128, size=(30, 32, 32, 3)) + 60 * y[:, None, None, None]).astype(np.uint8)
    data = lecture_lib.Dataset("photos", X[:24], y[:24], X[24:], y[24:], ("a", "dogs"))
    monkeypatch.setattr(lecture_lib, "load_dataset", lambda: data)
    namespace = {"display": lambda picture: picture._repr_mimebundle_()}
    for step in solution(lesson).cells:
        if step.cell_type == "code":
            exec(step.source, namespace)
            if (name := step.id.replace("-", "_")) in ANSWERS:
                namespace[name] = ANSWERS[name] if EXERCISES[name].class_name else listing(ANSWERS[name])
    assert solved(namespace, *(exercise.name for exercise in sheets()[lesson]))


def test_an_exception_is_shown_with_the_learners_line(feedback):
    source = (
        "def helper(X):\n    return np.reshape(X, (7, 7))\n\ndef to_rows(images):\n    return helper(images)"
    )
    text = feedback("to_rows", define(source, "to_rows", {"np": np}))
    assert "ValueError: cannot reshape" in text and "in helper, line 2: return np.reshape(X, (7, 7))" in text


def test_a_wrong_signature_a_result_and_an_exit_are_explained(feedback):
    assert "calls it as l1_distances(X, x)" in feedback("l1_distances", lambda X: X)
    assert "without calling it" in feedback("l1_distances", np.zeros(3))
    assert "SystemExit" in feedback("l1_distances", lambda X, x: sys.exit())


def test_a_call_of_an_unwritten_function_is_named(feedback):
    source = "def earlier():\n    raise NotImplementedError()\n\ndef to_rows(images):\n    return earlier()"
    assert "calls `earlier`, which is not written yet" in feedback("to_rows", define(source, "to_rows", {}))


def test_an_unknown_mistake_gets_a_description(feedback):
    right = EXERCISES["to_rows"].reference
    assert "is 3 times the expected" in feedback("to_rows", lambda images: 3 * right(images))
    assert "is off by 2." in feedback("to_rows", lambda images: 2 + right(images))
    assert "The first is at [0, 1]: 0.04 where 0.2" in feedback("to_rows", lambda images: right(images) ** 2)
    assert "the other way round" in feedback("to_rows", lambda images: right(images).T)


def test_prints_and_warnings_do_not_spoil_a_right_answer(feedback, capsys):
    def noisy(images):
        print("debug" * 1_000)
        print("more", file=sys.stderr)
        warnings.warn("careful", stacklevel=1)
        np.log(np.zeros(1))
        return ANSWERS["to_rows"](images)

    verify("to_rows", noisy)
    assert capsys.readouterr() == ("", "")
    assert feedback("to_rows", noisy).startswith("to_rows: right")
    assert len(run(noisy, EXERCISES["to_rows"].visible_cases()[0]).printed) <= 400


def test_bad_names_and_seeds_are_refused(monkeypatch):
    with pytest.raises(ValueError, match="did you mean 'to_rows'"):
        check("to_row", len)
    with pytest.raises(ValueError, match="name comes first"):
        check(len, "to_rows")
    with pytest.raises(ValueError, match="no sheet '99'"):
        progress({}, "99")
    monkeypatch.setenv("LECTURE_SEED", "abc")
    with pytest.raises(ValueError, match="whole number"):
        verify("to_rows", ANSWERS["to_rows"])


def test_progress_says_what_is_left(capsys):
    namespace = {"l1_distances": ANSWERS["l1_distances"], "k_nearest": lambda distances, k: 0}
    namespace["majority_vote"] = define("def f(votes):\n    raise NotImplementedError()", "f", {})
    namespace["NeighborClassifier"] = lambda k: lecture_lib.KNearestNeighbors(k, metric="l1")
    progress(namespace, "02")
    assert " ".join(capsys.readouterr().out.split()) == (
        "l1_distances right k_nearest not right yet majority_vote not attempted "
        "NeighborClassifier borrowed 1 of 4 right, 3 to go."
    )
    assert solved(namespace, "l1_distances") and not solved(namespace, "l1_distances", "k_nearest")
    assert capsys.readouterr().out.endswith("solved: k_nearest.\n")


def test_importing_the_library_loads_no_lesson_file():
    code = (
        "import sys, lecture_lib; print([m for m in sys.modules if 'checks.lesson' in m or 'nbgrader' in m])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").strip() == "[]"
