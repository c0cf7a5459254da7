{% set question = entry.question %}
{% set qtype = "multianswer" if question.type == "cloze" else question.type %}
<question id="{{ entry.id }}">
  <parent>{{ entry.parent }}</parent>
  <name>{{ question.name }}</name>
  <questiontext>{{ question.text }}</questiontext>
  <questiontextformat>1</questiontextformat>
  <generalfeedback>{{ question.solution }}</generalfeedback>
  <generalfeedbackformat>1</generalfeedbackformat>
  <defaultmark>{{ question.points }}</defaultmark>
  <penalty>0</penalty>
  <qtype>{{ qtype }}</qtype>
  <length>1</length>
  <stamp>{{ code }}+{{ entry.id }}</stamp>
  <timecreated>0</timecreated>
  <timemodified>0</timemodified>
  <createdby>$@NULL@$</createdby>
  <modifiedby>$@NULL@$</modifiedby>
  <plugin_qtype_{{ qtype }}_question>
    {% if question.answers %}
    <answers>
      {% for answer in question.answers %}
      <answer id="{{ entry.answer_ids[loop.index0] }}">
        <answertext>{{ answer.text }}</answertext>
        <answerformat>{{ 0 if answer.tolerance else 1 }}</answerformat>
        <fraction>{{ 1 if answer.is_right else 0 }}</fraction>
        <feedback>{{ answer.feedback }}</feedback>
        <feedbackformat>1</feedbackformat>
      </answer>
      {% endfor %}
    </answers>
    {% endif %}
    {% if qtype == "numerical" %}
    <numerical_options>
      <numerical_option id="{{ entry.id }}">
        {# 3 means that the answer has no unit. #}
        <showunits>3</showunits>
        <unitsleft>0</unitsleft>
        <unitgradingtype>0</unitgradingtype>
        <unitpenalty>0</unitpenalty>
      </numerical_option>
    </numerical_options>
    <numerical_records>
      {% for answer_id in entry.answer_ids %}
      <numerical_record id="{{ answer_id }}">
        <answer>{{ answer_id }}</answer>
        <tolerance>{{ question.answers[loop.index0].tolerance }}</tolerance>
      </numerical_record>
      {% endfor %}
    </numerical_records>
    {% elif qtype == "multichoice" %}
    <multichoice id="{{ entry.id }}">
      {# 1 makes a gap a column of radio buttons. A menu could not show formulas. #}
      <layout>1</layout>
      <single>1</single>
      <shuffleanswers>0</shuffleanswers>
      {% for outcome in "correct", "partiallycorrect", "incorrect" %}
      <{{ outcome }}feedback></{{ outcome }}feedback>
      <{{ outcome }}feedbackformat>1</{{ outcome }}feedbackformat>
      {% endfor %}
      <answernumbering>none</answernumbering>
      <shownumcorrect>0</shownumcorrect>
      <showstandardinstruction>0</showstandardinstruction>
    </multichoice>
    {% elif qtype == "multianswer" %}
    <multianswer id="{{ entry.id }}">
      <question>{{ entry.id }}</question>
      <sequence>{{ entry.gap_ids | join(",") }}</sequence>
    </multianswer>
    {% else %}
    <essay id="{{ entry.id }}">
      {% include "moodle_essay_options.xml" %}
      <graderinfo>{{ question.for_markers }}</graderinfo>
      <graderinfoformat>1</graderinfoformat>
    </essay>
    {% endif %}
  </plugin_qtype_{{ qtype }}_question>
</question>

