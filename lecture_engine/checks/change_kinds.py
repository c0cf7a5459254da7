"""The kinds of small change that are tried on a learner's code, and what each says about the mistake.

The words name the mistake, and never give the changed code. They come in the order of preference: where
changes of several kinds repair an answer, the first kind is named.
"""

from dataclasses import dataclass

COMMON, OCCASIONAL, RARE = 1, 2, 4  # In a search for two mistakes, pairs with a small sum are tried first.

REMOVALS = ("spare step", "spare term", "spare value", "spare condition")  # The kinds that take a step out.


@dataclass(frozen=True)
class Kind:
    words: str
    rarity: int = OCCASIONAL
    repeats: bool = False  # Whether a learner who makes it once tends to make it everywhere.
    # Whether the change can switch a step off, or compute something new. If it leads to the results of a
    # listed mistake, it may have made that mistake itself. So it counts only where the copy becomes right.
    is_drastic: bool = False


KINDS = {
    "value for position": Kind(
        "you take the largest or smallest value itself, where its position is needed.", COMMON
    ),
    "position for value": Kind(
        "you take the position of the largest or smallest value, where the value itself is needed.",
        COMMON,
        is_drastic=True,
    ),
    "sorted values for order": Kind("you use the sorted values, where their positions are needed.", COMMON),
    "order for sorted values": Kind("`argsort` gives positions, and you use them as values.", COMMON),
    "sorted apart": Kind(
        "you sort one array, but the array that belongs to it keeps its old order. Their entries no longer "
        "match.",
        COMMON,
    ),
    "every entry": Kind(
        "you add a number to every entry of a matrix. A ridge belongs on the diagonal only.", COMMON
    ),
    "eig": Kind("`eig` returns its eigenvalues in no fixed order, and you rely on their order.", COMMON),
    "eigh": Kind("`eigh` works only for a symmetric matrix, and this matrix is not symmetric."),
    "correlation": Kind("you use correlations, where covariances are needed.", COMMON),
    "whole tuple": Kind("a function returns a tuple, and you use all of it in place of one item.", COMMON),
    "not an array": Kind("a plain list or a single number is used where an array is needed."),
    "unused result": Kind("a step has no effect, because its result is not stored.", COMMON),
    "no return": Kind(
        "the result of a call is lost, because `return` is missing before it.", COMMON, repeats=True
    ),
    "no elif": Kind(
        "a second `if` is tested after the first has changed its values. Only one should apply.", COMMON
    ),
    "early return": Kind("`return` is inside a loop, so the loop ends in its first turn.", COMMON),
    "not reset": Kind("a variable keeps its value from the previous turn of a loop.", COMMON),
    "reset": Kind("a variable starts again in each turn of a loop, and loses what it has gathered.", COMMON),
    "indentation": Kind("a line is indented too much or too little, so it runs at the wrong times.", COMMON),
    "overwritten": Kind("an assignment replaces a value, where it should add to it.", COMMON),
    "accumulated": Kind("an assignment adds to a value, where it should replace it.", is_drastic=True),
    "break": Kind("`break` and `continue` are mixed up. The first ends the whole loop, the second one turn."),
    "once": Kind("a step is taken only once, where it must be repeated.", is_drastic=True),
    "base": Kind("a logarithm has the wrong base. This course uses the natural one.", COMMON, repeats=True),
    "ddof": Kind(
        "a variance or covariance divides by the wrong count: N and N - 1 are mixed up.", COMMON, repeats=True
    ),
    "cov of rows": Kind(
        "np.cov takes each row for a feature, but here the rows are examples.", COMMON, repeats=True
    ),
    "unstable": Kind("your sort does not keep equal values in their given order.", COMMON),
    "lost axis": Kind(
        "two arrays are lined up along the wrong axes, because one lacks an axis of length 1. Broadcasting "
        "compares shapes from the right.",
        COMMON,
        repeats=True,
    ),
    "spare axis": Kind(
        "an array keeps an axis of length 1, and so broadcasts in a way that you do not want."
    ),
    "axis": Kind("a step works along the wrong axis.", COMMON, repeats=True),
    "no axis": Kind(
        "a step works on the whole array, where it should work along one axis.", COMMON, repeats=True
    ),
    "count for total": Kind("you take the number of entries, where their sum is needed."),
    "size": Kind("you take the length of the wrong axis.", COMMON, repeats=True),
    "equal values": Kind(
        "a comparison goes the wrong way when its two sides are equal.", COMMON, repeats=True
    ),
    "extreme": Kind("the largest and the smallest are mixed up.", COMMON, repeats=True),
    "direction": Kind("a condition is the opposite of what it should be.", COMMON),
    "and or": Kind('a condition mixes up "and" with "or", or "all" with "any".', COMMON),
    "mean for sum": Kind("you take a mean, where a sum is needed.", COMMON, repeats=True),
    "sum for mean": Kind("you take a sum, where a mean is needed.", COMMON, repeats=True),
    "spread": Kind("the variance and the standard deviation are mixed up.", COMMON, repeats=True),
    "median": Kind("the mean and the median are mixed up.", repeats=True),
    "entrywise": Kind(
        "a maximum or minimum of one array is mixed up with one of two arrays, entry by entry."
    ),
    "rounding": Kind("a number is rounded in the wrong direction.", COMMON),
    "not whole": Kind("a rounded number is still a float, and an index must be an integer.", COMMON),
    "division": Kind(
        "`/` and `//` are mixed up. The first keeps the fraction, and the second drops it.",
        COMMON,
        is_drastic=True,
    ),
    "integers": Kind("an array has an integer type, so it drops fractions, or its values overflow.", COMMON),
    "product": Kind("the matrix product and the product entry by entry are mixed up."),
    "power": Kind("`^` is not a power in Python. It works on bits.", COMMON, repeats=True),
    "sign": Kind("a sign is wrong.", COMMON),
    "parentheses": Kind("the operations happen in the wrong order. Are the parentheses where you mean them?"),
    "rows and columns": Kind("rows and columns are mixed up.", COMMON),
    "wrong end": Kind("you take entries from the wrong end.", COMMON),
    "swapped": Kind("two values are in each other's place.", is_drastic=True),
    "no minus": Kind("a minus sign is missing.", COMMON),
    "overflow": Kind(
        "`exp` gets numbers so far from 0 that it gives infinity or 0. Shift the exponents first.", COMMON
    ),
    "times or divided": Kind("multiplying and dividing are mixed up."),
    "plus or times": Kind("adding and multiplying are mixed up.", is_drastic=True),
    "start": Kind("a variable starts with a value that does not suit every input.", is_drastic=True),
    "off by one": Kind("a count, an index or a limit is off by one.", COMMON, is_drastic=True),
    "reversed": Kind("an array is in the opposite order to the one that is needed."),
    "exponent": Kind("a power has the wrong exponent.", repeats=True, is_drastic=True),
    "spare root": Kind("you take a square root that does not belong there.", is_drastic=True),
    "spare square": Kind("you take a power that does not belong there.", is_drastic=True),
    "spare abs": Kind("an absolute value removes a sign that matters.", is_drastic=True),
    "spare rounding": Kind("you round a value, or keep only its sign, and so lose digits.", is_drastic=True),
    "spare unique": Kind("repeated values are dropped, but each of them counts.", is_drastic=True),
    "once each": Kind(
        "each different value counts once, but it should count as often as it occurs.", is_drastic=True
    ),
    "spare sort": Kind("you sort values whose order matters.", is_drastic=True),
    "spare step": Kind("a step does not belong there.", repeats=True, is_drastic=True),
    "spare term": Kind("a term or a factor does not belong there.", is_drastic=True),
    "number": Kind("a fixed number is wrong.", repeats=True, is_drastic=True),
    "extra result": Kind("you return several things, and the exercise asks for only one of them.", COMMON),
    "no lookup": Kind("you use a position, where the entry at that position is needed.", is_drastic=True),
    "spare lookup": Kind("you use an entry of an array, where its position is needed.", is_drastic=True),
    "not sorted": Kind("values are used in the order in which they come, but they must be sorted."),
    "no unique": Kind(
        "a value that occurs several times is used several times, and should count once.", is_drastic=True
    ),
    "no root": Kind("a square root is missing.", repeats=True, is_drastic=True),
    "no square": Kind("a value should be squared, and is not.", repeats=True, is_drastic=True),
    "no abs": Kind("a value keeps its sign, where only its size should count.", is_drastic=True),
    "complement": Kind("a share and 1 minus that share are mixed up.", is_drastic=True),
    "no log": Kind("a value and its logarithm are mixed up.", RARE, is_drastic=True),
    "no inverse": Kind("a matrix and its inverse are mixed up.", is_drastic=True),
    "no way back": Kind(
        "you find the coordinates along some directions, but do not go back to the features."
    ),
    "no reduction": Kind(
        "you return all the values, where one number must be computed from them.", is_drastic=True
    ),
    "no running sum": Kind(
        "you use single values, where their running sum is needed.", RARE, is_drastic=True
    ),
    "not centered": Kind("the mean is not subtracted.", RARE, is_drastic=True),
    "not normalized": Kind("values are not divided by their total.", RARE, is_drastic=True),
    "not unit": Kind("a vector is not divided by its length.", RARE, is_drastic=True),
    "no count": Kind("a total is not divided by the number of its terms.", RARE, is_drastic=True),
    "percent": Kind(
        "a percentage, which runs up to 100, is used as a share, which runs up to 1.", is_drastic=True
    ),
    "factor of 2": Kind("a factor of 2 is missing, or is one too many.", RARE, is_drastic=True),
    "variable": Kind("you use one variable where another is needed.", RARE, repeats=True, is_drastic=True),
    "unused input": Kind("one of the inputs is never used, and a step needs it.", RARE, is_drastic=True),
    "no factor": Kind("a factor is missing.", RARE, is_drastic=True),
    "no divisor": Kind("a division is missing.", RARE, is_drastic=True),
    "no term": Kind("a term is missing from a sum or a difference.", RARE, is_drastic=True),
    "none": Kind("you give None, where the exercise asks for a number.", COMMON),
    "spare value": Kind(
        "you compute a value and use it, but the exercise has no such step.", RARE, is_drastic=True
    ),
    "spare condition": Kind("a condition treats some values differently, and should not.", is_drastic=True),
}
