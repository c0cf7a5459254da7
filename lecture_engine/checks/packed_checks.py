"""A check that travels inside a sheet, as data: the visible inputs, and the results that belong to them.

No code and no hidden input goes into it. Handed-out sheets hold this format, so it must stay readable.
"""

import base64
import inspect
import json
import zlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from . import hard
from .easier_inputs import easier_cases
from .exercise import Case, Exercise, Hard, call, fingerprint
from .runner import RIGHT, run, status
from .second_mistake import distinct_pairs
from .use_answer import as_classifier

FORMAT = 1
USES: dict[str, Callable[..., Any]] = {"call": call, "as_classifier": as_classifier}


def pack(exercises: list[Exercise]) -> str:
    """Raises ValueError for an exercise that cannot travel."""
    records = []
    for exercise in exercises:
        try:
            records.append(_record(exercise))
        except ValueError as error:
            raise ValueError(f"the check of {exercise.name} cannot go into a sheet: {error}") from None
    return base64.b64encode(zlib.compress(json.dumps([FORMAT, records]).encode(), 9)).decode()


def unpack(text: str) -> list[Exercise]:
    try:
        version, records = json.loads(zlib.decompress(base64.b64decode(text)))
    except (ValueError, zlib.error):
        raise ValueError("this cell has been changed; copy it from a fresh sheet") from None
    if version != FORMAT:
        raise ValueError("this sheet was made with a newer version of the course; upgrade lecture-lib")
    return [_exercise(**record) for record in records]


def _record(exercise: Exercise) -> dict[str, Any]:
    if exercise.judge or exercise.use not in USES.values():
        raise ValueError(
            "`judge` and `use` are code, and a sheet can hold only inputs and their one right result"
        )
    cases = exercise.visible_cases()
    if not cases:
        raise ValueError("it has no cases")
    for case in cases:
        if error := run(exercise.reference, case).error:
            raise ValueError(f"its reference raises {error!r} on one of its cases")
    if status(replace(exercise, use=call), exercise.reference, cases) != RIGHT:
        raise ValueError(
            "its reference fails it. The reference must leave its inputs unchanged, and always return "
            "the same numbers or labels: one value or array, or a tuple of those with their names in `parts`"
        )
    easier = [easy for case in cases for _, easy in easier_cases(exercise, case)]
    # A sheet has no code from which to make pairs of mistakes, so it takes their results along.
    mistakes = [*exercise.mistakes, *distinct_pairs(exercise, cases)]

    def results(function: Any, cases: list[Case]) -> list[Any]:
        return [_encode(run(function, case).result) for case in cases]

    return {
        "name": exercise.name,
        "parameters": exercise.parameters,
        "notes": [case.note for case in cases],
        "inputs": [_encode(list(case.inputs.values())) for case in cases + easier],
        "results": results(exercise.reference, cases + easier),
        "mistakes": [(text, results(mistake, cases)) for text, mistake in mistakes],
        "kinds": [(kind.harden.__qualname__.partition(".")[0], kind.names) for kind in exercise.hard],
        "use": exercise.use.__name__,
        "parts": exercise.parts,
        "slack": exercise.slack,
        "class_name": exercise.class_name,
        "library": list(exercise.library),
    }


def _exercise(name: str, parameters: list[str], notes: list[str], **record: Any) -> Exercise:
    inputs = [_decode(values) for values in record["inputs"]]

    def recall(results: list[Any]) -> Callable[..., Any]:
        known = {
            fingerprint(values): _decode(result) for values, result in zip(inputs, results, strict=False)
        }

        def look_up(*values: Any) -> Any:
            return known[fingerprint(list(values))]

        signature = [inspect.Parameter(name, inspect.Parameter.POSITIONAL_ONLY) for name in parameters]
        look_up.__name__, vars(look_up)["__signature__"] = name, inspect.Signature(signature)
        return look_up

    kinds: list[Hard] = [getattr(hard, kind)(*names) for kind, names in record["kinds"] if kind in vars(hard)]
    return Exercise(
        recall(record["results"]),
        lambda rng: ((note, *values) for note, values in zip(notes, inputs, strict=False)),
        [(text, recall(results)) for text, results in record["mistakes"]],
        parts=tuple(record["parts"]),
        use=USES[record["use"]],
        slack=record["slack"],
        rounds=1,
        class_name=record["class_name"],
        hard=[replace(kind, harden=lambda arrays: iter(())) for kind in kinds],  # The cases are hard already.
        library=record["library"],
    )


def _encode(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biufU":
        kind = "array" if isinstance(value, np.ndarray) else "scalar"
        return {kind: [value.tolist(), value.dtype.str, value.shape]}
    if isinstance(value, dict):
        return {"dict": [_encode(list(item)) for item in value.items()]}
    if isinstance(value, tuple):
        return {"tuple": _encode(list(value))}
    if isinstance(value, list):
        return [_encode(item) for item in value]
    if value is None or isinstance(value, int | float | str):
        return value
    raise ValueError(f"it holds a {type(value).__name__}; use numbers, text, and arrays or lists of those")


def _decode(value: Any) -> Any:
    match value:
        case {"array": [items, dtype, shape]}:
            return np.array(items, dtype).reshape(shape)
        case {"scalar": [item, dtype, _]}:
            return np.array(item, dtype)[()]
        case {"dict": items}:
            return dict(_decode(items))
        case {"tuple": items}:
            return tuple(_decode(items))
    return [_decode(item) for item in value] if isinstance(value, list) else value
