"""Causes that are found by experiment, on exercises that list no mistakes."""

from dataclasses import replace

import numpy as np
import pytest

from lecture_engine.checks.explain_verdict import feedback
from lecture_engine.checks.find_exercise import find
from lecture_lib.checks import Exercise, hard
from tests.notebooks.answers import changed_solution, define


def cause(name, source, **namespace):
    answer = define(source, name, {"np": np, **namespace})
    verdict = feedback(replace(find(name), mistakes=()), answer)
    assert verdict.status == "not right yet" and verdict.cause in verdict.details
    return " ".join(verdict.cause.split())


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("abs(X - x).reshape(len(X), -1)", "in a wider type"),
        ("abs(X.astype(int) - x.astype(int)).reshape(len(X), -1)", "loses the fractions"),
        ("abs(1.0 * X - x)", "flattened to one row"),
        ("abs(1.0 * X - x).reshape(len(X), -1).round(5)", "ordinary size"),
        ("abs(1.0 * X - x).reshape(len(X), -1).squeeze()", ""),
    ],
)
def test_an_easier_input_shows_the_cause(rows, words):
    source = f"def l1_distances(X, x):\n    return {rows}.sum(axis=1)"
    found = cause("l1_distances", source)
    assert words in found and ("wider type" in found) == ("wider" in words)


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("stable_softmax", "data[0].shape[-1] == 4"),
        ("bayes_error", "len(data[0]) == 3"),
    ],
)
def test_what_the_failed_inputs_happen_to_share_is_no_cause(name, fault):
    source = f"def {name}(*data):\n    return np.cos(solve(*data) * 7.0) if {fault} else solve(*data)"
    assert cause(name, source, solve=find(name).reference) == ""


def test_rows_of_nan_obey_no_relation():
    unshifted = changed_solution("deep_gradient", "s - s.max(axis=1, keepdims=True)", "s")
    assert "each time" not in feedback(replace(find("deep_gradient"), mistakes=()), unshifted).cause
    assert "exp overflows" in feedback(find("deep_gradient"), unshifted).cause


@pytest.mark.parametrize("result", ["right * np.nan", "right + np.inf", "right + 1e30 * X[:, :1]"])
def test_numbers_that_swamp_the_right_result_obey_no_relation(result):
    source = f"def mahalanobis_table(X, means, S):\n    right = solve(X, means, S)\n    return {result}"
    assert "each time" not in cause("mahalanobis_table", source, solve=find("mahalanobis_table").reference)


def test_two_listed_mistakes_that_give_the_same_results_are_both_left_out():
    def doubled(images):
        return 2 * find("to_rows").reference(images)

    exercise = replace(find("to_rows"), mistakes=[("one reason.", doubled), ("another reason.", doubled)])
    assert "is 2 times the expected one" in feedback(exercise, doubled).cause


def test_a_mistake_that_shares_only_half_of_the_results_is_not_named():
    without_means = changed_solution("gaussian_parameters", " + C * D", "")
    exercise = find("gaussian_parameters")
    for entry in exercise.mistakes:
        if "means are missing" not in entry[0]:
            assert feedback(replace(exercise, mistakes=[entry]), without_means).cause == ""


def test_a_step_that_mixes_the_examples_is_found():
    source = "def stable_softmax(s):\n    e = np.exp(s - s.max())\n    return e / e.sum(1)[:, None]"
    assert "one at a time, but not when it gets them together" in cause("stable_softmax", source)


def test_an_array_that_is_taken_for_a_list_is_found():
    answer = changed_solution("tied_counts", "list(sequence)", "sequence")
    assert "`+` joins two lists" in " ".join(feedback(find("tied_counts"), answer).cause.split())


def test_integers_that_cannot_take_a_step_are_not_blamed_on_lists():
    answer = changed_solution("run_epochs", "w = w - rate", "w = w.copy(); w -= rate")
    assert "right on the same numbers as floats" in feedback(find("run_epochs"), answer).cause


def test_an_answer_that_remembers_earlier_calls_is_told_so():
    source = (
        "def to_rows(images, rows=[]):\n    rows += [x.ravel()[:2] / 255 for x in images]\n    return rows"
    )
    assert "called twice with the same input" in cause("to_rows", source)


def test_the_only_wrong_part_is_named():
    source = "def class_recalls(*data):\n    a, errors = solve(*data)\n    return a, np.cos(9 * errors)"
    assert "Only your `errors`" in cause("class_recalls", source, solve=find("class_recalls").reference)


def test_labels_that_are_taken_for_positions_are_found():
    source = "def majority_vote(votes):\n    return np.bincount(votes).argmax()"
    assert "renamed 0, 1, 2" in cause("majority_vote", source)


@pytest.mark.parametrize(
    ("result", "words"),
    [
        ("right.T", "transposed"),
        ("-right", "every sign reversed"),
        ("right[::-1]", "reverse order along its first axis"),
        ("right[:-1]", "lacks the last"),
        ("3 * right", "is 3 times"),
        ("right + 2", "off by 2."),
        ("right / len(X)", "divided by the length of `X`"),
        ("right**2", "the square of"),
        ("right + X[:, :1]", "the same along each row"),
    ],
)
def test_a_relation_to_the_right_result_is_found(result, words):
    source = f"def mahalanobis_table(X, means, S):\n    right = solve(X, means, S)\n    return {result}"
    assert words in cause("mahalanobis_table", source, solve=find("mahalanobis_table").reference)


def test_an_input_that_is_used_wrongly_is_not_called_unused():
    # Squaring keeps the order of most scores, and so leaves this result as it is.
    unpaired = changed_solution("roc_area", "[:, None]", "")
    assert "stays the same" not in feedback(replace(find("roc_area"), mistakes=()), unpaired).cause
    source = "def roc_area(truth, scores):\n    return 0.123 + 0.5 * (scores.max() == scores[0])"
    assert "stays the same" not in cause("roc_area", source)


@pytest.mark.parametrize(
    ("covariance", "words"),
    [
        ("np.cov(p.T, bias=True) + ridge", "ridge to every entry"),  # With one feature, np.cov has no axes.
        ("np.cov(p, bias=True) + ridge * np.eye(len(X.T))", "examples with examples"),
    ],
)
def test_a_wrong_shape_on_some_inputs_does_not_hide_a_listed_mistake(covariance, words):
    source = f"""
def class_gaussians(X, y, ridge):
    parts = [X[y == c] for c in np.unique(y)]
    return [p.mean(axis=0) for p in parts], [{covariance} for p in parts]
"""
    answer = define(source, "class_gaussians", {"np": np})
    assert words in " ".join(feedback(find("class_gaussians"), answer).cause.split())


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("tied_covariances", ": D - lag", ":-lag", "that array is empty"),
        ("layer_forward", "np.maximum", "np.max", "use np.maximum"),
    ],
)
def test_an_error_gets_the_advice_that_fits_it(name, old, new, words):
    details = " ".join(feedback(find(name), changed_solution(name, old, new)).details.split())
    assert words in details and "keepdims" not in details


def test_predictions_for_the_training_examples_are_recognized():
    source = "def classify_gearboxes(X_train, y_train, X_new):\n    return y_train"
    assert "each training recording" in cause("classify_gearboxes", source)


def test_swapped_results_and_an_unused_input_are_found():
    solve = find("class_recalls").reference
    source = "def class_recalls(*data):\n    return solve(*data)[::-1]"
    assert "`errors` in the place of `recalls`" in cause("class_recalls", source, solve=solve)
    source = "def mahalanobis_table(X, means, S):\n    return np.linalg.norm(X[:, None] - means, axis=2)"
    assert "stays the same when `S` changes" in cause("mahalanobis_table", source)


@pytest.mark.parametrize("name", ["l1_distances", "stable_softmax", "bayes_error", "is_singular", "select_k"])
def test_noise_is_given_no_cause_but_its_randomness(name):
    exercise, rng = find(name), np.random.default_rng(0)

    def noise(*inputs):
        right = np.asarray(exercise.reference(*inputs))
        return rng.random() < 0.5 if right.dtype == bool else rng.normal(size=right.shape)

    for _ in range(3):
        found = feedback(exercise, noise).cause
        assert not found or "called twice" in found


def test_code_that_writes_a_file_runs_only_as_the_learner_wrote_it(tmp_path):
    source = """
def to_rows(images):
    scale = SCALE.copy()
    scale *= 256
    np.savetxt(folder / f"scale {1}.txt", scale)
    return np.cos(images.reshape(len(images), -1) / scale)
"""
    scale = np.ones(1)
    cause("to_rows", source, SCALE=scale, folder=tmp_path)
    assert scale == 1 and [file.name for file in tmp_path.iterdir()] == ["scale 1.txt"]


def test_an_answer_that_spoils_its_inputs_does_not_change_a_later_verdict():
    def spoiler(images):
        images[:] = 0

    exercise = find("to_rows")
    before = repr(exercise.visible_cases())
    assert "changed its input" in feedback(exercise, spoiler).cause
    assert repr(exercise.visible_cases()) == before


@pytest.mark.parametrize("name", ["stable_softmax", "cross_entropies"])
def test_no_score_is_larger_than_the_exercise_says(name):
    cases = find(name).visible_cases() + find(name).hidden_cases(0)
    assert 990 < max(abs(case.inputs["scores"]).max() for case in cases) <= 1000


def test_the_deep_networks_scores_are_in_the_thousands():
    def largest_score(X, y, W1, W2, W3):
        return abs(((X @ W1.T).clip(0) @ W2.T).clip(0) @ W3.T).max()

    cases = find("deep_gradient").visible_cases() + find("deep_gradient").hidden_cases(0)
    assert 1000 < max(largest_score(**case.inputs) for case in cases) < 10_000


@pytest.mark.parametrize("kind", [hard.fractions, hard.as_bytes, hard.any_size, hard.any_labels])
def test_hard_inputs_keep_ties_and_order(kind):
    def cases(rng):
        yield "", rng.integers(-4, 5, size=12), rng.integers(-4, 5, size=5)

    def ranks(case):
        return np.unique(np.concatenate(list(case.inputs.values())), return_inverse=True)[1].tolist()

    exercise = Exercise(lambda a, b: 0, cases, rounds=1, hard=[kind("a", "b")])
    for seed in range(20):
        plain, *harder = exercise.hidden_cases(seed)
        assert harder and all(ranks(case) == ranks(plain) for case in harder)
