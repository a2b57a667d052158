import numpy as np
import pytest

from gdcore.experiments.singular import Answer, gram_eigenvalues, small_problem


@pytest.mark.parametrize(
    ("features", "twin", "rank"), [(10, False, 10), (10, True, 9), (2, True, 1), (60, False, 30)]
)
def test_the_missing_eigenvalues_are_round_off(features, twin, rank):
    X = small_problem(features, twin).X
    values = gram_eigenvalues(X)
    assert np.linalg.matrix_rank(X) == rank == (values > 1e-13 * values[0]).sum()


def test_an_answer_is_judged_against_the_smallest_solution():
    problem = small_problem(60, False)
    smallest = np.linalg.pinv(problem.X) @ problem.y
    answer = Answer.of(problem, 2 * smallest, smallest)
    assert (answer.loss, answer.error) == pytest.approx((np.mean(problem.y**2), 1))
