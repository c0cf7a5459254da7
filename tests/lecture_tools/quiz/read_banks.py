"""Reading both question banks back, by the platforms' rules and with none of the writers' code."""

import base64
import html
import re
import zipfile
from dataclasses import dataclass, field
from html.parser import HTMLParser
from xml.etree import ElementTree

GAP = re.compile(r"(?s)\{(\d+):(NUMERICAL|MULTICHOICE_V):(.*?)(?<!\\)\}")


@dataclass
class Answer:
    value: float | str
    is_right: bool
    tolerance: float | None = None
    feedback: str = ""
    stored: str = ""  # a number's digits, which Moodle shows as "the correct answer"


@dataclass
class Question:
    text: str
    solution: str
    points: list[int]
    parts: list[list[Answer]]
    pictures: list[bytes] = field(default_factory=list)
    for_markers: str = ""  # only for an essay, which has no parts


def visible(markup):
    """What a browser shows of some HTML."""
    pieces, parser = [], HTMLParser()
    parser.handle_data = pieces.append
    parser.feed(markup)
    parser.close()
    return " ".join("".join(pieces).split())


def read_moodle(path):
    """The questions of each category."""
    categories = {}
    for node in ElementTree.parse(path).getroot():
        if node.get("type") == "category":
            questions = categories[node.findtext("category/text")] = []
            continue
        text = node.findtext("questiontext/text")
        if node.get("type") == "cloze":
            gaps = GAP.findall(text)
            points, parts = [int(gap[0]) for gap in gaps], [read_gap(*gap[1:]) for gap in gaps]
            text = GAP.sub("", text)
        else:
            points = [int(node.findtext("defaultgrade"))]
            parts = [] if node.get("type") == "essay" else [list(map(read_answer, node.iter("answer")))]
        embedded = {file.get("name"): base64.b64decode(file.text) for file in node.iter("file")}
        pictures = [embedded[name] for name in re.findall(r'src="@@PLUGINFILE@@/(.+?)"', text)]
        solution = visible(node.findtext("generalfeedback/text"))
        for_markers = visible(node.findtext("graderinfo/text", ""))
        questions.append(Question(visible(text), solution, points, parts, pictures, for_markers))
    return categories


def read_answer(node):
    is_right, feedback = node.get("fraction") == "100", visible(node.findtext("feedback/text"))
    if node.find("tolerance") is None:
        return Answer(visible(node.findtext("text")), is_right, None, feedback)
    stored = node.findtext("text")
    return Answer(float(stored), is_right, float(node.findtext("tolerance")), feedback, stored)


def read_gap(gap_type, body):
    def unescaped(text):
        return visible(html.unescape(text).replace(r"\}", "}").replace(r"\#", "#"))

    answers = []
    for alternative in re.split(r"(?<!\\)~", body):
        mark, text, feedback = re.fullmatch(r"(?s)(=|%0%)(.+?)(?:(?<![\\&])#(.*))?", alternative).groups("")
        if gap_type == "NUMERICAL":
            stored, tolerance = text.split(":")
            answers.append(Answer(float(stored), mark == "=", float(tolerance), unescaped(feedback), stored))
        else:
            answers.append(Answer(unescaped(text), mark == "=", None, unescaped(feedback)))
    return answers


def read_canvas(path):
    """The questions of each group. Every file is found through the manifest."""
    with zipfile.ZipFile(path) as archive:
        manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
        listed = {file.get("href"): archive.read(file.get("href")) for file in manifest.findall(".//{*}file")}
        assert set(archive.namelist()) == {"imsmanifest.xml", *listed}
    quiz = manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file").get("href")
    groups = {}
    for group in ElementTree.fromstring(listed[quiz]).findall(".//{*}section/{*}section"):
        assert group.findtext(".//{*}selection_number") == "1"
        points = int(group.findtext(".//{*}points_per_item"))
        groups[group.get("title")] = [read_item(item, points, listed) for item in group.findall("{*}item")]
    return groups


def read_item(item, points, listed):
    text = item.findtext("{*}presentation/{*}material/{*}mattext")
    pictures = [listed[name] for name in re.findall(r'src="%24IMS-CC-FILEBASE%24/(.+?)"', text)]
    solution = visible(item.findtext("{*}itemfeedback[@ident='general_fb']//{*}mattext"))
    if item.findtext(".//{*}fieldentry") == "essay_question":
        assert item.find(".//{*}setvar") is None
        return Question(visible(text), solution, [points], [], pictures, for_markers=solution)
    (scored,) = item.findall(".//{*}respcondition[{*}setvar]")
    right = scored.findtext(".//{*}varequal")
    if options := item.findall(".//{*}render_choice/{*}response_label"):
        answers = [Answer(visible(o.findtext(".//{*}mattext")), o.get("ident") == right) for o in options]
    else:
        lowest, highest = (float(scored.findtext(f".//{{*}}{name}")) for name in ("vargte", "varlte"))
        assert abs((lowest + highest) / 2 - float(right)) < 1e-7
        answers = [Answer(float(right), True, (highest - lowest) / 2, stored=right)]
    return Question(visible(text), solution, [points], [answers], pictures)


def read_canvas_settings(path):
    with zipfile.ZipFile(path) as archive:
        (name,) = (name for name in archive.namelist() if name.endswith("assessment_meta.xml"))
        quiz = ElementTree.fromstring(archive.read(name))
    return {node.tag.rpartition("}")[2]: node.text for node in quiz} | quiz.attrib


def first_match(answers, typed):
    """The answer that a platform takes a typed number for, if any."""
    for answer in answers:
        if abs(float(typed) - answer.value) <= answer.tolerance:
            return answer
    return None
