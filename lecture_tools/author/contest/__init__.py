"""`lecture contest`: a private, graded sheet from a teacher's own table or photos."""
