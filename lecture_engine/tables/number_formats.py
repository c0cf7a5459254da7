"""The ways in which people write numbers: 1,234.5 and 1.234,5 and 1 234,5."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple


class NumberFormat(NamedTuple):
    decimal: str = "."
    thousands: str | None = None

    def reads(self, text: str) -> bool:
        return _pattern(self).fullmatch(text) is not None

    def reads_all(self, texts: Iterable[str]) -> bool:
        return all(map(_pattern(self).fullmatch, texts))

    def plain(self, text: str) -> str:
        """The number as Python writes it."""
        if self.thousands:
            text = text.replace(self.thousands, "")
        return text.replace(self.decimal, ".").replace("−", "-")


POINT, COMMA = NumberFormat("."), NumberFormat(",")
UNDECIDED = NumberFormat("\x1e")  # No file has this mark, so it reads only whole numbers.
FORMATS = [POINT, COMMA, *(NumberFormat(*marks) for marks in (".,", ",.", ". ", ", ", ".'", ".’"))]


@cache
def _pattern(marks: NumberFormat) -> re.Pattern[str]:
    whole = r"\d+"
    if marks.thousands:
        gap = re.escape(marks.thousands)
        whole += rf"|[1-9]\d{{0,2}}({gap}\d{{2,3}})*{gap}\d{{3}}"  # Groups of two are usual in India.
    point = re.escape(marks.decimal)
    number = rf"(({whole})({point}\d*)?|{point}\d+)(e[-−+]?\d+)?"
    return re.compile(rf"[-−+]?({number}|inf|infinity)", re.ASCII | re.IGNORECASE)


def is_number(text: str) -> bool:
    """Would a person read this as a number? It may have a currency, a percent sign or a final minus."""
    bare = re.sub(r"[$€£¥₹%()]", "", text).strip().removesuffix("-")
    return any(marks.reads(bare) for marks in FORMATS)


def proven_format(numbers: Iterable[str]) -> NumberFormat:
    """The decimal mark that these numbers prove. 39,1 proves a comma, but 3,750 proves nothing."""
    for text in numbers:
        if "." in text or "," in text:
            decimals = {marks.decimal for marks in FORMATS if marks.reads(text)}
            if len(decimals) == 1:
                return NumberFormat(decimals.pop())
    return UNDECIDED
