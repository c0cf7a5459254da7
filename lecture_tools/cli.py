"""The `lecture` command line.

Command NAME is the function NAME in its module, which is imported only when it is asked for. It gets
its options as keyword arguments, and raises ValueError or OSError for whatever the user can put right.
"""

import argparse
import importlib
import io
import sys
from collections.abc import Sequence

from .path_option import path

DEFAULT_TIMEOUT = 30  # seconds
MODULES = {
    "start": ".learner.start",
    "status": ".learner.status",
    "fetch": ".learner.fetch",
    "run": ".author.run_lessons",
    "refresh": ".author.refresh",
    "assign": ".author.assign",
    "contest": ".author.contest.make_contest",
    "grade": ".grading.grade",
    "drop": ".grading.drop",
    "quiz": ".quiz.make_quiz",
    "site": ".site.build_site",
}


def seconds(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 86400:
        raise argparse.ArgumentTypeError(f"give a whole number of seconds from 1 to 86400, not {text!r}")
    return int(text)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="lecture", description="Open, publish and grade the course.")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    dataset = "fashion (the default), cifar10, or the path of CIFAR-10 or of a folder of photos"

    start = command("start", "copy the course to a folder of your own and open it in JupyterLab")
    status = command("status", "show which of your exercises are right, and where to go on")
    for learner in (start, status):
        learner.add_argument(
            "folder", nargs="?", default="my-course", type=path, metavar="FOLDER", help="default: my-course"
        )
    start.add_argument("--dataset", metavar="D", help=dataset)
    start.add_argument("--solutions", action="store_true", help="copy the solutions too")
    start.add_argument(
        "--fresh", metavar="NN", help="renew lesson NN and its sheet, or one file; keeps backups"
    )
    opening = start.add_mutually_exclusive_group()
    opening.add_argument("--no-open", action="store_true", help="copy only; do not start JupyterLab")
    opening.add_argument(
        "--hub", dest="for_hub", action="store_true", help="for a JupyterHub: start a student's server"
    )

    command("fetch", "download the weights that lesson 23 needs (88 MB)")

    run = command("run", "execute every lesson without a browser")
    run.add_argument("--out", required=True, type=path, metavar="FOLDER", help="where the results go")
    run.add_argument("--dataset", metavar="D", help=dataset)

    refresh = command("refresh", "for authors: execute notebooks in place, on the bundled data")
    refresh.add_argument(
        "notebooks", nargs="*", type=path, metavar="NOTEBOOK", help="default: all lessons and solutions"
    )
    refresh.add_argument("--check", action="store_true", help="write nothing, and fail on what is stale")

    assign = command("assign", "make exercise sheets from your own solution notebooks")
    assign.add_argument("source", type=path, metavar="SOURCE", help="a folder of solution notebooks")
    assign.add_argument("--out", required=True, type=path, metavar="FOLDER", help="where the sheets go")

    contest = command("contest", "write a private, graded contest from your own table or photos")
    contest.add_argument(
        "data", type=path, metavar="DATA", help="a CSV file, a workbook or a folder of photos"
    )
    contest.add_argument("--out", required=True, type=path, metavar="SOURCE", help="your folder of solutions")
    contest.add_argument("--label", metavar="COLUMN", help="the column to predict")
    contest.add_argument("--name", metavar="NAME", help="the sheet's name (default: that of DATA)")
    contest.add_argument(
        "--seed", type=int, metavar="N", help="chooses the hidden examples (default: at random)"
    )
    for option, does in ("--ignore", "leave a column out"), ("--allow", "keep a column that looks unfair"):
        contest.add_argument(
            option, action="append", default=[], metavar="COLUMN", help=f"{does}; repeatable"
        )

    grade = command("grade", "mark a class's submissions, and write feedback and grades.csv")
    grade.add_argument(
        "submissions",
        type=path,
        metavar="SUBMISSIONS",
        help="a folder or zip with a subfolder per student, or a learning platform's download",
    )
    grade.add_argument("--out", required=True, type=path, metavar="FOLDER", help="where the results go")
    grade.add_argument("--source", type=path, metavar="S", help="a folder of your own solution notebooks")
    grade.add_argument("--seed", type=int, metavar="N", help="chooses the inputs of the hidden tests")
    grade.add_argument("--student", metavar="ID", help="grade this student only, and keep the other marks")
    grade.add_argument(
        "--sheet", action="append", metavar="NAME", help="what the download is for, such as 02; repeatable"
    )
    grade.add_argument("--code-only", action="store_true", help="leave written answers out of the marks")
    sandbox = grade.add_mutually_exclusive_group()
    sandbox.add_argument("--sandbox", dest="confined", action="store_const", const=True, help="the default")
    sandbox.add_argument(
        "--no-sandbox",
        dest="confined",
        action="store_const",
        const=False,
        help="run submissions with your own rights; they can then read your files and forge their marks",
    )
    grade.set_defaults(confined=True)
    grade.add_argument(
        "--gradebook", type=path, metavar="FILE", help="Canvas's export or Moodle's worksheet, to fill in"
    )
    grade.add_argument("--column", metavar="TITLE", help="the assignment in Canvas's export")
    for tester in (assign, grade):
        tester.add_argument(
            "--timeout",
            type=seconds,
            default=DEFAULT_TIMEOUT,
            metavar="SECONDS",
            help="the processor's time for each cell (default: %(default)s)",
        )

    drop = command("drop", "take a sheet or a student out of a marks folder's tables and pages")
    drop.add_argument("folder", type=path, metavar="FOLDER", help="the --out folder of `lecture grade`")
    dropped = drop.add_mutually_exclusive_group(required=True)
    dropped.add_argument("--sheet", metavar="NAME", help="the sheet, such as 02")
    dropped.add_argument("--student", metavar="ID", help="the student, as in grades.csv")

    quiz = command("quiz", "write exam papers with their key, and question banks for Moodle and Canvas")
    quiz.add_argument(
        "lessons", nargs="*", metavar="LESSON", help="a lesson such as 07, or one kind such as 07:posterior"
    )
    quiz.add_argument("--out", type=path, metavar="FOLDER", help="where the files go")
    quiz.add_argument("--versions", type=int, default=2, metavar="N", help="different papers (default: 2)")
    quiz.add_argument("--seed", type=int, metavar="N", help="chooses the numbers (default: at random)")
    quiz.add_argument("--source", type=path, metavar="S", help="a folder of your own kinds of problem")
    quiz.add_argument("--title", default="Quiz", help="the heading of the papers (default: Quiz)")
    quiz.add_argument("--date", default="", metavar="TEXT", help="the date to print on the papers")
    quiz.add_argument(
        "--instructions", metavar="TEXT", help="the time and the aids allowed (default: a pocket calculator)"
    )
    quiz.add_argument(
        "--list", dest="list_kinds", action="store_true", help="show the kinds with their points and minutes"
    )

    site = command("site", "write the course as a static site, with slides")
    site.add_argument("--out", required=True, type=path, metavar="FOLDER", help="where the site goes")
    site.add_argument("--solutions", action="store_true", help="include the solutions")
    site.add_argument(
        "--url", metavar="URL", help="where the site will stand; adds notebooks that install the course"
    )
    site.add_argument(
        "--github", metavar="OWNER/REPO", help="the repository that publishes it; adds links to Colab"
    )
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Progress must show in a log as it happens, whichever characters the locale can encode.
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    options = vars(build_parser().parse_args(argv))
    name = options.pop("command")
    try:
        getattr(importlib.import_module(MODULES[name], __package__), name)(**options)
    except (ValueError, OSError) as error:
        print(f"lecture {name}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(f"\nlecture {name}: interrupted", file=sys.stderr)
        return 130
    return 0
