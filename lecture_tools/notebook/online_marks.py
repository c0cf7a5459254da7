"""How a published notebook marks what was added to it, so that the grader can take that out again.

The marks are in a cell's id and in its text, since an editor may drop metadata that it does not know.
"""

import hashlib
import re

# The link's title is the target that it has in the course.
ONLINE_LINK = re.compile(r'\]\(https?://\S+ "In the course: ([^"]+)"\)')


def added_cell_id(source: str) -> str:
    """The id of a cell that publishing adds. It no longer fits once a student has typed into the cell."""
    words = " ".join(source.split())
    return f"online-{hashlib.sha256(words.encode()).hexdigest()[:12]}"


def online_link(address: str, target: str) -> str:
    """The end of a Markdown link that leads to `address`, in place of the course's own `target`."""
    return f']({address} "In the course: {target}")'


def with_course_links(text: str) -> str:
    return ONLINE_LINK.sub(r"](\1)", text)
