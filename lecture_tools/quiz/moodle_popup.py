"""Formulas for Moodle's pop-ups, which run no MathJax and remove MathML. They keep <i>, <sub> and <sup>."""

import html
import re
from functools import cache
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from lecture_engine.markdown_to_html import mathml

SPACED_OPERATORS = set("+−±×·⋅=≠≈<>≤≥∣∈→∝")
# An accent of MathML, and the character that puts it on the letter before.
ACCENTS = {"ˆ": "\u0302", "˜": "\u0303", "¯": "\u0304", "\u0332": "\u0305", "˙": "\u0307"}


@cache
def one_line_formula(latex: str, display: bool) -> str:
    r"""A formula as simple HTML: \frac{x_1}{n + 1} becomes <i>x</i><sub>1</sub>/(<i>n</i> + 1)."""
    markup = mathml(latex, False).replace("&ApplyFunction;", "")  # XML does not know this entity.
    return " ".join(written(ElementTree.fromstring(markup)).split())


def written(node: Element) -> str:
    text = html.escape(node.text or "", quote=False)
    pieces = [written(child) for child in node]
    match node.tag.rpartition("}")[2]:
        case "mi" if len(text) == 1:
            return f"<i>{text}</i>"
        case "mo":
            return operator(node, text)
        case "mspace":
            return " " if node.get("width") else ""
        case "mover" if node.get("accent"):
            return pieces[0] + ACCENTS.get(pieces[1], pieces[1])
        case "msub" | "munder":
            return f"{pieces[0]}<sub>{pieces[1]}</sub>"
        case "msup" | "mover":
            return f"{pieces[0]}<sup>{pieces[1]}</sup>"
        case "msubsup" | "munderover":
            return f"{pieces[0]}<sub>{pieces[1]}</sub><sup>{pieces[2]}</sup>"
        case "mfrac" if node.get("linethickness") == "0":
            return f"{pieces[0]} choose {pieces[1]}"
        case "mfrac":
            return f"{bracketed(pieces[0])}/{bracketed(pieces[1])}"
        case "msqrt":
            return f"√{bracketed(''.join(pieces))}"
        case "mroot":
            return f"<sup>{pieces[1]}</sup>√{bracketed(pieces[0])}"
        case "mtable":
            return "; ".join(pieces)
        case "mtr":
            return ", ".join(pieces)
        case "mrow" | "math":
            return in_a_row(node, pieces)
    return text + "".join(pieces)


def operator(node: Element, text: str) -> str:
    if node.get("lspace") == "0" and node.get("rspace") == "0":  # a sign, or an operator within an index
        return text
    if node.text in SPACED_OPERATORS:
        return f" {text} "
    if text in (",", ";") or (not text and node.get("lspace")):  # The second follows a name, as in log x.
        return f"{text} "
    return text


def in_a_row(row: Element, pieces: list[str]) -> str:
    """A fraction beside a factor gets brackets, since 1/2x would be read as 1/(2x)."""
    text = ""
    for index, (node, piece) in enumerate(zip(row, pieces, strict=True)):
        neighbors = pieces[max(index - 1, 0) : index] + pieces[index + 1 : index + 2]
        has_factor = any(neighbor.strip() not in SPACED_OPERATORS for neighbor in neighbors)
        if node.tag.endswith("mfrac") and node.get("linethickness") != "0" and has_factor:
            piece = f"({piece})"
        text += piece
    return text


def bracketed(piece: str) -> str:
    """Brackets around anything but one number, or one letter with its index."""
    is_single = re.fullmatch(r"([\d.]+|<i>.</i>)(<sub>\w+</sub>)?", piece)
    return piece if is_single else f"({piece})"
