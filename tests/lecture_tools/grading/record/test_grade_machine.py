"""Any term at all, against a model of a few lines: no mark changes without a stated reason."""

import contextlib
import itertools
import tempfile
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from lecture_tools.grading.record.formgrader import Gradebook
from lecture_tools.notebook import files
from tests.helpers.tiny_sheet import cell, quiz, save
from tests.lecture_tools.grading.classroom import (
    SQUARE,
    answered,
    cubed,
    mark,
    marks_lines,
    run,
    save_marks,
    table,
    type_marks,
    without_kernels,
)

pytestmark = pytest.mark.grading

STUDENTS = st.sampled_from(["ann", "bob"])
# A version of a sheet: whether its code is right, its written answer, and a comment in its code.
QUIZZES = st.tuples(
    st.booleans(), st.sampled_from(["One reason.", "Another reason."]), st.sampled_from(["", "\n\n# Again."])
)
CUBES = st.tuples(st.booleans(), st.none(), st.just(""))
VERSIONS = {"quiz": QUIZZES | st.just("damaged"), "04_cubes": CUBES}
SCORE, KEY = 3, 8  # columns of marks.csv
WORK = st.sampled_from([list(VERSIONS), ["quiz"], ["04_cubes"]]).flatmap(
    lambda names: st.fixed_dictionaries({name: VERSIONS[name] for name in names})
)
DOWNLOADS = st.dictionaries(STUDENTS, WORK, min_size=1)


def notebook(sheet, version):
    if version == "damaged":
        return b"{"
    right, why, comment = version
    if sheet == "quiz":
        return answered(square=(SQUARE if right else "square = abs") + comment, why=why)
    return cubed() if right else cubed("cube = abs")


@contextlib.contextmanager
def stopped_at(step):
    """End the run just before its nth commit or file. What it has not committed is lost, as after a kill."""
    steps = itertools.count()

    def stopping(function):
        def stop(*arguments):
            if next(steps) >= step:
                raise KeyboardInterrupt
            return function(*arguments)

        return stop

    with (
        mock.patch.object(Gradebook, "commit", stopping(Gradebook.commit)),
        mock.patch.object(files, "write_file", stopping(files.write_file)),
    ):
        yield


class Term(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.stack = contextlib.ExitStack()
        self.root = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        self.stack.enter_context(without_kernels(self.root))
        self.source = save(quiz(), self.root / "private/quiz.ipynb").parent
        self.graded = {}  # (student, sheet): the version that counts
        self.scores = {}  # (student, written answer, its points): score
        self.comments = {}  # (student, written answer): comment
        self.overruled = {}  # (student, whether their square is right): score
        self.replaced = set()  # (student, sheet, version)
        self.downloads = []
        self.marked = set()  # since the last run
        self.points = 4  # of the written answer
        self.old_copies = []  # of marks.csv

    def teardown(self):
        self.stack.close()

    @initialize(version=QUIZZES, download=DOWNLOADS)
    def first_weeks(self, version, download):
        """Marks are at stake from the start, even in a short term."""
        self.grade(
            {"ann": {"quiz": version}, "bob": {"quiz": (True, "A third.", "")}}, None, None, source=True
        )
        self.grade(download, None, None)

    @rule(
        download=DOWNLOADS,
        sheet=st.sampled_from([None, "quiz", "04_cubes"]),
        stop=st.none() | st.integers(0, 30),
    )
    def grade(self, download, sheet, stop, source=False, chosen=None):
        files = {
            f"{student}/{name}.ipynb": notebook(name, version)
            for student, work in download.items()
            for name, version in work.items()
        }
        options = ["--sheet", sheet] * bool(sheet) + ["--source", self.source] * source
        options += ["--student", chosen] if chosen else []
        named = {name for student, work in download.items() for name in work if chosen in (None, student)}
        if sheet and sheet not in named:  # It was mistyped, so nothing may change.
            assert run(self.root, files, *options) == 1
            self.marked.clear()
            self.compare()
            return
        self.downloads.append(download)
        if stop is not None:
            with stopped_at(stop):
                assert run(self.root, files, *options) in (0, 130)
        assert run(self.root, files, *options) == 0

        single = len({name for work in download.values() for name in work}) == 1
        for student, work in download.items():
            for name, version in work.items():
                allowed = name == sheet if sheet else single or (student, name) not in self.graded
                allowed &= student == chosen if chosen else (student, name, version) not in self.replaced
                if allowed and version != "damaged":
                    if (student, name) in self.graded:
                        self.replaced.add((student, name, self.graded[student, name]))
                    self.graded[student, name] = version
        self.marked.clear()
        self.compare()
        self.old_copies.append(table(self.root, "marks.csv"))

    @rule(points=st.sampled_from([2, 4, 6]))
    def change_the_points(self, points):
        """The download holds Bob's sheet alone, but the new points hold for the whole class."""
        solution = quiz()
        cell(solution, "why").metadata.nbgrader.points = self.points = points
        save(solution, self.source / "quiz.ipynb")
        self.grade({"bob": {"quiz": self.graded["bob", "quiz"]}}, "quiz", None)

    @rule(index=st.integers(0, 20), student=STUDENTS, score=st.sampled_from([None, 0.75, 1.25]))
    def edit_an_old_copy(self, index, student, score):
        """The run stops and changes nothing, or else the edit overwrites only a mark that the copy shows."""
        self.grade(self.downloads[-1], None, None)
        old = self.old_copies[index % len(self.old_copies)]
        shown, present = (
            next(r for r in rows if (r["student"], r["exercise"]) == (student, "why"))
            for rows in (old, self.old_copies[-1])
        )
        score = None if shown["score"] == str(score) else score
        type_marks(self.root, {(student, "quiz", "why"): {"score": score}} if score else {}, old)
        if run(self.root, {"bob/a.ipynb": notebook("quiz", self.graded["bob", "quiz"])}) == 1:
            assert old != self.old_copies[-1]
            (self.root / "out/marks.csv").unlink()
        elif score:
            place = student, shown["answer"], self.points
            assert shown["max_score"] == present["max_score"]
            assert self.scores.get(place) in (score, float(shown["score"]) if shown["score"] else None)
            self.scores[place] = score
        self.grade(self.downloads[-1], None, None)

    @rule(index=st.integers(0, 20), sheet=st.sampled_from([None, "quiz"]), chosen=st.none() | STUDENTS)
    def replay_an_old_download(self, index, sheet, chosen):
        download = self.downloads[index % len(self.downloads)]
        self.grade(download, sheet, None, chosen=chosen if chosen in download else None)

    @rule(student=STUDENTS, score=st.sampled_from([0.5, 1]), typed=st.booleans(), again=QUIZZES)
    def overrule_a_test_and_get_the_sheet_again(self, student, score, typed, again):
        self.grade(self.downloads[-1], None, None)  # so that marks.csv shows what there is to overrule
        if typed:
            type_marks(self.root, {(student, "quiz", "square"): {"score": score}})
        else:
            mark(self.root, student, "square_check", score)
        self.overruled[student, self.graded[student, "quiz"][0]] = score
        self.grade({student: {"quiz": again}}, None, None)

    @rule(column=st.integers(0, KEY), descending=st.booleans())
    def sort_the_table_with_its_header(self, column, descending):
        save_marks(self.root, sorted(marks_lines(self.root), key=lambda r: r[column], reverse=descending))
        self.grade(self.downloads[-1], None, None)

    @rule(damage=st.sampled_from(["keys stay behind", "filled down", "1,5", "cut short", "doubled column"]))
    def damage_the_table(self, damage):
        """The run stops and writes no mark. Once the damage is undone, all that was typed counts."""
        whole, lines = marks_lines(self.root), marks_lines(self.root)
        rows = [row for row in lines if row[KEY] != "key"]
        rows[-1][SCORE] = "0.25"
        if damage == "keys stay behind":
            for row, key in zip(rows, [row[KEY] for row in reversed(rows)]):
                row[KEY] = key
        elif damage == "filled down":
            rows[-1][KEY] = rows[-2][KEY]
        elif damage == "1,5":
            rows[-1][SCORE : SCORE + 1] = "1", "5"
        elif damage == "cut short":
            del rows[-1][SCORE + 1 :]
        else:
            lines = [[*row, row[SCORE]] for row in lines]
        save_marks(self.root, lines)
        assert run(self.root, {"ann/a.ipynb": answered()}) == 1
        assert marks_lines(self.root) == lines
        save_marks(self.root, whole)
        self.grade(self.downloads[-1], None, None)

    @rule(version=QUIZZES)
    def move_the_source(self, version):
        self.source = self.source.rename(self.source.with_name(f"{self.source.name}2"))
        self.grade({"bob": {"quiz": version}}, None, None, source=True)

    @precondition(lambda self: self.graded)
    @rule(
        student=STUDENTS,
        score=st.sampled_from([0.5, 1.5, 2]),
        comment=st.sampled_from(["Good.", "Why?"]),
        typed=st.booleans(),
    )
    def mark_by_hand(self, student, score, comment, typed):
        if (student, "quiz") not in self.graded or student in self.marked:
            return
        if typed:
            type_marks(self.root, {(student, "quiz", "why"): {"score": score, "comment": comment}})
        else:
            mark(self.root, student, "why", score, comment)
        self.marked.add(student)
        why = self.graded[student, "quiz"][1]
        self.scores[student, why, self.points], self.comments[student, why] = score, comment

    def compare(self):
        expected, comments = {}, {}
        for (student, sheet), (right, why, _) in self.graded.items():
            if sheet == "quiz":
                score = self.scores.get((student, why, self.points))
                comments[student] = self.comments.get((student, why), "")
                was_overruled = any(who == student for who, _ in self.overruled)
                square = self.overruled.get((student, right), None if was_overruled else 2 * right)
                status = "needs_marking" if None in (score, square) else "graded"
                expected[student, sheet] = 1 + (square or 0) + (score or 0), status
            else:
                expected[student, sheet] = 5 * right, "graded"
        rows = [row for row in table(self.root) if row["score"]]
        assert {(r["student"], r["assignment"]): (float(r["score"]), r["status"]) for r in rows} == expected
        assert {
            r["student"]: r["comment"] for r in table(self.root, "marks.csv") if r["exercise"] == "why"
        } == comments

        # The history leads without a gap to each mark, and gives a reason for each step.
        told = {}
        for change in table(self.root, "history.csv"):
            key = change["student"], change["assignment"]
            assert change["reason"] and change["before"] == told.get(key, "")
            told[key] = change["after"]
        assert all(told[row["student"], row["assignment"]].split()[0] == row["score"] for row in rows)
        assert {path.name for path in self.root.glob("out/kept/**/*.*")} <= {"marks.csv"}


TestTerm = Term.TestCase
TestTerm.settings = settings(
    max_examples=12,
    stateful_step_count=10,
    deadline=None,
    derandomize=True,
    phases=[Phase.generate],  # shrinking a whole term takes minutes
    suppress_health_check=list(HealthCheck),
)
