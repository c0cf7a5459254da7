"""CPU time and peak memory of `load_table`, beside those of `pandas.read_csv` on the same file.

Usage: python benchmarks/table_speed.py [--rows 100000 1000000] [--tables numbers survey] [--seed 0]
Each reading runs in a new process. Memory is the growth of its peak, which needs Linux.
"""

import argparse
import csv
import multiprocessing
import re
import tempfile
import time
from collections.abc import Callable
from io import StringIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lecture_lib import load_table

WORDS = np.array(
    ["the", "parcel", "came", "late,", "but", "très", "well", "packed", "and", "cheap", "I", "agree"]
)


def numbers(rng: np.random.Generator, rows: int) -> pd.DataFrame:
    return pd.DataFrame(rng.normal(50, 20, (rows, 20)).round(4)).add_prefix("x")


def counts(rng: np.random.Generator, rows: int) -> pd.DataFrame:
    return pd.DataFrame(rng.poisson(3, (rows, 30))).add_prefix("count ")


def survey(rng: np.random.Generator, rows: int) -> pd.DataFrame:
    """Numbers, categories, dates and truth values, with gaps."""
    table = pd.DataFrame({"id": np.arange(rows), "age": rng.integers(18, 90, rows)})
    table["income"] = rng.lognormal(10, 1, rows).round(2)
    table["score"] = np.where(rng.random(rows) < 0.1, np.nan, rng.random(rows).round(3))
    table["town"] = rng.choice([f"New Town {i}" for i in range(300)], rows)
    table["day"] = (np.datetime64("2020-01-01") + rng.integers(1500, size=rows)).astype(str)
    table["member"] = rng.random(rows) < 0.3
    table["job"] = rng.choice(np.array(["nurse", "cook, senior", "driver", None]), rows)
    return table


def reviews(rng: np.random.Generator, rows: int) -> pd.DataFrame:
    """Mostly text that differs in every row."""
    table = pd.DataFrame({"user": [f"u{n:x}" for n in rng.integers(2**40, size=rows)]})
    table["text"] = [" ".join(words) for words in WORDS[rng.integers(len(WORDS), size=(rows, 8))].tolist()]
    table["stars"] = rng.integers(1, 6, rows)
    return table


# Each kind of file: its table, and the options with which pandas writes it.
TABLES: dict[str, tuple[Callable[[np.random.Generator, int], pd.DataFrame], dict[str, Any]]] = {
    "numbers": (numbers, {}),
    "counts": (counts, {}),
    "survey": (survey, {}),
    "quoted": (survey, {"quoting": csv.QUOTE_NONNUMERIC, "lineterminator": "\r\n"}),
    "semicolons": (survey, {"sep": ";", "decimal": ","}),
    "reviews": (reviews, {}),
}


def write(path: Path, kind: str, rows: int, seed: int) -> None:
    make, options = TABLES[kind]
    rng = np.random.default_rng(seed)
    labels = rng.choice(np.array(["yes", "no", "maybe", None]), rows, p=[0.6, 0.35, 0.04, 0.01])
    make(rng, rows).assign(label=labels).to_csv(path, index=False, **options)


def peak_megabytes() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1000


def measure(path: Path, kind: str, with_pandas: bool) -> tuple[float, float]:
    load_table(StringIO("x,label\n" + "1,a\n2,b\n" * 20), "label")  # Imports do not count.
    options = {key: value for key, value in TABLES[kind][1].items() if key in ("sep", "decimal")}
    memory, started = peak_megabytes(), time.process_time()
    if with_pandas:
        pd.read_csv(path, **options)
    else:
        load_table(path, "label")
    return time.process_time() - started, peak_megabytes() - memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--repeats", type=int, default=3, help="the best of these counts")
    options = parser.parse_args()
    print("| Table | Rows | Time | In pandas | Ratio | Memory | In pandas | Ratio |\n" + "|---" * 8 + "|")
    context = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as scratch, context.Pool(1, maxtasksperchild=1) as pool:
        path = Path(scratch, "table.csv")
        for kind in options.tables:
            for rows in options.rows:
                pool.apply(write, (path, kind, rows, options.seed))
                runs = [
                    [pool.apply(measure, (path, kind, p)) for p in (False, True)]
                    for _ in range(options.repeats)
                ]
                (seconds, memory), (their_seconds, their_memory) = np.min(runs, axis=0)
                print(
                    f"| {kind} | {rows:,} | {seconds:.2f} s | {their_seconds:.2f} s "
                    f"| {seconds / their_seconds:.1f} "
                    f"| {memory:.0f} MB | {their_memory:.0f} MB | {memory / their_memory:.1f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
