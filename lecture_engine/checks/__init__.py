"""Judging an answer, and saying why it is wrong. It knows no lesson: notebooks/checks/ has the tables."""
