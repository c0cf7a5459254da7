"""Drawing problems for pencil and paper, and showing them. It knows no lesson."""
