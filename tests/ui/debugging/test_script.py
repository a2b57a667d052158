"""The exported script ends where the page's descents do."""

import numpy as np
import pytest

from gdcore.gradcheck.descents import descend_both
from gdcore.gradcheck.gallery import GALLERY
from gdcore.gradcheck.homework import parse_homework
from gdcore.ui.debugging.formula import formula_case
from gdcore.ui.debugging.homework import homework_case
from gdcore.ui.debugging.script import descent_script


def assert_reproduced(case):
    both = descend_both(
        case.function, case.gradient, case.start, 0.01, learning_rate=case.rate, max_steps=30
    )
    script, names = descent_script(case, both, case.rate, 0.01), {}
    assert "gdcore" not in script
    exec(script, names)
    assert names["results"]["Yours"] == pytest.approx(both.theirs.run.theta, rel=1e-9)
    assert names["results"]["Numerical"] == pytest.approx(both.numerical.run.theta, rel=1e-9)


@pytest.mark.parametrize("puzzle", GALLERY, ids=lambda puzzle: puzzle.key)
def test_each_puzzle(puzzle):
    assert_reproduced(homework_case(puzzle.key, puzzle.homework(), ["a", "b"]))


def test_a_formula_with_awkward_variables():
    assert_reproduced(formula_case("λ^4 + cosh(θ)", "4λ^3, 2sinh(θ)", (1.0, 2.0)))


def test_homework_with_awkward_names():
    loss = "def J(t):\n  m = len(y)\n  误差 = X_b @ theta - y\n  误差 @ 误差 / m"
    gradient = "gradient = X.T @ (X @ theta - y)\ngradient /= m\ngradient.reshape(-1, 1)"
    rng = np.random.default_rng(0)
    homework = parse_homework(loss, gradient, rng.normal(size=(9, 2)), rng.normal(size=9))
    assert_reproduced(homework_case("key", homework, ['"""\nprint(1)', "价格 {x}"]))
