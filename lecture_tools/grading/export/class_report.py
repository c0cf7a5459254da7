"""report.html: what the class got right and wrong. It names no student, so it can go on the projector."""

import statistics
from html import escape

from ..record.rows import number
from .class_results import Cause, ExerciseResult, SheetResult
from .markup import inline, literal, page

CAUSES_SHOWN = 5
EXAMPLE_LINES = 40
STYLE = """\
body { font-size: clamp(1rem, 1.5vw, 1.4rem); max-width: 52em; }
h1 { font-size: 1.7em; }
h2 { font-size: 1.4em; margin-bottom: 0; }
h3 { font-size: 1.15em; margin: 2em 0 0.4em; }
p { margin: 0.4em 0; }
a { color: #0b5394; }
.quiet { color: #555; }
table { width: 100%; }
td, th { border: 0; border-bottom: 1px solid #ddd; padding: 0.35em 0.5em 0.35em 0; text-align: left; }
td:first-child { overflow-wrap: anywhere; }
td:nth-child(2), th:nth-child(2) { text-align: right; white-space: nowrap; }
td:last-child { width: 35%; padding: 0 0 0 0.5em; }
.bar { display: flex; height: 1em; gap: 1px; }
.legend { display: flex; flex-wrap: wrap; gap: 0 1.2em; font-size: 0.85em; }
.legend i { display: inline-block; width: 0.8em; height: 0.8em; margin-right: 0.3em; }
.right { background: #0072b2; }
.wrong { background: #e69f00; }
.waiting { background: repeating-linear-gradient(135deg, #777 0 2px, #fff 2px 5px); }
.blank { background: #d5d5d5; }
.cause { border-left: 0.25em solid #e69f00; padding-left: 0.8em; margin: 1.2em 0; }
pre { font-size: 0.8em; background: #f4f4f4; padding: 0.6em 0.8em; margin: 0.4em 0; overflow-x: auto; }
* { print-color-adjust: exact; }
"""
KINDS = {"right": "full marks", "wrong": "lost marks", "waiting": "not marked yet", "blank": "not attempted"}


def report_page(sheets: list[SheetResult]) -> bytes:
    parts = ["<h1>How the class did</h1>"]
    if not sheets:
        parts.append("<p>No sheet has been graded yet.</p>")
    elif len(sheets) > 1:
        links = [f'<a href="#sheet-{n}">{escape(sheet.name)}</a>' for n, sheet in enumerate(sheets)]
        parts.append(f"<nav>{' · '.join(links)}</nav>")
    for n, sheet in enumerate(sheets):
        parts.append(sheet_section(sheet, f"sheet-{n}"))
    return page("How the class did", "\n".join(parts), STYLE)


def sheet_section(sheet: SheetResult, anchor: str) -> str:
    handed_in = f"Graded: {students(sheet.rows)}."
    if sheet.not_graded:
        handed_in += f" Left out, since their files could not be graded: {students(sheet.not_graded)}."
    legend = "".join(f'<span><i class="{kind}"></i>{words}</span>' for kind, words in KINDS.items())
    lines, sections = [], []
    for n, exercise in enumerate(sheet.exercises):
        link = f'<a href="#{anchor}-{n}">{title(exercise)}</a>'
        lines.append(f"<tr><td>{link}</td><td>{share_right(exercise)}</td><td>{bar(exercise)}</td></tr>")
        sections.append(f'<h3 id="{anchor}-{n}">{title(exercise)}</h3>\n{details(exercise)}')
    return "\n".join(
        [
            f'<h2 id="{anchor}">{escape(sheet.name)}</h2>',
            f'<p class="quiet">{handed_in}</p>',
            "<table>\n<tr><th>Exercise</th><th>Right</th><td></td></tr>",
            *lines,
            f'</table>\n<p class="legend">{legend}</p>',
            *sections,
        ]
    )


def title(exercise: ExerciseResult) -> str:
    return inline(exercise.heading or literal(exercise.name))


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


def bar(exercise: ExerciseResult) -> str:
    parts = [
        f'<span class="{kind}" style="flex: {count}"></span>' for kind, count in counts(exercise).items()
    ]
    return f'<div class="bar" role="img" aria-label="{in_words(exercise)}">{"".join(parts)}</div>'


def details(exercise: ExerciseResult) -> str:
    text = in_words(exercise)
    if exercise.is_written and exercise.scores:
        mean = number(round(statistics.mean(exercise.scores), 1))
        text += f" The marked answers have {mean} of {number(exercise.max_score)} points on average."
    parts = [f'<p class="quiet">{text}</p>', *map(cause_section, exercise.causes[:CAUSES_SHOWN])]
    if others := sum(cause.count for cause in exercise.causes[CAUSES_SHOWN:]):
        parts.append(f'<p class="quiet">Other mistakes: {students(others)}.</p>')
    if exercise.lowered:
        parts.append(
            f'<p class="quiet">Passed the test, but lost marks by hand: {students(exercise.lowered)}.</p>'
        )
    return "\n".join(parts)


def cause_section(cause: Cause) -> str:
    text = escape(cause.text) or "no cause was found, so these may be different mistakes."
    lines = cause.example.splitlines()
    if len(lines) > EXAMPLE_LINES:
        lines[EXAMPLE_LINES:] = ["..."]
    example = "<pre>" + escape("\n".join(lines)) + "</pre>" if lines else ""
    return f'<div class="cause"><p><strong>{students(cause.count)}:</strong> {text}</p>{example}</div>'


def students(count: int) -> str:
    return "1 student" if count == 1 else f"{count} students"
