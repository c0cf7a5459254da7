"""The pretrained features of a sheet's photos, which would otherwise be computed for every submission.

They are what the solution's own answers compute, so they hold no label. Each submission gets its own copy.
"""

import copy
import dataclasses
import shutil

from lecture_engine import cache

from ..cell_text import digest
from .run_sheet import Runner

SECONDS = 1800  # for a cell that computes them all


def ready_features(runner: Runner) -> dict[str, bytes]:
    """The files of a cache that holds them, by their paths in it. They are kept for the next run."""
    assignment = runner.assignment
    code = [cell.source for cell in assignment.solution.cells if cell.cell_type == "code"]
    if not assignment.source or not any("PretrainedFeatures(" in source for source in code):
        return {}
    basis = [code, assignment.tests_digest, assignment.course_digest]
    if any("LECTURE_SEED" in source for source in code):
        basis.append(str(runner.seed))
    folder = cache.folder() / "sheets" / digest(basis)
    if not (folder / "complete").exists():
        print(f"Computing the features of the photos of {assignment.name}")
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(mode=0o700, parents=True)
        patient = dataclasses.replace(runner, timeout=SECONDS, keeps_cache_in=folder)
        patient.run_solution(copy.deepcopy(assignment.solution))
        if any(folder.glob("features/*/*.npz")):
            (folder / "complete").touch()
    return {
        file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.glob("features/*/*.npz")
    }
