"""What `lecture refresh --check` asks of the course as a whole. It runs only with --check-refreshed.

A teacher's own edition may well have dead links, and plain `pytest` should still pass there.
"""

from lecture_tools.author import refresh
from lecture_tools.author.dead_links import dead_links


def test_every_sheet_has_its_solution():
    assert refresh.orphans() == []


def test_no_link_is_dead():
    assert [link for path in refresh.files_with_links([]) for link in dead_links(path)] == []
