import pytest

from gdcore.gradcheck.gallery import GALLERY

WORDS = {
    "mean": "100 times too large. There are 100 rows: the 1/m is missing",
    "residual": "wrong way round",
    "half": "a 2 too many",
    "intercept": "θ[0] is the intercept",
    "order": "each other's places",
    "ridge": "off by 1 times the parameter",
    "logistic": "missing term",
    "chain": "chain rule",
}


@pytest.mark.parametrize("puzzle", GALLERY, ids=lambda puzzle: puzzle.key)
def test_the_checker_names_each_slip(puzzle):
    check = puzzle.homework().check()
    assert (check.verdict, check.cause) == ("wrong", puzzle.cause)
    assert WORDS[puzzle.key] in str(check.explanation)
    assert puzzle.homework(fixed=True).check()
