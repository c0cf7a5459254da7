<?xml version="1.0" encoding="UTF-8"?>
<quiz>
{% for category, questions in categories.items() %}
  <question type="category">
    <category><text>{{ category }}</text></category>
  </question>
  {% for question in questions %}
  <question type="{{ question.type }}">
    <name><text>{{ question.name }}</text></name>
    <questiontext format="html">
      <text>{{ with_gaps(question) }}</text>
      {% if question.png %}
      <file name="picture.png" path="/" encoding="base64">{{ base64(question.png).decode() }}</file>
      {% endif %}
    </questiontext>
    <generalfeedback format="html"><text>{{ question.solution }}</text></generalfeedback>
    <defaultgrade>{{ question.points }}</defaultgrade>
    {% if question.type == "multichoice" %}
    <single>true</single>
    <shuffleanswers>false</shuffleanswers>
    <answernumbering>none</answernumbering>
    {% elif question.type == "essay" %}
    {% include "moodle_essay_options.xml" %}
    <graderinfo format="html"><text>{{ question.for_markers }}</text></graderinfo>
    {% endif %}
    {% for answer in question.answers %}
    <answer fraction="{{ 100 if answer.is_right else 0 }}" format="{{ 'moodle_auto_format' if answer.tolerance else 'html' }}">
      <text>{{ answer.text }}</text>
      {% if answer.tolerance %}
      <tolerance>{{ answer.tolerance }}</tolerance>
      {% endif %}
      <feedback format="html"><text>{{ answer.feedback }}</text></feedback>
    </answer>
    {% endfor %}
  </question>
  {% endfor %}
{% endfor %}
</quiz>
