"""`practice`: problems with fresh numbers, in a notebook."""

import html
import os
from typing import Any
from urllib.parse import quote

import ipywidgets

from lecture_engine.markdown_to_html import phrase

from . import fragments
from .browser_actions import ENTER_PRESSES_CHECK, Scroller, run_in_browser
from .catalog import course_kinds, lesson_notebook, select
from .description import Choice, Number, Problem, Written
from .drawing import Kind
from .session import WORDS, Session, Verdict, judge_choice, judge_number, judge_written

ADVICE = "choose Run ▸ Run All Cells."
# Only the browser can tell that the kernel has gone. It then gives each widget the class "disconnected".
STYLE = """<style>
.lecture-practice { max-width: 48em; }
.lecture-practice:not(.jupyter-widgets-disconnected) .lecture-stopped { display: none; }
.lecture-practice.jupyter-widgets-disconnected .lecture-live { display: none; }
.lecture-practice::before, .lecture-practice .jupyter-widgets::before { display: none; }
.lecture-practice .widget-html > .widget-html-content { font-size: 15px; line-height: 1.5; min-width: 0; }
.lecture-practice .widget-html-content p, .lecture-practice .formula { margin: 0.5em 0; }
.lecture-practice :is(.lecture-live, .lecture-reply, .lecture-solution) { scroll-margin: 0.5em; }
.lecture-practice h3 { margin: 0.5em 0 0; }
.lecture-practice math { font-family: "STIX Two Math", "Cambria Math", "DejaVu Math TeX Gyre", math; }
.lecture-practice table { border-collapse: collapse; margin: 0.5em 0; }
.lecture-practice :is(th, td) { border: 1px solid #999; padding: 0.15em 0.8em; text-align: center; }
.lecture-practice .widget-radio-box label { height: auto; font-size: 15px; line-height: 1.7; }
.lecture-practice .verdict { padding: 0.2em 0.7em; border-left: 4px solid #999; }
.lecture-practice .verdict.right { border-color: #0072b2; background: #0072b21f; }
.lecture-practice .verdict.wrong { border-color: #cc3311; background: #cc33111f; }
.lecture-practice .solution { padding: 0.1em 0.9em; border-left: 4px solid #e69f00; background: #e69f001a; }
</style>"""


def practice(*lessons: str | int) -> "Practice":
    """Show problems for pencil and paper, with new numbers each time: `practice("02", "07")`.

    Name lessons, or single kinds such as "07:posterior". With no name, all lessons are mixed.
    """
    kinds = select(lessons, course_kinds()) if lessons else list(course_kinds())
    return Practice(Session(kinds))


class AnswerBox:
    """One part's question, the place for its answer, and the verdict."""

    def __init__(self, part: Number | Choice, question: str) -> None:
        self.part = part
        if isinstance(self.part, Choice):
            labels = [phrase(option) for option in self.part.options]
            if any("<" in label for label in labels):  # A radio button's label cannot hold a formula.
                question += "".join(f"<p><b>Option {n}:</b> {text}</p>" for n, text in enumerate(labels, 1))
                labels = [f"Option {n}" for n in range(1, len(labels) + 1)]
            options = [html.unescape(label) for label in labels]
            self.field = ipywidgets.RadioButtons(options=options, value=None, layout={"width": "auto"})
        else:
            # Sent keystroke by keystroke, the end of an answer could arrive after the click on Check.
            self.field = ipywidgets.Text(
                placeholder="Your answer", continuous_update=False, layout={"width": "12em"}
            )
        self.feedback = ipywidgets.HTML(_dom_classes=["lecture-reply"])
        self.widgets = [ipywidgets.HTML(question), self.field, self.feedback]

    def check(self) -> Verdict:
        if isinstance(self.part, Choice):
            verdict = judge_choice(self.part, self.field.index)
        else:
            verdict = judge_number(self.part, self.field.value)
        self.feedback.value = as_html(verdict)
        return verdict


class RubricBox:
    """A written part. One check shows the model answer and the rubric, and the next counts the points."""

    def __init__(self, part: Written, question: str) -> None:
        self.part = part
        self.ticks = [
            ipywidgets.Checkbox(description=f"Line {number}", indent=False, layout={"flex": "0 0 6em"})
            for number in range(1, len(part.rubric) + 1)
        ]
        self.marking = ipywidgets.VBox()
        self.feedback = ipywidgets.HTML(as_html(Verdict("hint", WORDS["write"])))
        reply = ipywidgets.VBox([self.marking, self.feedback], _dom_classes=["lecture-reply"])
        self.widgets = [ipywidgets.HTML(question + fragments.axes(part)), reply]

    def check(self) -> Verdict:
        if self.marking.children:
            verdict = judge_written(self.part, [tick.value for tick in self.ticks])
        else:
            verdict = self.reveal()
        self.feedback.value = as_html(verdict)
        return verdict

    def reveal(self) -> Verdict:
        rows = [ipywidgets.HTML(f'<div class="solution">{fragments.worked_part(self.part)}</div>')]
        # A checkbox's label cannot hold a formula, so each line stands beside its box.
        for tick, line in zip(self.ticks, fragments.criteria(self.part), strict=True):
            rows.append(ipywidgets.HBox([tick, ipywidgets.HTML(line, layout={"flex": "1"})]))
        self.marking.children = rows
        return Verdict("hint", WORDS["mark"])


def box_for(problem: Problem, index: int) -> AnswerBox | RubricBox:
    part, question = problem.parts[index], fragments.question(problem, index)
    return RubricBox(part, question) if isinstance(part, Written) else AnswerBox(part, question)


def as_html(verdict: Verdict) -> str:
    return f'<p class="verdict {verdict.state}" role="status">{verdict.message}</p>'


class Practice:
    """Live in a running notebook, and a note that says how to start it anywhere else."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.boxes: list[AnswerBox | RubricBox] = []
        self.statement, self.solution, self.score = ipywidgets.HTML(), ipywidgets.HTML(), ipywidgets.HTML()
        self.link = ipywidgets.Output()  # Jupyter opens a link to a notebook only from a real output.
        self._parts, self._scroller = ipywidgets.VBox(), Scroller()
        self.buttons = {}
        actions = {"Check": self.check, "Show the solution": self.solve, "Another problem": self.another}
        for name, action in actions.items():
            self.buttons[name] = ipywidgets.Button(description=name)
            self.buttons[name].on_click(action)
        self.buttons["Check"].button_style = "primary"
        self.buttons["Check"].add_class("lecture-check")
        row = ipywidgets.HBox([*self.buttons.values(), self.score], layout={"flex_flow": "row wrap"})
        solution_and_link = ipywidgets.VBox([self.solution, self.link], _dom_classes=["lecture-solution"])
        live = ipywidgets.VBox(
            [self.statement, self._parts, row, solution_and_link], _dom_classes=["lecture-live"]
        )
        stopped = ipywidgets.HTML(
            f"{STYLE}The problems stopped with the kernel. To go on, {ADVICE}",
            _dom_classes=["lecture-stopped"],
        )
        enter_key = ipywidgets.HTML(run_in_browser(ENTER_PRESSES_CHECK), layout={"display": "none"})
        self._box = ipywidgets.VBox(
            [stopped, live, enter_key, self._scroller.widget], _dom_classes=["lecture-practice"]
        )
        self._show_problem()

    def check(self, _button: Any = None) -> None:
        verdicts = [box.check() for box in self.boxes]
        self.session.record(verdicts)
        self._show_score()
        unfinished = [index for index, verdict in enumerate(verdicts) if verdict.state != "right"]
        self._scroller.show("lecture-reply", unfinished[0] if unfinished else len(verdicts) - 1)

    def solve(self, _button: Any = None) -> None:
        self.session.miss()
        for box in self.boxes:
            if isinstance(box, RubricBox) and not box.marking.children:
                box.check()
        if any(isinstance(box, AnswerBox) for box in self.boxes):  # A written part shows its own solution.
            solution = fragments.worked_solution(self.session.problem)
            self.solution.value = f'<div class="solution">{solution}</div>'
        link = {"text/markdown": link_to_lesson(self.session.kind)}
        self.link.outputs = ({"output_type": "display_data", "data": link, "metadata": {}},)
        self._show_score()
        self._scroller.show("lecture-solution" if self.solution.value else "lecture-reply")

    def another(self, _button: Any = None) -> None:
        self.session.another()
        self._show_problem()
        self._scroller.show("lecture-live", block="start")

    def _show_problem(self) -> None:
        kind, problem = self.session.kind, self.session.problem
        heading = f"<h3>Lesson {kind.lesson} · {phrase(kind.title)}</h3>"
        self.statement.value = heading + fragments.statement(problem)
        self.solution.value, self.link.outputs = "", ()
        old_widgets = self._parts.children
        self.boxes = [box_for(problem, index) for index in range(len(problem.parts))]
        self._parts.children = [widget for box in self.boxes for widget in box.widgets]
        for widget in old_widgets:
            widget.close()

    def _show_score(self) -> None:
        if self.session.tried:
            self.score.value = f"&emsp;Right at the first try: {self.session.solved} of {self.session.tried}"

    def _repr_mimebundle_(self, **_options: Any) -> dict[str, Any]:
        # Spelled out, since Colab's ipywidgets 7 has no method that returns it.
        view = {"version_major": 2, "version_minor": 0, "model_id": self._box.model_id}
        note = f"The problems appear here when the notebook runs. To start, {ADVICE}"
        return {"application/vnd.jupyter.widget-view+json": view, "text/markdown": note, "text/plain": note}


def link_to_lesson(kind: Kind) -> str:
    """Markdown that leads to the section that teaches a kind."""
    notebook = lesson_notebook(kind)
    anchor = quote(kind.section.replace(" ", "-"), safe="':,?")
    address = f"{notebook.name}#{anchor}"
    # A published notebook has no lessons beside it. Its first cell says where they are.
    if pattern := os.environ.get("LECTURE_LESSON_ADDRESS"):
        address = pattern.format(quote(notebook.stem))
    return f"Read more in [lesson {kind.lesson}, “{kind.section}”]({address})."
