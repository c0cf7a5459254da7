"""What `check` says about an answer."""

from dataclasses import dataclass
from typing import Any

from .borrowing import borrowed
from .causes import find_cause
from .exercise import Exercise, Named, Wrong
from .learner_code import learner_frames
from .runner import NOT_ATTEMPTED, RIGHT, WRONG, Failure, find_fault, run, unwritten_helper
from .wording import explain_error, paragraph, show

BORROWED = "borrowed"
SMALL = 40  # An input of up to this many numbers can be followed on paper.


@dataclass
class Feedback:
    status: str
    details: str
    cause: str = ""  # The part of the details that names the mistake.


def feedback(exercise: Exercise, answer: Any) -> Feedback:
    """Try an answer on the visible cases, and explain the simplest one that it fails."""
    name, cases = exercise.name, exercise.visible_cases()
    if not callable(answer):
        advice = f'Pass the function or class itself, without calling it: check("{name}", {name}).'
        return Feedback(WRONG, f".\n{paragraph(advice)}", advice)
    failures, passes = [], []
    for case in cases:
        outcome = run(answer, case, exercise.use)
        if isinstance(outcome.error, NotImplementedError):
            if helper := unwritten_helper(outcome.error):
                cause = f"Your code calls `{helper}`, which is not written yet."
                return Feedback(WRONG, f". {cause}", cause)
            return Feedback(NOT_ATTEMPTED, ". Replace `raise NotImplementedError()` with your code.")
        if fault := find_fault(exercise, case, outcome):
            failures.append(Failure(case, outcome, fault))
        else:
            passes.append(case)
    if not failures:
        if source := borrowed(exercise, answer, cases):
            cause = (
                f"The results are right, but they come from {source}, which is what you are asked to build. "
                "Write the steps yourself. If you hand this in, your teacher decides what it earns."
            )
            return Feedback(BORROWED, f".\n{paragraph(cause)}", cause)
        return Feedback(RIGHT, ", on every input that the check tried.")
    failures.sort(key=lambda failure: max(SMALL, failure.case.size))  # Small cases keep their order.
    first = failures[0]
    named = names_itself(first.fault)
    # Where some path has no `return`, the mistake may lie in the condition that should have led to one.
    returned_nothing = first.outcome.result is None and first.outcome.error is None
    cause = ""
    if returned_nothing or not named:
        cause = find_cause(exercise, answer, failures, passes)
    opening = "Take this input:"
    if passes and passes[0] is cases[0] and cases[0].size <= SMALL:
        opening = "It gets the worked example right, but not this input:"
    details = f". {opening}\n\n{report(exercise, first, cause)}"
    if named and not cause:
        cause = str(first.fault)
    return Feedback(WRONG, details, cause)


def names_itself(fault: BaseException) -> bool:
    """Whether the complaint already says what to mend, as it does for an import that was not run."""
    if isinstance(fault, Wrong):
        return isinstance(fault, Named)
    return type(fault) in (NameError, ImportError, ModuleNotFoundError) or not learner_frames(fault)


def report(exercise: Exercise, failure: Failure, cause: str) -> str:
    """The input, the two results, what is wrong with the learner's, and the cause."""
    case, outcome, fault = failure.case, failure.outcome, failure.fault
    lines = [show(f"{name} = ", value) for name, value in case.inputs.items()]
    if outcome.result is not None and not outcome.changed:
        lines.append("")
        if not exercise.judge:
            lines.append(show("expected: ", exercise.reference(*case.inputs.values())))
        lines.append(show("yours:    ", outcome.result))
    blocks = ["\n".join(lines)]
    if outcome.printed.strip():
        blocks.append("Your code printed:\n" + "\n".join(outcome.printed.splitlines()[:8]))
    if outcome.warning:
        blocks.append(paragraph(f"Your code caused a warning: {outcome.warning}"))
    if isinstance(fault, Wrong):
        blocks.append(paragraph(str(fault)))
    else:
        blocks.append(explain_error(fault, exercise))
    if case.note and not outcome.changed:
        blocks.append(paragraph(f"In this input, {case.note}."))
    return "\n\n".join(filter(None, [*blocks, cause]))
