<?xml version="1.0" encoding="UTF-8"?>
{# A review option has one bit for each time at which a student may see the thing. #}
{% set during, just_after, while_open, after_close = 0x10000, 0x1000, 0x100, 0x10 %}
<activity id="1" moduleid="1" modulename="quiz" contextid="{{ quiz_context }}">
  <quiz id="1">
    <name>{{ title }}</name>
    <intro>{% filter forceescape %}<p>You have one attempt, which takes about {{ minutes }} minutes. Your marks and the solutions appear after the quiz has closed.</p>{% endfilter %}</intro>
    <introformat>1</introformat>
    <timeopen>0</timeopen>
    <timeclose>0</timeclose>
    <timelimit>0</timelimit>
    <overduehandling>autosubmit</overduehandling>
    <graceperiod>0</graceperiod>
    <preferredbehaviour>deferredfeedback</preferredbehaviour>
    <canredoquestions>0</canredoquestions>
    <attempts_number>1</attempts_number>
    <attemptonlast>0</attemptonlast>
    <grademethod>1</grademethod>
    <decimalpoints>2</decimalpoints>
    <questiondecimalpoints>-1</questiondecimalpoints>
    <reviewattempt>{{ during + after_close }}</reviewattempt>
    <reviewmaxmarks>{{ during + just_after + while_open + after_close }}</reviewmaxmarks>
    {% for secret in "correctness", "marks", "specificfeedback", "generalfeedback", "rightanswer", "overallfeedback" %}
    <review{{ secret }}>{{ after_close }}</review{{ secret }}>
    {% endfor %}
    <questionsperpage>1</questionsperpage>
    <navmethod>free</navmethod>
    <shuffleanswers>0</shuffleanswers>
    <sumgrades>{{ points }}</sumgrades>
    <grade>{{ points }}</grade>
    <timecreated>0</timecreated>
    <timemodified>0</timemodified>
    <password></password>
    <subnet></subnet>
    <browsersecurity>-</browsersecurity>
    <question_instances>
      {% for category in categories %}
      <question_instance id="{{ loop.index }}">
        <quizid>1</quizid>
        <slot>{{ loop.index }}</slot>
        <page>{{ loop.index }}</page>
        <requireprevious>0</requireprevious>
        <maxmark>{{ category.points }}</maxmark>
        <question_set_reference id="{{ loop.index }}">
          <usingcontextid>{{ quiz_context }}</usingcontextid>
          <component>mod_quiz</component>
          <questionarea>slot</questionarea>
          <questionscontextid>{{ quiz_context }}</questionscontextid>
          {% set one_category = {"jointype": 1, "values": [category.id], "filteroptions": {"includesubcategories": false}} %}
          <filtercondition>{{ {"filter": {"category": one_category}} | tojson }}</filtercondition>
        </question_set_reference>
      </question_instance>
      {% endfor %}
    </question_instances>
    <sections>
      <section id="1">
        <firstslot>1</firstslot>
        <heading></heading>
        <shufflequestions>0</shufflequestions>
      </section>
    </sections>
  </quiz>
</activity>
