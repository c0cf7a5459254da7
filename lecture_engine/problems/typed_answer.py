"""Reading a number as a learner types it. The site's practice.js follows the same rules."""

import math
import re

DECIMAL = r"[-+]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?"
SPACE = "[ \t\u00a0\u202f]*"
# The patterns are valid in JavaScript too, and the site gets them from here.
PATTERNS = {
    "number": f"^{SPACE}({DECIMAL}){SPACE}(?:/{SPACE}({DECIMAL})|(%))?{SPACE}$",
    "ambiguous": "^[-+]?[1-9][0-9]{0,2},[0-9]{3}$",
    "minus": "[−–]",
}
HINTS = {
    "empty": "Type a number in the box.",
    "unreadable": "Type one number, such as 0.25, 1/4 or 25%, with no unit and no thousands separator.",
    "ambiguous": "This comma can be read in two ways. Type 1000 for a thousand, and 1.000 for one.",
    "zero": "The denominator of a fraction cannot be 0.",
}


def read_number(typed: str) -> float:
    """Read 0.25, 0,25, 1/4 or 25%. Anything else raises a ValueError with a hint. Nothing is evaluated."""
    if not typed.strip():
        raise ValueError(HINTS["empty"])
    found = re.fullmatch(PATTERNS["number"], re.sub(PATTERNS["minus"], "-", typed))
    if not found:
        raise ValueError(HINTS["unreadable"])
    above, below, percent_sign = found.groups()
    if below is None:
        below = "100" if percent_sign else "1"
    if re.match(PATTERNS["ambiguous"], above) or re.match(PATTERNS["ambiguous"], below):
        raise ValueError(HINTS["ambiguous"])
    numerator, denominator = float(above.replace(",", ".")), float(below.replace(",", "."))
    if denominator == 0:
        raise ValueError(HINTS["zero"])
    if not math.isfinite(numerator / denominator):
        raise ValueError(HINTS["unreadable"])
    return numerator / denominator
