"""The steps of `load_table`. Start with read_table.py, which calls the others in this order:

table_layout.py     which sheet, separator and row hold the header
csv_sheet.py        the rows below it, each checked (plain_rows.py is the speed-up)
workbook_sheet.py   the same for a workbook
read_columns.py     from those rows to numbers, text and gaps (with table_values.py and number_formats.py)
summary_rows.py     totals, means and notes, which are not examples
table_labels.py     from the label's column to classes

table_options.py tidies the options and words the advice. table_recipe.py remembers them for `like=`.
"""

from .read_table import read_labeled_table, read_new_rows

__all__ = ["read_labeled_table", "read_new_rows"]
