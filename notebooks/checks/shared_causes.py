"""The words for mistakes that several sheets recognize."""

WRAPS = (
    "uint8 arithmetic wraps around: 10 - 20 gives 246, and 20 * 20 gives 144. "
    "Convert the pixels before you compute with them, not afterwards."
)
POSITION_FOR_LABEL = (
    "you return the position of the winner in the list of classes. That equals its label only when the "
    "labels happen to be 0, 1, 2, ... Look the label up."
)
FIRST_SEEN = "the classes are in the order in which they first appear in y. They should be in sorted order."
NO_PRIOR = "the prior is missing. Without it, you treat all the classes as equally common."
N_MINUS_ONE = (
    "you divide by one less than the number of examples, as np.cov does unless told otherwise. "
    "This course uses the maximum likelihood estimate."
)
ONE_MAXIMUM = (
    "you subtract the maximum of the whole table. In a row far below the others, exp then gives 0 for every "
    "score. Subtract each row's own maximum."
)
TIMES_VARIANCES = (
    "you multiply by the variances, and should divide by them. Mind that `/ 2 * v` divides by 2 and then "
    "multiplies by v: to divide by both, write `/ (2 * v)`."
)
SQUARES_BY_DEVIATIONS = "you divide the squares by the standard deviations. Divide them by the variances."
ROWS_NOT_NORMALIZED = "the rows do not sum to 1. Divide each row by its own sum."
RIDGE_EVERYWHERE = "you add the ridge to every entry. It belongs on the diagonal only."
