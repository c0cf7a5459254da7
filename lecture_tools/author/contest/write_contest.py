"""From the examples to a contest's files: split them, try the course's methods, and fill in the sheet."""

import contextlib
import json
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import sklearn.ensemble  # noqa: F401 (the limit on threads reaches only a library that is loaded)
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from lecture_engine import contest_scores as scores
from lecture_lib.contests import Level
from lecture_tools.notebook import files

from .contest_data import ContestData
from .contest_sheet import render, solution_notebook
from .fair_levels import Method, choose_model, choose_simple, guessing_score, levels_for, try_method


def write_contest(examples: ContestData, name: str, seed: int, folder: Path) -> list[str]:
    """Write the files into the empty `folder`. Returns lines for the teacher."""
    public_positions, hidden_positions = examples.split(np.random.default_rng(seed))
    values = examples.write(folder, name, public_positions, hidden_positions)
    values |= {"name": name, "kind": examples.kind, "measure": examples.measure}
    public, hidden = load_as_the_sheet_does(values, folder)

    methods = []
    # On a busy computer, the threads of gradient boosting wait for each other.
    with threadpool_limits(1, user_api="openmp"), warnings.catch_warnings(action="ignore"):
        for method, parts in tqdm(examples.methods().items(), "Trying methods", leave=False, disable=None):
            code = render("answer.jinja", values | parts)
            methods.append(try_method(method, code, public, hidden, examples.measure))
    # Grading makes the photos' features only once if the model solution uses them.
    candidates = [method for method in methods if not method.name.endswith("on pixels")]
    model = choose_model(candidates, public[1], hidden[1], examples.measure)
    simple_ones = [method for method in methods if method.name in examples.simple_methods]
    simple = choose_simple(simple_ones, model, hidden[1], examples.measure)
    levels = levels_for(simple, model, hidden[1], examples.measure)

    classes = np.unique(public[1])
    answers = {method.name: np.searchsorted(classes, method.answers).tolist() for method in methods}
    values["methods_path"] = f"{name}-hidden/hidden-methods.json"
    files.write_file(folder / values["methods_path"], json.dumps(answers).encode())
    values |= {"public": len(public[1]), "hidden": len(hidden[1]), "classes": len(classes), "seed": seed}
    values |= {"methods": methods, "simple": simple, "model": model, "levels": levels}
    values["expected"] = scores.interval(model.validated, scores.example_weights(hidden[1], examples.measure))
    files.write_notebook(solution_notebook(values), folder / f"{name}_solutions.ipynb")
    summary = f"{len(public[1]):,} public and {len(hidden[1]):,} hidden examples, in {len(classes)} classes"
    return [f"{summary} (seed {seed}).", *report(methods, model, levels, hidden[1], examples.measure)]


def load_as_the_sheet_does(values: dict[str, Any], folder: Path) -> tuple[tuple[Any, Any], tuple[Any, Any]]:
    """The public and the hidden X and y, so that the levels come from exactly what grading will see."""
    loaded: dict[str, Any] = {}
    with contextlib.chdir(folder), warnings.catch_warnings(action="ignore"):
        exec(render("load_public.jinja", values), loaded)
        exec(render("load_hidden.jinja", values), loaded)
    return (loaded["X"], loaded["y"]), (loaded["X_hidden"], loaded["y_hidden"])


def report(
    methods: list[Method], model: Method, levels: list[Level], y: np.ndarray, measure: str
) -> list[str]:
    weights = scores.example_weights(y, measure)
    lines = [f"The {measure} on the hidden examples, with its 95% interval:"]
    lines.append(f"  {'guessing':32}{guessing_score(y, measure):6.1%}")
    for method in methods:
        low, high = scores.interval(method.score, weights)
        chosen = "   the model solution, since it validates best" if method is model else ""
        lines.append(f"  {method.name:32}{method.score:6.1%}  ({low:.1%} to {high:.1%}){chosen}")
    lines.append("The levels:")
    return lines + [f"  {level.name:32}{level.score:6.1%}  {level.points:g} points" for level in levels]
