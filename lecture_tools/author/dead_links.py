"""Finding the links that lead nowhere, as they do after a lesson has been removed or renamed."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

from ..notebook.execute import name_cell
from ..notebook.files import read_notebook

# The target of a link or a picture, in Markdown or in HTML.
TARGET = re.compile(r"""\]\(<([^>]+)>|\]\(([^)\s]+)|<(?:a|img)\s[^>]*?(?:href|src)=["']([^"']+)""")
CODE_OR_FORMULA = re.compile(r"```.*?```|`[^`\n]*`|\$\$.*?\$\$|\$[^$\n]+\$", re.DOTALL)
OTHER_BRANCH = "../../tree/"  # On GitHub, this leads from a README to a branch of the same fork.


def dead_links(path: Path) -> list[str]:
    """One message for each link in a notebook or a Markdown page whose file does not exist."""
    if path.suffix != ".ipynb":
        text = path.read_text(encoding="utf-8")
        return [f"{path.name} links to {target}, which does not exist" for target in missing(text, path)]

    try:
        cells = read_notebook(path).cells
    except (ValueError, OSError):
        return []  # Refreshing this notebook says what is wrong with it.
    messages = []
    for number, cell in enumerate(cells, 1):
        if cell.cell_type != "markdown":
            continue
        needs = cell.source.partition("*Needs:*")[2] if number == 1 else ""
        for target in missing(cell.source, path):
            message = f"{name_cell(path, number, cell)} links to {target}, which does not exist"
            if target in needs and path.parent.name != "solutions":
                message += "; the map still shows it as a lesson that this one needs"
            messages.append(message)
    return messages


def missing(text: str, path: Path) -> list[str]:
    """The files that `text` links to, seen from `path`, and that are not there."""
    targets = []
    for link in TARGET.finditer(CODE_OR_FORMULA.sub("", text)):
        address = urlsplit(link[1] or link[2] or link[3])
        is_file = address.path and not address.scheme and not address.netloc
        if address.path.startswith(OTHER_BRANCH):
            continue
        if is_file and not (path.parent / unquote(address.path)).exists():
            targets.append(address.path)
    return list(dict.fromkeys(targets))
