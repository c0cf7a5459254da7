<?xml version="1.0" encoding="UTF-8"?>
<inforef>
  <grade_itemref><grade_item><id>1</id></grade_item></grade_itemref>
  <question_categoryref>
    <question_category><id>{{ top_category }}</id></question_category>
    {% for category in categories %}
    <question_category><id>{{ category.id }}</id></question_category>
    {% endfor %}
  </question_categoryref>
</inforef>
