<?xml version="1.0" encoding="UTF-8"?>
<moodle_backup>
  <information>
    <name>moodle.mbz</name>
    <moodle_version>2024100700</moodle_version>
    <moodle_release>4.5</moodle_release>
    <backup_version>2024100700</backup_version>
    <backup_release>4.5</backup_release>
    {# A fixed date, so that the same seed gives the same bytes. #}
    <backup_date>1728302400</backup_date>
    <mnet_remoteusers>0</mnet_remoteusers>
    <include_files>1</include_files>
    <include_file_references_to_external_content>0</include_file_references_to_external_content>
    <original_wwwroot>https://example.invalid</original_wwwroot>
    <original_site_identifier_hash>{{ code }}</original_site_identifier_hash>
    <original_course_id>2</original_course_id>
    <original_course_format>topics</original_course_format>
    <original_course_fullname>{{ title }}</original_course_fullname>
    <original_course_shortname>{{ code }}</original_course_shortname>
    <original_course_startdate>0</original_course_startdate>
    <original_course_enddate>0</original_course_enddate>
    <original_course_contextid>{{ course_context }}</original_course_contextid>
    <original_system_contextid>1</original_system_contextid>
    <details>
      <detail backup_id="{{ code }}">
        <type>activity</type>
        <format>moodle2</format>
        <interactive>1</interactive>
        <mode>10</mode>
        <execution>1</execution>
        <executiontime>0</executiontime>
      </detail>
    </details>
    <contents>
      <activities>
        <activity>
          <moduleid>1</moduleid>
          <sectionid>1</sectionid>
          <modulename>quiz</modulename>
          <title>{{ title }}</title>
          <directory>activities/quiz_1</directory>
        </activity>
      </activities>
    </contents>
    <settings>
      {% for name, value in {"filename": "moodle.mbz", "users": 0, "activities": 1, "files": 1, "questionbank": 1}.items() %}
      <setting><level>root</level><name>{{ name }}</name><value>{{ value }}</value></setting>
      {% endfor %}
      {% for name, value in {"quiz_1_included": 1, "quiz_1_userinfo": 0}.items() %}
      <setting><level>activity</level><activity>quiz_1</activity><name>{{ name }}</name><value>{{ value }}</value></setting>
      {% endfor %}
    </settings>
  </information>
</moodle_backup>
