"""A speed-up for CSV files: recognize the lines that need no check of their own, thousands at a time."""

import re
from unicodedata import is_normalized

import numpy as np

from .table_layout import Layout


def plain_rows(text: str, data: bytes, done: int, layout: Layout) -> range | None:
    """The row numbers of these lines, if each is clearly a whole, tidy example. `done` rows came before."""
    sep, width = layout.sheet.sep, layout.width
    if not _is_tidy(text, data, sep):
        return None
    others = bytes(range(256)).translate(None, f'{sep}"\n'.encode())
    marks = np.frombuffer(data.translate(None, others), np.uint8)  # Separators, quotes and line ends
    count = int(np.count_nonzero(marks == ord("\n")))
    if '"' in text:
        is_quote = marks == ord('"')
        marks = marks[~(is_quote | np.logical_xor.accumulate(is_quote))]  # Those outside quotes
    numbers, surplus = range(done + 1, done + count + 1), width - len(layout.header)
    may_be_skipped = numbers if layout.options["skiprows"] else [done + 1, done + count]
    is_plain = (
        text.endswith("\n")
        and marks.tobytes() == (sep * (width - 1) + "\n").encode() * count
        and (not surplus or text.count(sep * surplus + "\n") == count)
        and not _may_have_no_example(data, sep, layout.header)
        and not any(map(layout.skips, may_be_skipped))
    )
    return numbers if is_plain else None


def _is_tidy(text: str, data: bytes, sep: str) -> bool:
    """True only if quotes enclose whole cells, and `tidy` would change none."""
    codes = np.frombuffer(data, np.uint8)
    if any(space in text for space in "\t\r\xa0\u2009\u202f\u3000\ufeff" if space != sep):
        return False
    if codes.max() >= 0xCC and not is_normalized("NFC", text):  # Lower bytes are complete Latin letters.
        return False
    if " " not in text and '"' not in text:
        return True
    is_space, is_quote, is_sep = codes == ord(" "), codes == ord('"'), codes == ord(sep)
    is_end = is_sep | is_quote | (codes == ord("\n"))
    quotes = np.flatnonzero(is_quote)
    if not (is_end[quotes[::2] - 1].all() and is_end.take(quotes[1::2] + 1, mode="wrap").all()):
        return False
    last_spaces = np.flatnonzero(is_space[:-1] & is_end[1:])  # pandas drops only those after a separator.
    are_dropped = len(last_spaces) == 0 or (len(quotes) == 0 and is_sep[last_spaces - 1].all())
    return bool(are_dropped and not is_space.take(quotes + 1, mode="wrap").any())


def _may_have_no_example(data: bytes, sep: str, header: list[str]) -> bool:
    """Could one of these lines be empty, or repeat the header?"""
    name, filler = next(filter(None, header)), f'{sep}" \n'
    codes = np.frombuffer(data, np.uint8)
    starts = np.append(0, np.flatnonzero(codes[:-1] == ord("\n")) + 1)
    if not np.isin(codes[starts], list((filler + name[0]).encode()), kind="table").any():
        return False  # The first letters usually tell, and the search below takes longer.
    pattern = rf"\n[{re.escape(filler[:-1])}]*+(\n|{re.escape(name)}[{re.escape(filler)}])"
    return re.search(pattern.encode(), b"\n" + data) is not None
