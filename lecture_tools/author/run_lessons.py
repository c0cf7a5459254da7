"""`lecture run`: execute every lesson without a browser."""

from pathlib import Path

from ..dataset_option import checked_dataset
from ..notebook import files


def run(out: Path, dataset: str | None) -> None:
    files.refuse_foreign(out, "run")  # Before the slow imports, and before any data is downloaded.

    from ..notebook.execute import execute
    from ..notebook.needed_weights import lacks_weights, say_so

    lessons, companions = files.lessons(), files.companions()
    source = checked_dataset(dataset)
    files.claim_output(out, "run", [path.name for path in lessons] + [path.parts[0] for path in companions])
    for lesson in lessons:  # or an interrupted run would leave results from two data sets side by side
        (out / lesson.name).unlink(missing_ok=True)
    for companion in companions:
        files.write_file(out / companion, (files.course_folder() / companion).read_bytes())

    failures = []
    for lesson in lessons:
        notebook = files.read_notebook(lesson)
        if lacks_weights(notebook):
            say_so(lesson, "is left out")
            continue
        try:
            execute(notebook, lesson, source)
        except ValueError as error:
            failures.append(str(error))
        files.write_notebook(notebook, out / lesson.name)
    print(f"The results are in {out}")
    if failures:
        raise ValueError("\n".join([f"{len(failures)} of {len(lessons)} lessons failed", *failures]))
