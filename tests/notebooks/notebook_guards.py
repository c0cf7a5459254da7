"""A pytest plugin that appends tests to each notebook that nbval collects.

nbval passes cleared outputs, skipped cells, sliders that fail further along, and prose that the
outputs contradict. The added tests run in the kernel that nbval has just used, so that no
notebook is executed twice.

With --check-refreshed, they also fail on what `lecture refresh --check` would find. That is an option,
since the pixels of a figure are the same only under the pinned Matplotlib.
"""

import copy
import runpy
from pathlib import Path

import nbformat
import pytest
from nbval.plugin import IPyNbFile

from lecture_tools.author import refresh
from lecture_tools.notebook.execute import name_cell, tidy
from lecture_tools.notebook.files import read_notebook

HERE = Path(__file__).parent
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def pytest_addoption(parser):
    parser.addoption(
        "--check-refreshed", action="store_true", help="also fail on stale figures and sheets, and dead links"
    )


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if isinstance(collector, IPyNbFile) and report.passed:
        first = InKernel.from_parent(collector, name="results are kept", call="['keep_results']()")
        report.result = [first, *report.result, *guards(collector, report.result)]
    return report


def guards(notebook, cell_tests):
    folder = notebook.path.parent.name
    if folder == "exercises":  # Sheets are handed out without outputs or conclusions.
        return
    claims = HERE / "conclusions" / f"{notebook.path.stem}.py"
    listed = runpy.run_path(str(claims)) if claims.exists() else {}
    quotes = listed.get("CLAIMS", {})
    yield StoredOutputs.from_parent(notebook, name="stored outputs", uncompared=listed.get("UNCOMPARED", ()))
    if notebook.config.getoption("--check-refreshed"):
        yield Figures.from_parent(notebook, name="figures are as stored", cell_tests=cell_tests)
        yield Refreshed.from_parent(notebook, name="is refreshed")
    # A teacher's own lesson needs only its notebook. Ours have `course` metadata, and need conclusions.
    if quotes or folder == "solutions" or "course" in notebook.nb.metadata:
        yield Quotes.from_parent(notebook, name="conclusions are listed", quotes=quotes)
    files = f"{str(notebook.path)!r}, {str(claims)!r}"
    calls = {f"conclusion: {q}": f"['conclusion'](globals(), {files}, {q!r})" for q in quotes}
    if folder == "notebooks":
        calls["figures fit their frames"] = "['figures'](Out)"
        calls["sliders draw at both ends"] = "['sliders'](Out)"
    for name, call in calls.items():
        yield InKernel.from_parent(notebook, name=name, call=call)


def faults(cell, uncompared):
    """Why nbval's comparison of this code cell would prove less than it seems to."""
    switches = f"{cell.source} {cell.metadata.get('tags', [])}".upper().replace("-", "_")
    if cell.execution_count is None:
        yield "was not executed, so nbval compares nothing"
    if "NBVAL_SKIP" in switches or "RAISES_EXCEPTION" in switches:
        yield "is skipped by nbval, or allowed to fail"
    if "NBVAL_IGNORE_OUTPUT" in switches and cell.id not in uncompared:
        yield f"has its output ignored; if it shows a timing or a version, add {cell.id!r} to UNCOMPARED"
    if "NBVAL_IGNORE_OUTPUT" not in switches and cell.id in uncompared:
        yield f"is compared, so take {cell.id!r} out of UNCOMPARED"
    for output in cell.outputs:
        data = output.get("data", {})
        if output.output_type == "error" or output.get("name") == "stderr":
            yield "stores an error or a warning"
        if WIDGET_VIEW in data:
            yield "stores a widget view"
        if "image/png" in data and data.get("text/plain", "<").startswith("<"):
            yield "has a figure with no alt text"


class Guard(pytest.Item):
    def reportinfo(self):
        return self.path, 0, f"{self.path.name}: {self.name}"


class StoredOutputs(Guard):
    """`uncompared` holds the ids of exactly those cells whose output nbval may ignore."""

    def __init__(self, *, uncompared, **options):
        super().__init__(**options)
        self.uncompared = set(uncompared)

    def runtest(self):
        cells = enumerate(nbformat.read(self.path, as_version=4).cells, 1)
        code = {n: cell for n, cell in cells if cell.cell_type == "code" and cell.source}
        found = [f"cell {n} {fault}" for n, cell in code.items() for fault in faults(cell, self.uncompared)]
        gone = self.uncompared - {cell.id for cell in code.values()}
        found += [f"UNCOMPARED lists {name!r}, which is no code cell's id" for name in sorted(gone)]
        if found:
            pytest.fail("\n".join([*found, "Mend the cell, then run: lecture refresh"]), pytrace=False)


class Figures(Guard):
    """The figures that nbval's cells have just drawn equal the stored ones, pixel by pixel."""

    def __init__(self, *, cell_tests, **options):
        super().__init__(**options)
        self.cell_tests = cell_tests

    def runtest(self):
        found = []
        for test in self.cell_tests:
            if test.test_outputs is None:
                pytest.fail(f"{test.name} has not run; select the whole notebook", pytrace=False)
            if test.options["check"] and (fault := figure_fault(test.cell, test.test_outputs)):
                number = self.parent.nb.cells.index(test.cell) + 1
                found.append(f"{name_cell(self.path, number, test.cell)}: {fault}")
        if found:
            pytest.fail("\n".join([*found, "Run: lecture refresh"]), pytrace=False)


def figure_fault(cell, fresh_outputs):
    stored, fresh = refresh.figures(cell), refresh.figures(nbformat.from_dict({"outputs": fresh_outputs}))
    if len(stored) != len(fresh):
        return f"it stores {len(stored)} figures, but draws {len(fresh)}"
    for old, new in zip(stored, fresh):
        if refresh.drawn_by(old) != refresh.drawn_by(new):
            return f"its figure was stored by {refresh.drawn_by(old)}, but drawn by {refresh.drawn_by(new)}"
        if refresh.pixels_differ(old, new):
            return "the stored figure is stale"
    return ""


class Refreshed(Guard):
    """The metadata, the execution counts and a solution's sheet are as `lecture refresh` leaves them."""

    def runtest(self):
        stored = read_notebook(self.path)
        expected = copy.deepcopy(stored)
        tidy(expected)
        executed = [cell for cell in expected.cells if cell.cell_type == "code" and cell.source.strip()]
        for count, cell in enumerate(executed, 1):
            cell.execution_count = count
        found = [f"{what}; run `lecture refresh`" for what in refresh.stale(stored, expected, self.path)]
        if self.path.parent.name == "solutions":
            found += refresh.refresh_sheet(stored, self.path, check=True)
        if found:
            pytest.fail("\n".join(found), pytrace=False)


class Quotes(Guard):
    """Each tested conclusion still stands in the notebook, word for word."""

    def __init__(self, *, quotes, **options):
        super().__init__(**options)
        self.quotes = list(quotes)

    def runtest(self):
        if not self.quotes:
            pytest.fail(f"list its claims in tests/notebooks/conclusions/{self.path.stem}.py", pytrace=False)
        cells = nbformat.read(self.path, as_version=4).cells
        text = " ".join(" ".join(cell.source for cell in cells).replace("*", "").split())
        if missing := [quote for quote in self.quotes if quote not in text]:
            pytest.fail(f"the notebook no longer says: {missing}", pytrace=False)


class InKernel(Guard):
    """Calls a function of in_kernel.py where the lesson's variables are."""

    def __init__(self, *, call, **options):
        super().__init__(**options)
        self.code = f"__import__('runpy').run_path({str(HERE / 'in_kernel.py')!r}){call}"

    def runtest(self):
        reply = self.parent.kernel.kc.execute(self.code, silent=True, reply=True, timeout=300)["content"]
        if reply["status"] != "ok":
            pytest.fail(f"{reply.get('ename')}: {reply.get('evalue')}", pytrace=False)
