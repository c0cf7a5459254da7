"""What works behind `lecture_lib`, and no lesson teaches. It imports nothing from the library."""
