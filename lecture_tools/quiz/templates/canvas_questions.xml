<?xml version="1.0" encoding="UTF-8"?>
{% macro material(html) %}<material><mattext texttype="text/html">{{ html }}</mattext></material>{% endmacro %}
{% macro field(label, entry) %}<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>{% endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
  <assessment ident="{{ quiz }}" title="{{ title }}">
    <qtimetadata>{{ field("cc_maxattempts", 1) }}</qtimetadata>
    <section ident="root_section">
      {% for group in groups %}
      <section ident="{{ group.id }}" title="{{ group.title }}">
        <selection_ordering>
          <selection>
            <selection_number>1</selection_number>
            <selection_extension><points_per_item>{{ group.points }}</points_per_item></selection_extension>
          </selection>
        </selection_ordering>
        {% for question in group.questions %}
        <item ident="{{ question.id }}" title="{{ group.title }} {{ loop.index }}">
          <itemmetadata>
            <qtimetadata>
              {{ field("question_type", question.type) }}
              {{ field("points_possible", group.points) }}
              {{ field("assessment_question_identifierref", question.id ~ "_bank") }}
            </qtimetadata>
          </itemmetadata>
          <presentation>
            {{ material(question.text) }}
            {% if question.type == "multiple_choice_question" %}
            <response_lid ident="response1" rcardinality="Single">
              <render_choice>
                {% for option, is_right, cause in question.options %}
                <response_label ident="{{ question.id }}_{{ loop.index }}">{{ material(option) }}</response_label>
                {% endfor %}
              </render_choice>
            </response_lid>
            {% elif question.type == "essay_question" %}
            <response_str ident="response1" rcardinality="Single">
              <render_fib><response_label ident="answer1" rshuffle="No"/></render_fib>
            </response_str>
            {% else %}
            <response_str ident="response1" rcardinality="Single">
              <render_fib fibtype="Decimal"><response_label ident="answer1"/></render_fib>
            </response_str>
            {% endif %}
          </presentation>
          <resprocessing>
            <outcomes><decvar varname="SCORE" vartype="Decimal" minvalue="0" maxvalue="100"/></outcomes>
            <respcondition continue="Yes">
              <conditionvar><other/></conditionvar>
              <displayfeedback feedbacktype="Response" linkrefid="general_fb"/>
            </respcondition>
            {% if question.type != "essay_question" %}
            <respcondition continue="No">
              <conditionvar>
                {% if question.type == "multiple_choice_question" %}
                {% for option, is_right, cause in question.options %}
                {% if is_right %}
                <varequal respident="response1">{{ question.id }}_{{ loop.index }}</varequal>
                {% endif %}
                {% endfor %}
                {% else %}
                <or>
                  <varequal respident="response1">{{ question.answer }}</varequal>
                  <and>
                    <vargte respident="response1">{{ question.lowest }}</vargte>
                    <varlte respident="response1">{{ question.highest }}</varlte>
                  </and>
                </or>
                {% endif %}
              </conditionvar>
              <setvar action="Set" varname="SCORE">100</setvar>
            </respcondition>
            {% endif %}
          </resprocessing>
          <itemfeedback ident="general_fb"><flow_mat>{{ material(question.comment) }}</flow_mat></itemfeedback>
        </item>
        {% endfor %}
      </section>
      {% endfor %}
    </section>
  </assessment>
</questestinterop>
