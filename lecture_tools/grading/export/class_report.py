"""report.html: what the class got right and wrong. It names no student, so it can go on the projector."""

from .class_results import ExerciseResult, SheetResult
from .markup import page

CAUSES_SHOWN = 5
EXAMPLE_LINES = 40
KINDS = {"right": "full marks", "wrong": "lost marks", "waiting": "not marked yet", "blank": "not attempted"}


def report_page(sheets: list[SheetResult]) -> bytes:
    helpers = {function.__name__: function for function in (share_right, counts, in_words, shortened)}
    return page("report.html", sheets=sheets, kinds=KINDS, causes_shown=CAUSES_SHOWN, **helpers)


def share_right(exercise: ExerciseResult) -> str:
    if exercise.waiting and not exercise.scores:
        return "not yet"
    share = f"{exercise.right / exercise.students:.0%}"
    return f"≥ {share}" if exercise.waiting else share


def counts(exercise: ExerciseResult) -> dict[str, int]:
    return {kind: getattr(exercise, kind) for kind in KINDS if getattr(exercise, kind)}


def in_words(exercise: ExerciseResult) -> str:
    text = ", ".join(f"{KINDS[kind]}: {count}" for kind, count in counts(exercise).items())
    return f"{text.capitalize()}."


def shortened(example: str) -> str:
    lines = example.splitlines()
    if len(lines) > EXAMPLE_LINES:
        lines[EXAMPLE_LINES:] = ["..."]
    return "\n".join(lines)
