"""The judge: a process outside the sandbox that runs the teacher's cells for one sheet.

It holds the hidden tests, the private files, the checks and the seed. It starts the student's process, and is
the only one that reads its messages. So no result, however odd, can harm the grader.
"""

import contextlib
import io
import os
import pickle
import subprocess
from collections.abc import Iterator, Mapping
from typing import Any
from unittest import mock

from lecture_engine.checks.find_exercise import find
from lecture_engine.checks.short_cause import short_cause
from lecture_lib import checks

from .cell_shell import CellShell
from .given_data import digest_of
from .handles import Handle, is_instance
from .judge_messages import Findings, Outside, Setup
from .opened_files import OpenedFiles
from .plain_data import builtin_kind
from .random_numbers import drawing_from, fix_random_numbers, random_state
from .sandboxed_answer import SandboxedAnswer
from .student_link import StudentLink

PUBLIC_SEED = "-1"  # for a `verify` that the student's process calls; --seed cannot choose it
CHECKS = {name: getattr(checks, name) for name in ("check", "verify", "solved", "progress")}


class Judge:
    """The grader calls `start` once, and then a method whose name begins with `run_` for each cell."""

    def start(self, setup: Setup) -> str:
        """Returns why the student's process did not start, or an empty string."""
        pipes: dict[str, Any] = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        process = subprocess.Popen(
            setup.command,
            cwd=setup.student_folder,
            env=setup.student_variables,
            start_new_session=True,
            **pipes,
        )
        os.chdir(setup.folder)
        os.environ.update(setup.variables)
        self.shell = CellShell.started()
        self.shell.user_ns["isinstance"] = is_instance
        self.opened = OpenedFiles(setup.watch, setup.file_names) if setup.watch else None
        self.failed_verify: tuple[str, Any] | None = None
        self.doubt = ""
        fix_random_numbers()
        self.given_state = random_state()  # The given cells draw apart from the tests, whose seed is secret.
        self.given: dict[str, Any] = {}  # what the given cells have defined
        for name in CHECKS:
            setattr(checks, name, getattr(self, name))

        assert process.stderr is not None
        self.link = StudentLink(process, setup.data_origins, self.ask_checks)
        try:
            self.link.channel.receive(0)
        except EOFError:
            return process.stderr.read().decode(errors="replace").strip().rpartition("\n")[2] or "it ended"
        self.link.request("set_up", setup.student_files, str(setup.watch or ""))
        if setup.is_confined:
            self.link.request("limit_processes")
        return ""

    def run_inside(
        self, source: str, is_test: bool = False, keep_going: bool = False, state: bytes | None = None
    ) -> Findings:
        """Run a cell in the student's process."""
        self.link.errors.clear()
        reply = self.link.request("run_cell", source, is_test, keep_going, state)
        with self.link.ending_on_nonsense():
            for error in reply["errors"]:
                self.link.error_from(error)
            findings = Findings(list(reply["outputs"]), described(self.link.errors))
            findings.opened_inside = set(map(str, reply["opened"]))
        findings.opened_outside = self.opened_here()
        return findings

    def run_given(self, cell: Outside) -> Findings:
        """Run a given cell here and in the student's process, or hand its names over to that process."""
        names, state = self.shell.user_ns, self.given_state
        # What a hidden test has put under one of these names must not reach the student through this cell.
        names.update({name: self.given[name] for name in cell.given_names if name in self.given})
        self.take_from_student(cell.students_names)
        taken = {name: digest_of(names[name]) for name in cell.students_names & names.keys()}
        with drawing_from(state) as left:
            result = self.shell.run_source(cell.source, is_test=True)  # As in a test, nothing is drawn.
        (self.given_state,) = left
        defined_here = {name: names[name] for name in cell.defines if name in names}
        self.given |= defined_here
        if not cell.works_an_answer:
            for name, value in defined_here.items():
                if isinstance(value, type) and value.__module__ == "__main__":
                    self.link.given_classes[value] = name
            return self.run_inside(cell.source, state=state)
        for name in sorted((cell.defines | cell.students_names) & names.keys()):
            if name in cell.defines or digest_of(names[name]) != taken.get(name):
                with contextlib.suppress(pickle.PicklingError, TypeError):  # such as an open file
                    self.link.request("define", name, names[name])
        return self.with_opened_files(Findings(result.outputs, described(result.errors)))

    def run_imports(self, source: str) -> None:
        self.shell.run_source(source, keep_going=True)

    def run_test(self, cell: Outside) -> Findings:
        """Run a test here. Only its `students_names` come from the student's process."""
        values = self.take_from_student(cell.students_names)
        # A function gets its data from the test. Any other answer may have been computed from changed data.
        changed_data = {} if all(map(callable, values)) else self.changed_data(cell.given_names)
        self.failed_verify, self.doubt = None, ""
        result = self.shell.run_source(cell.source, is_test=True)

        raised = self.link.errors
        if result.errors and not self.failed_verify:  # The test may have asked for such an error.
            raised = [error for error in raised if not isinstance(error, OSError)]
        findings = Findings(result.outputs, described(raised + result.errors), doubt=self.doubt)
        findings.changed_data, findings.is_inexact = changed_data, self.link.is_inexact
        if result.errors and isinstance(result.errors[0], checks.Unsure):
            findings.doubt = str(result.errors[0])
        if self.failed_verify:
            findings.doubt, findings.cause = "", self.cause_of(*self.failed_verify)
        findings.gave_handle = self.link.gave_handle
        return self.with_opened_files(findings)

    def take_from_student(self, wanted: set[str]) -> list[Any]:
        """Give these names the student's values, and return the values of those that the student has."""
        names = self.shell.user_ns
        self.link.errors.clear()
        self.link.is_inexact = False
        for name in sorted(wanted):
            try:
                names[name] = self.link.look_up(name)
            except KeyError:
                names.pop(name, None)
        return [names[name] for name in wanted if name in names]

    def changed_data(self, given_names: set[str]) -> dict[str, bool]:
        changed = {}
        for name in sorted(given_names & self.given.keys()):
            if ours := digest_of(self.given[name]):
                theirs = self.link.request("describe_data", name)
                if theirs.get("digest", ours) != ours:
                    changed[name] = bool(theirs.get("is_same_object"))
        return changed

    def with_opened_files(self, findings: Findings) -> Findings:
        if self.opened:
            findings.opened_inside = set(self.link.request("opened_files")["opened"])
            findings.opened_outside = self.opened_here()
        return findings

    def opened_here(self) -> set[str]:
        return set(self.opened.since_last_call()) if self.opened else set()

    def cause_of(self, name: str, answer: Any) -> str:
        try:
            return short_cause(find(name), answer)
        except Exception:  # A strange result must not cost more than its own mark.
            return ""

    # The cells that run here get these four in place of the library's, which know nothing of handles.

    def check(self, name: str, answer: Any) -> None:
        CHECKS["check"](name, self.as_answer(answer))

    def verify(self, name: str, answer: Any) -> None:
        answer = self.as_answer(answer)
        try:
            CHECKS["verify"](name, answer)
        except checks.Unsure as unsure:
            self.doubt = str(unsure)  # even if the test catches the error, to give partial credit
            raise
        except AssertionError:
            self.failed_verify = self.failed_verify or (name, answer)
            raise

    def solved(self, answers: Mapping[str, Any], *names: str) -> bool:
        return CHECKS["solved"]({key: self.as_answer(value) for key, value in answers.items()}, *names)

    def progress(self, answers: Mapping[str, Any], lesson: str) -> None:
        CHECKS["progress"]({key: self.as_answer(value) for key, value in answers.items()}, lesson)

    def as_answer(self, value: Any) -> Any:
        return SandboxedAnswer(self.link, value) if isinstance(value, Handle) and callable(value) else value

    def ask_checks(
        self, function: str, arguments: tuple[Any, ...], keywords: dict[str, Any]
    ) -> tuple[str, Any]:
        """The student's process has called one of the four. Returns what it prints, and its value."""
        if function not in CHECKS:
            raise ValueError(f"the checks have no function {function}")
        with self.as_at_home(), contextlib.redirect_stdout(io.StringIO()) as printed:
            value = getattr(self, function)(*arguments, **keywords)
        return printed.getvalue(), value

    @contextlib.contextmanager
    def as_at_home(self) -> Iterator[None]:
        """Such a call gets no hidden input of this class, and has no part in the mark."""
        found = self.failed_verify, self.doubt
        try:
            with mock.patch.dict(os.environ, LECTURE_SEED=PUBLIC_SEED):
                yield
        finally:
            self.failed_verify, self.doubt = found


def described(errors: list[BaseException]) -> list[tuple[type[BaseException], str]]:
    """Each error's nearest built-in class and its text. Unlike the errors, these can be pickled."""
    return list(dict.fromkeys((builtin_kind(error), str(error)[:300]) for error in errors))
