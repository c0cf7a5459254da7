<?xml version="1.0" encoding="UTF-8"?>
<files>
  {% for entry in with_picture %}
  <file id="{{ entry.id }}">
    <contenthash>{{ entry.picture_hash }}</contenthash>
    <contextid>{{ quiz_context }}</contextid>
    <component>question</component>
    <filearea>questiontext</filearea>
    <itemid>{{ entry.id }}</itemid>
    <filepath>/</filepath>
    <filename>picture.png</filename>
    <filesize>{{ entry.question.png | length }}</filesize>
    <mimetype>image/png</mimetype>
    <status>0</status>
    <timecreated>0</timecreated>
    <timemodified>0</timemodified>
    <sortorder>0</sortorder>
    {% for unknown in "userid", "source", "author", "license", "repositorytype", "repositoryid", "reference" %}
    <{{ unknown }}>$@NULL@$</{{ unknown }}>
    {% endfor %}
  </file>
  {% endfor %}
</files>
