<?xml version="1.0" encoding="UTF-8"?>
{% macro category_fields(id, name, parent) %}
    <name>{{ name }}</name>
    <contextid>{{ quiz_context }}</contextid>
    {# 70 is the level of an activity. #}
    <contextlevel>70</contextlevel>
    <contextinstanceid>1</contextinstanceid>
    <info></info>
    <infoformat>1</infoformat>
    <stamp>{{ code }}+{{ id }}</stamp>
    <parent>{{ parent }}</parent>
    <sortorder>{{ id }}</sortorder>
    <idnumber>$@NULL@$</idnumber>
{% endmacro %}
<question_categories>
  <question_category id="{{ top_category }}">
    {{ category_fields(top_category, "top", 0) | trim }}
  </question_category>
  {% for category in categories %}
  <question_category id="{{ category.id }}">
    {{ category_fields(category.id, category.name, top_category) | trim }}
    <question_bank_entries>
      {% for entry in category.entries %}
      <question_bank_entry id="{{ entry.id }}">
        <questioncategoryid>{{ category.id }}</questioncategoryid>
        <idnumber>$@NULL@$</idnumber>
        <ownerid>$@NULL@$</ownerid>
        <question_version>
          <question_versions id="{{ entry.id }}">
            <version>1</version>
            <status>ready</status>
            <questions>
{% include "moodle_backup/question.xml" %}
            </questions>
          </question_versions>
        </question_version>
      </question_bank_entry>
      {% endfor %}
    </question_bank_entries>
  </question_category>
  {% endfor %}
</question_categories>
