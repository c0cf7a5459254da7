"""Writing drawn numbers into a problem's text. Most results belong between dollar signs."""

from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from math import isfinite
from typing import Any

EXACT_PLACES = 4


def is_exact(value: Any) -> bool:
    """Whether `num` shows the value without rounding it."""
    return abs(float(value) - round(float(value), EXACT_PLACES)) < 1e-9


def is_halfway(value: Any, places: int) -> bool:
    """Whether the value lies halfway between two roundings, or seems to where a solution shows it.

    0.0625 lies halfway for 3 places. For 1 place, 2.349 seems to: it is shown as 2.35, but rounds to 2.3.
    """
    one_more_place = num(value, places + 1)
    if not one_more_place.endswith("5"):
        return False
    return abs(float(value)) < abs(float(one_more_place)) + 1e-9


def num(value: Any, places: int | None = None) -> str:
    """A number with exactly `places` decimal places, or else with up to four: 3, -0.25, 0.3333."""
    if not isfinite(value):
        return str(value)
    unit = Decimal(10) ** -(EXACT_PLACES if places is None else places)
    # A half rounds up, as at school, wherever the processor has left the last bits.
    rounded = Decimal(f"{float(value):.10f}").quantize(unit, ROUND_HALF_UP, Context(prec=400))
    text = f"{rounded:zf}"
    return text.rstrip("0").removesuffix(".") if places is None else text


def equals(value: Any) -> str:
    r"""The end of a calculation: "= 0.25", or "\approx 0.3333" for a number that had to be rounded."""
    return f"= {num(value)}" if is_exact(value) else rf"\approx {num(value, EXACT_PLACES)}"


def factor(value: Any) -> str:
    """A number that follows an operator or gets a power: 3, but (-3)."""
    text = num(value)
    return f"({text})" if text.startswith("-") else text


def add_up(terms: Iterable[Any]) -> str:
    """A sum as one writes it: 3 - 2 + 1. A term is a number or a piece of a formula."""
    return " + ".join(map(_written, terms)).replace("+ -", "- ")


def dot(first: Iterable[Any], second: Iterable[Any]) -> str:
    r"""A sum of products, written out: 2 \cdot 3 + (-1) \cdot 4."""
    return " + ".join(rf"{factor(a)} \cdot {factor(b)}" for a, b in zip(first, second, strict=True))


def linear(weights: Iterable[Any], constant: Any = 0) -> str:
    """A linear function of the features, as one writes it: x_1 - 2 x_2 + 3."""
    terms = []
    for number, weight in enumerate(map(num, weights), 1):
        if weight != "0":
            multiple = {"1": "", "-1": "-"}.get(weight, f"{weight} ")
            terms.append(f"{multiple}x_{number}")
    if num(constant) != "0" or not terms:
        terms.append(num(constant))
    return add_up(terms)


def frac(above: Any, below: Any) -> str:
    """A fraction of two numbers or pieces of a formula."""
    return rf"\frac{{{_written(above)}}}{{{_written(below)}}}"


def vector(values: Iterable[Any]) -> str:
    """A point or a vector in a row: (1, -2, 3)."""
    return f"({', '.join(map(_written, values))})"


def matrix(rows: Iterable[Iterable[Any]]) -> str:
    """A matrix in round brackets."""
    body = r" \\ ".join(" & ".join(map(_written, row)) for row in rows)
    return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"


def percent(share: Any) -> str:
    """0.25 as 25%. This is plain text, and stands outside the dollar signs."""
    return f"{num(100 * share)}%"


def listed(items: Iterable[Any]) -> str:
    """Items in a sentence, outside the dollar signs: A, B and C."""
    *others, last = map(_in_text, items)
    return f"{', '.join(others)} and {last}" if others else last


def numbered(items: Iterable[str]) -> str:
    """A numbered list, as a paragraph of its own."""
    lines = [f"{number}. {' '.join(item.split())}" for number, item in enumerate(items, 1)]
    return "\n".join(["\n", *lines, "\n"])


def table(header: Sequence[Any], rows: Iterable[Iterable[Any]]) -> str:
    """A Markdown table, as a paragraph of its own. A cell is a number or Markdown."""

    def line(cells: Iterable[Any]) -> str:
        return "| " + " | ".join(_in_text(cell).replace("|", r"\|") for cell in cells) + " |"

    return "\n".join(["\n", line(header), line(["---"] * len(header)), *map(line, rows), "\n"])


def _written(item: Any) -> str:
    return item if isinstance(item, str) else num(item)


def _in_text(item: Any) -> str:
    return item if isinstance(item, str) else num(item).replace("-", "−")
