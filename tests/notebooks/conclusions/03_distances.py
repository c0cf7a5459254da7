import numpy as np

CLAIMS = {
    "Under L1, the point with one large difference is nearer": lambda rows: (
        rows["p = 1"][1] < rows["p = 1"][0] and rows["p = 2"][0] < rows["p = 2"][1]
    ),
    "B lies on an axis, and is the nearest": lambda distance, rotate, two: (
        distance(two, 0, 1).argmin() == 0 and distance(rotate(two, 45), 0, 1).argmin() == 1
    ),
    "L2 neighbors never change under a rotation, and L1 neighbors often do": lambda moved: (
        moved["l2"] == 0 and moved["l1"] > 0.1
    ),
    "the classifier does no better than guessing": lambda raw_score: abs(raw_score - 0.5) < 0.04,
    "After standardizing, it is nearly always right": lambda standard_score: standard_score > 0.94,
    "The three functions give the same table": lambda tables: all(
        np.allclose(table, tables[0]) for table in tables
    ),
    "What remains can be positive or negative": lambda to_itself: (
        -1e-9 < to_itself.min() < 0 < to_itself.max() < 1e-9
    ),
    "From cat to coat it is 1, and from coat to boot it is 2": lambda edit_distance: (
        (edit_distance("cat", "coat"), edit_distance("coat", "boot")) == (1, 2)
    ),
    "one edit from both shirt and skirt, and our tie rule takes the earlier word": lambda edits, corrected: (
        edits[-1, 4] == edits[-1, 5] == 1
        and list(corrected.values()) == ["boot", "coat", "dress", "sandal", "sneaker", "shirt"]
    ),
}

UNCOMPARED = {"cell-39"}  # Cells that show a timing.
