import numpy as np
import pytest

from gdcore import InputError
from gdcore.gradcheck.differences import secants
from gdcore.landscapes.formula import parse_formula


def test_errors_follow_taylor_then_rise_with_round_off():
    lines = secants(parse_formula("exp(x)"), 1.0)
    middle = (lines.epsilons < 1e-2) & (lines.epsilons > 1e-4)
    steps = lines.epsilons[middle]
    assert lines.forward_error[middle] == pytest.approx(np.e * steps / 2, rel=0.01)
    assert lines.central_error[middle] == pytest.approx(np.e * steps**2 / 6, rel=0.01)
    assert 1e-9 < lines.best_forward < 1e-7 < lines.best_central < 1e-4
    assert lines.central_error[-1] > 1e-3


def test_the_edge_of_the_domain():
    assert np.isnan(secants(parse_formula("ln(x)"), 0.5, [1, 0.5]).central).all()
    with pytest.raises(InputError, match="no slope at -1"):
        secants(parse_formula("ln(x)"), -1)


@pytest.mark.parametrize(
    ("text", "theta", "forward", "central"),
    [
        ("exp(x)", 1, 1, 2),
        ("1e9 exp(x)", -1, 1, 2),
        ("sin(x)", 0, 2, 2),
        ("x^2", 1.3, 1, None),
        ("3x + 1", 0.7, None, None),
        ("abs(x)", 0, 0, None),
        ("ln(x)", 0.01, 1, 2),
    ],
)
def test_the_measured_order_is_taylors(text, theta, forward, central):
    lines = secants(parse_formula(text), theta)
    assert lines.order(lines.forward_error) == pytest.approx(forward, abs=0.02)
    assert lines.order(lines.central_error) == pytest.approx(central, abs=0.02)
