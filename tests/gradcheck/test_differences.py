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
