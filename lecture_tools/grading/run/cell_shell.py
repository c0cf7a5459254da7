"""Running a notebook's cells in this process. IPython supplies the magics and the rich outputs.

A Jupyter kernel would do the same, but starting one takes longer than all the rest of grading a sheet.
"""

import ast
import contextlib
import inspect
import io
import sys
import traceback
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from numbers import Real
from typing import Any

from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display
from traitlets.config import Config

from lecture_engine.contest_scores import Points

OUTPUTS_PER_CELL = 50
PRINTED_PER_CELL = 10_000  # characters
CHARACTERS_PER_ERROR = 1000


@dataclass
class CellResult:
    outputs: list[dict[str, Any]] = field(default_factory=list)  # in the format of a notebook
    errors: list[BaseException] = field(default_factory=list)
    room_to_print: int = PRINTED_PER_CELL

    def add(self, output_type: str, **content: Any) -> None:
        if len(self.outputs) < OUTPUTS_PER_CELL:
            self.outputs.append({"output_type": output_type, **content})

    def add_printed(self, stream: str, text: str) -> None:
        if self.room_to_print <= 0:
            return
        if len(text) >= self.room_to_print:
            text = f"{text[: self.room_to_print]}\n[output cut]\n"
        self.room_to_print -= len(text)
        if self.outputs and self.outputs[-1].get("name") == stream:
            self.outputs[-1]["text"] += text
        else:
            self.add("stream", name=stream, text=text)

    def add_error(self, error: BaseException) -> None:
        if not self.errors:  # The first error decides a test's mark, so it always gets a place.
            del self.outputs[OUTPUTS_PER_CELL - 1 :]
        if len(self.errors) < OUTPUTS_PER_CELL:
            self.errors.append(error)
        steps = [step for step in traceback.extract_tb(error.__traceback__) if step.filename.startswith("<")]
        lines = [f"line {step.lineno}: {step.line}"[:CHARACTERS_PER_ERROR] for step in steps[-5:]]
        name, text = type(error).__name__, str(error)[:CHARACTERS_PER_ERROR]
        self.add("error", ename=name, evalue=text, traceback=[*lines, f"{name}: {text}"])


class PrintedText(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, shell: "CellShell", name: str) -> None:
        self.shell, self.name = shell, name

    def write(self, text: str) -> int:
        self.shell.result.add_printed(self.name, text)
        return len(text)


class Publisher(DisplayPublisher):
    def publish(self, data: Any, metadata: Any = None, *others: Any, **options: Any) -> None:
        self.shell.result.add("display_data", data=data, metadata=metadata or {})

    def clear_output(self, wait: bool = False) -> None:
        """The teacher's copy keeps all that was shown."""


class CellShell(InteractiveShell):
    result = CellResult()

    @classmethod
    def started(cls) -> "CellShell":
        """The shell of this process. From now on it collects all that is printed or displayed."""
        shell = cls.instance(
            config=Config({"HistoryManager": {"enabled": False}}), display_pub_class=Publisher
        )
        shell.automagic = False  # or a bare `pip install x` would install into the teacher's Python
        shell.user_ns.update(exit=sys.exit, quit=sys.exit)
        # Figures are always drawn into the notebook, whichever backend a cell asks for.
        shell.register_magic_function(lambda line: None, magic_name="matplotlib")
        sys.stdout, sys.stderr = PrintedText(shell, "stdout"), PrintedText(shell, "stderr")
        sys.path.insert(0, "")
        return shell

    def enable_gui(self, gui: Any = None) -> None:
        """There is no screen."""

    def showtraceback(self, *arguments: Any, **options: Any) -> None:
        """IPython calls this for an error inside a magic such as %%capture."""
        if error := sys.exception():
            self.result.add_error(error)

    @contextlib.contextmanager
    def collecting(self) -> Iterator[CellResult]:
        outer, self.result = self.result, CellResult()
        try:
            yield self.result
        finally:
            self.result = outer

    def run_source(self, source: str, is_test: bool = False, keep_going: bool = False) -> CellResult:
        """Run one cell. With `keep_going`, a statement that fails does not stop those below it."""
        with self.collecting() as result, self.builtin_trap:
            try:
                code = self.transform_cell(source)
                name = self.compile.cache(code)
                statements = self.compile.ast_parse(code, name).body
            except Exception as error:  # Mostly a SyntaxError, but IPython's transformers raise others too.
                result.add_error(error)
                return result
            for statement in statements:
                try:
                    value = self.run_statement(statement, name)
                    if statement is statements[-1] and not code.rstrip().endswith(";"):
                        self.show_last_value(value, is_test)
                except BaseException as error:  # exit() must not end the process either.
                    result.add_error(error)
                    if not keep_going:
                        break
            self.events.trigger("post_execute")  # Matplotlib draws its figures now.
        return result

    def run_statement(self, statement: ast.stmt, file_name: str) -> Any:
        """Returns the statement's value, if it is an expression."""
        with self.compile.extra_flags(ast.PyCF_ALLOW_TOP_LEVEL_AWAIT):
            if isinstance(statement, ast.Expr):
                code = self.compile(ast.Expression(statement.value), file_name, "eval")
            else:
                code = self.compile(ast.Module([statement], []), file_name, "exec")
        value = eval(code, self.user_ns)
        return self.loop_runner(value) if code.co_flags & inspect.CO_COROUTINE else value

    def show_last_value(self, value: Any, is_test: bool) -> None:
        if not is_test:
            if value is not None:
                display(value)
        elif isinstance(value, Real | Decimal) and not isinstance(value, bool):
            # nbgrader reads this text as partial credit. For "np.float64(0.5)" it would give full marks.
            data = {"text/plain": repr(float(value))}
            metadata: dict[str, Any] = {"contest": value.details} if isinstance(value, Points) else {}
            self.result.add("execute_result", data=data, metadata=metadata, execution_count=None)
