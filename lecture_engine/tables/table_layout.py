"""Find a table in the first rows of a file: its sheet, its separator, its header and its width."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from statistics import mode
from typing import Any

from .table_options import Options, give, name_key, tidy

MOST_TITLE_ROWS, FIRST_ROWS = 30, 100

Row = tuple[int, list[str]]  # Its number, counted from 1 as a spreadsheet does, and its cells


@dataclass
class Layout:
    sheet: Any  # A CsvSheet or a WorkbookSheet
    options: Options
    header: list[str]  # Up to the last name
    above: int = 0  # The number of the last row above the examples
    last: float = float("inf")  # The number of the last row to read
    width: int = 0  # The cells in each row. There are more than names if a separator ends each row.
    examples: list[list[str]] = field(default_factory=list)  # The first rows of that width

    @property
    def names(self) -> list[str]:
        return [name or f"Unnamed: {i}" for i, name in enumerate(self.header)]

    def lacks(self, names: list[str]) -> list[str]:
        keys = set(map(name_key, self.names))
        return [name for name in names if name_key(name) not in keys]

    def skips(self, number: int) -> bool:
        skiprows = self.options["skiprows"]
        is_listed = skiprows(number - 1) if callable(skiprows) else number - 1 in skiprows
        return is_listed or not self.above < number <= self.last

    def rows(self) -> Iterator[Row]:
        return ((number, cells) for number, cells in self.sheet.rows() if cells and not self.skips(number))

    def is_example(self, number: int, cells: list[str]) -> bool:
        """Is this row in the table, and neither empty nor a repeat of the header?"""
        is_header = tidy(cells[0]) == self.header[0] if cells else False
        if is_header and list(map(tidy, cells[: len(self.header)])) == self.header:
            return False
        return bool("".join(cells).strip()) and not self.skips(number)

    def is_whole(self, number: int, cells: list[str]) -> bool:
        """Has the row one value for each name? If not, it is refused, unless the user asks to skip it."""
        beyond = "".join(cells[len(self.header) :]).strip()
        if len(cells) == self.width and (not beyond or self.options["drops_surplus"]):
            return True
        if self.options.get("on_bad_lines") in ("skip", "warn"):
            return False
        advice = f"To leave out every such row, {give(on_bad_lines='skip')}"
        if len(cells) == self.width:
            advice = f"If each row begins with its own name or number, {give(index_col=0)}"
        raise ValueError(
            f"The header has {len(self.header)} names, but row {number} has {len(cells)} values: "
            f"{cells[:12]}. Correct the file: each column needs a name, each row the same number of "
            f"separators, and a value that holds the separator needs quotes. {advice}"
        )

    def measure(self) -> list[str]:
        """Find the last row and the width, and return a name for each column."""
        options = self.options
        if "nrows" in options:
            self.last = max((number for number, _ in islice(self.rows(), options["nrows"])), default=0)
        elif options.get("skipfooter"):
            self.last = max(number for number, _ in self.sheet.rows()) - options["skipfooter"]
        first = [cells for n, cells in islice(self.rows(), FIRST_ROWS) if self.is_example(n, cells)]
        self.width = max(len(self.header), mode(map(len, first)) if first else 0)
        self.examples = [list(map(tidy, cells)) for cells in first if len(cells) == self.width]
        if any(any(cells[len(self.header) :]) for cells in self.examples):
            if options.get("index_col") in (0, [0]) and not options["drops_surplus"]:
                self.header.insert(0, "")  # The rows have names, and the header has no cell for those.
            elif options.get("names") and "usecols" in options:  # The names are for those columns alone.
                names = dict(zip(sorted(options["usecols"]), self.header, strict=True))
                self.header = [names.get(i, "") for i in range(self.width)]
        for name in filter(None, self.header):
            if self.header.count(name) > 1:
                raise ValueError(f'Two columns are called "{name}". Rename one of them in row {self.above}')
        return self.names


def possible_layouts(sheets: list[Any], options: Options) -> list[Layout]:
    """A layout for each row that could be the header, from the top of each sheet down."""
    start, count = (options["header"], 1) if "header" in options else (0, MOST_TITLE_ROWS + 1)
    layouts = []
    for sheet in sheets:
        for number, cells in islice(Layout(sheet, options, []).rows(), start, start + count):
            header = list(map(tidy, cells))
            while header and not header[-1]:
                header.pop()
            if header:
                layouts.append(Layout(sheet, options, header, number, width=len(cells)))
    if not layouts:
        raise ValueError("The file is empty. Save or export it again")
    return layouts


def widest(layouts: list[Layout]) -> Layout:
    return max(layouts, key=lambda layout: sum(map(bool, layout.header)))


def with_names(layouts: list[Layout], names: list[str]) -> Layout:
    """The layout of a file whose columns the user has named. With no names, they are numbered."""
    best = widest(layouts)
    first = next(one for one in layouts if one.sheet is best.sheet and one.width >= min(2, best.width))
    above = first.above if "header" in best.options else first.above - 1
    header = [tidy(str(name)) for name in names or range(best.width)]
    return Layout(best.sheet, best.options, header, above, width=best.width)


def only_layout(matches: list[Layout], wanted: str) -> Layout:
    """The one real header among the layouts that have the wanted names."""
    headers: list[Layout] = []
    for layout in matches:
        if not any(_belongs_to(layout, earlier) for earlier in headers):
            headers.append(layout)
    if len(headers) == 1:
        return headers[0]
    lines = [f"The file has {wanted} in {len(headers)} places."]
    for layout in headers:
        choice = give(**layout.sheet.choice, skiprows=layout.above - 1, header=0)
        lines.append(f"For the header {layout.header[:8]} in row {layout.above}, {choice}")
    raise ValueError("\n".join(lines))


def _belongs_to(layout: Layout, earlier: Layout) -> bool:
    """Is this the earlier header again, or a row below it? A column "spam" may hold the value "spam"."""
    if layout.sheet is earlier.sheet:
        return len(layout.header) <= len(earlier.header)
    return "sep" in layout.sheet.choice and layout.header == earlier.header
