"""What `lecture grade` prints at its end."""

import re
import shlex
import sys
from collections import Counter

from ..record.ledger import Ledger
from ..record.plan import Plan
from .class_results import SheetResult

CHANGES_SHOWN = 20
STUDENTS_SHOWN = 10
CAUSES_SHOWN = 3


def state_of(ledger: Ledger, plan: Plan) -> list[str]:
    """How far the term's marking has come, and which of the teacher's files were replaced."""
    out = ledger.folder.path
    states = Counter(row.state for row in ledger.rows.values())
    counts = ", ".join(f"{count} {state}" for state, count in states.most_common())
    seed = plan.seed_of(plan.only) if plan.only else ledger.settings["seed"]
    lines = [f"{out / 'grades.csv'} holds {counts} (seed {seed})."]
    for sheet in plan.sheets:
        if plan.is_code_only[sheet] and not plan.code_only:
            lines.append(f"The written answers of {sheet.name} are left out, as for the rest of the class.")
    if waiting := sum(len(row.waiting) for row in ledger.rows.values()):
        lines.append(
            f"Answers that wait for you: {waiting}. Mark them in marks.csv, or with Formgrader in "
            f"{out / 'course'}, then run this command again. The rubrics are in {out / 'rubrics.html'}."
        )
    if kept := list(dict.fromkeys(ledger.folder.kept)):
        names = ", ".join(kept[:3])
        if len(kept) > 3:
            names += f" and {len(kept) - 3} more"
        lines.append(f"Replaced: {names}. The earlier versions are in {ledger.folder.keep}.")
    return lines


def advice(plan: Plan, command: list[str]) -> list[str]:
    """What the run has left alone, and how to change that. `command` grades the same download again."""
    lines = list(plan.remarks)
    for (sheet, reason, code_only), students in plan.left_alone.items():
        names = ", ".join(students) if len(students) <= STUDENTS_SHOWN else f"{len(students)} students"
        options = ["--student", students[0]] if plan.force else []
        lines.append(f"Left alone: {sheet} of {names}, although {reason}. To regrade:")
        lines.append(regrading([*command, *options], sheet, code_only))
    for student, sheet in plan.older_work[:STUDENTS_SHOWN]:
        lines.append(
            f"Left alone: {sheet} of {student}, since this download seems to hold older work. "
            "To grade it anyway:"
        )
        lines.append(regrading([*command, "--student", student], sheet, False))
    if more := plan.older_work[STUDENTS_SHOWN:]:
        lines.append(f"The same holds for {', '.join(student for student, _ in more)}.")

    if not plan.wanted and len(plan.present) > 1:
        lines.append("This download holds several sheets. To grade only the one that is due, add --sheet.")
    if plan.wanted and (skipped := [a.name for a in plan.present if a not in plan.wanted]):
        lines.append(f"Left alone, since --sheet does not name it: {', '.join(skipped)}")
    if plan.has_unknown_sheet and not set(plan.wanted) & set(plan.present):
        lines.append("Some sheets are unknown. For your own, name their solutions' folder with --source.")
    return lines


def regrading(command: list[str], sheet: str, code_only: bool) -> str:
    words = [*command, "--sheet", sheet]
    if code_only:
        words.append("--code-only")
    quote = quoted_for_windows if sys.platform == "win32" else shlex.quote
    return "  " + " ".join(map(quote, words))


def quoted_for_windows(word: str) -> str:
    """A word as cmd.exe and PowerShell read it. In cmd.exe, single quotes are part of the word."""
    if re.fullmatch(r"[\w.:\\/-]+", word):
        return word
    # A backslash is special only before a quotation mark, which includes the closing one.
    word = re.sub(r'(\\+)(?="|$)', r"\1\1", word)
    return '"' + word.replace('"', '""') + '"'


def changes(ledger: Ledger) -> list[str]:
    """How the marks have changed since the last run that reached its end."""
    untold = ledger.history[ledger.settings.get("told", 0) :]
    new = Counter((change.assignment or "no sheet", change.reason) for change in untold if not change.before)
    lines = [f"New rows: {count} ({sheet}, {reason})" for (sheet, reason), count in new.items()]
    changed = [change for change in untold if change.before]
    for _, student, sheet, before, after, reason, details in changed[:CHANGES_SHOWN]:
        line = f"Changed: {student}, {sheet}: {before} -> {after or 'no row'}, {reason}"
        if before == after:
            line += f" ({' '.join(details.split())[:80]})"
        lines.append(line)
    if len(changed) > CHANGES_SHOWN:
        lines.append(f"history.csv lists {len(changed) - CHANGES_SHOWN} more changes.")
    if not changed:
        lines.append("No earlier mark has changed.")
    return lines


def commonest_causes(results: list[SheetResult], plan: Plan) -> list[str]:
    """The commonest mistakes on the sheets of this download."""
    names = {sheet.name for sheet in plan.sheets or plan.present}
    found = []
    for sheet in results:
        for exercise in sheet.exercises if sheet.name in names else []:
            where = exercise.name if len(names) == 1 else f"{sheet.name}, {exercise.name}"
            for cause in exercise.causes:
                if cause.text:
                    found.append((cause.count, f"  {cause.count} of {sheet.rows} in {where}: {cause.text}"))
    found.sort(key=lambda item: item[0], reverse=True)
    report = f"{plan.ledger.folder.path / 'report.html'} shows how the class did."
    if not found:
        return [report]
    return [f"{report} Its commonest mistakes:", *(line for _, line in found[:CAUSES_SHOWN])]
