"""Reading moodle.mbz back. It follows the ids as Moodle's restore does, with none of the writer's code."""

import hashlib
import json
import re
import zipfile
from xml.etree import ElementTree

from .read_banks import GAP, Answer, Question, read_gap, visible


class Backup:
    def __init__(self, path):
        with zipfile.ZipFile(path) as archive:
            self.contents = {name: archive.read(name) for name in archive.namelist()}
        self.xml = {
            name: ElementTree.fromstring(content)
            for name, content in self.contents.items()
            if name.endswith(".xml")
        }
        folder = self.xml["moodle_backup.xml"].findtext("information/contents/activities/activity/directory")
        self.activity = self.xml[f"{folder}/quiz.xml"]
        self.quiz = self.activity.find("quiz")
        self.module = self.xml[f"{folder}/module.xml"]
        self.references = self.xml[f"{folder}/inforef.xml"]
        (self.grade_item,) = self.xml[f"{folder}/grades.xml"].iter("grade_item")
        self.categories = by_id(self.xml["questions.xml"])
        self.questions = by_id(self.xml["questions.xml"].findall(".//questions/question"))
        by_id(self.xml["questions.xml"].findall(".//answers/answer"))

    def questions_of_slots(self):
        """For each slot of the quiz, the questions that it can draw."""
        restored = [node.text for node in self.references.findall("question_categoryref/*/id")]
        slots = []
        for slot in self.quiz.iter("question_instance"):
            condition = json.loads(slot.findtext("question_set_reference/filtercondition"))
            (category_id,) = map(str, condition["filter"]["category"]["values"])
            category = self.categories[category_id]
            assert category_id in restored and category.findtext("parent") in restored
            assert category.findtext("contextid") == slot.findtext(".//questionscontextid")
            nodes = category.findall(".//questions/question[parent='0']")
            assert {node.findtext("defaultmark") for node in nodes} == {slot.findtext("maxmark")}
            slots.append([self.read_question(node, category) for node in nodes])
        return slots

    def read_question(self, node, category):
        text, qtype = node.findtext("questiontext"), node.findtext("qtype")
        own_data = node.find(f"plugin_qtype_{qtype}_question")
        points = [int(node.findtext("defaultmark"))]
        if qtype == "multianswer":
            gaps = [self.questions[gap] for gap in own_data.findtext("multianswer/sequence").split(",")]
            assert all(gap.findtext("parent") == node.get("id") for gap in gaps)
            assert re.findall(r"\{#(\d+)\}", text) == [str(number + 1) for number in range(len(gaps))]
            text = re.sub(r"\{#\d+\}", "", text)
            points, parts = [int(gap.findtext("defaultmark")) for gap in gaps], list(map(read_answers, gaps))
            # When a teacher edits the question, Moodle makes the answers anew from these texts.
            sources = [GAP.fullmatch(gap.findtext("questiontext")) for gap in gaps]
            assert parts == [read_gap(source[2], source[3]) for source in sources]
        else:
            parts = [] if qtype == "essay" else [read_answers(node)]
        names = re.findall(r'src="@@PLUGINFILE@@/(.+?)"', text)
        pictures = [self.read_picture(name, node, category) for name in names]
        solution = visible(node.findtext("generalfeedback"))
        for_markers = visible(own_data.findtext("essay/graderinfo", ""))
        return Question(visible(text), solution, points, parts, pictures, for_markers)

    def read_picture(self, name, question, category):
        (file,) = self.xml["files.xml"].findall(f"file[itemid='{question.get('id')}'][filename='{name}']")
        place = [file.findtext(field) for field in ("contextid", "component", "filearea")]
        assert place == [category.findtext("contextid"), "question", "questiontext"]
        digest = file.findtext("contenthash")
        content = self.contents[f"files/{digest[:2]}/{digest}"]
        assert hashlib.sha1(content).hexdigest() == digest
        return content


def by_id(nodes):
    found = {node.get("id"): node for node in nodes}
    assert len(found) == len(nodes), "an id is used twice"
    return found


def read_answers(question):
    records = question.iter("numerical_record")
    tolerances = {record.findtext("answer"): float(record.findtext("tolerance")) for record in records}
    answers = []
    # Moodle tries the answers in the order in which it has restored them.
    for node in question.findall(".//answers/answer"):
        text, feedback = node.findtext("answertext"), visible(node.findtext("feedback"))
        is_right = float(node.findtext("fraction")) == 1
        if question.findtext("qtype") == "numerical":
            answers.append(Answer(float(text), is_right, tolerances[node.get("id")], feedback, text))
        else:
            answers.append(Answer(visible(text), is_right, None, feedback))
    return answers
