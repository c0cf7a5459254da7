"""A pytest plugin that appends tests to each notebook that nbval collects.

nbval passes cleared outputs, skipped cells, sliders that fail further along, and prose that the
outputs contradict. The added tests run in the kernel that nbval has just used, so that no
notebook is executed twice.
"""

import runpy
from pathlib import Path

import nbformat
import pytest
from nbval.plugin import IPyNbFile

HERE = Path(__file__).parent
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if isinstance(collector, IPyNbFile) and report.passed:
        first = InKernel.from_parent(collector, name="results are kept", call="['keep_results']()")
        report.result = [first, *report.result, *guards(collector)]
    return report


def guards(notebook):
    folder = notebook.path.parent.name
    if folder == "exercises":  # Sheets are handed out without outputs or conclusions.
        return
    claims = HERE / "conclusions" / f"{notebook.path.stem}.py"
    listed = runpy.run_path(str(claims)) if claims.exists() else {}
    quotes = listed.get("CLAIMS", {})
    yield StoredOutputs.from_parent(notebook, name="stored outputs", uncompared=listed.get("UNCOMPARED", ()))
    # A teacher's own lesson needs only its notebook. Ours have `course` metadata, and need conclusions.
    if quotes or folder == "solutions" or "course" in nbformat.read(notebook.path, as_version=4).metadata:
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
