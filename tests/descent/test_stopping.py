import math

import pytest

from gdcore.descent.stopping import LOSS, STOP_RULES, TARGET, rule_fires

WATCHED = {
    "loss": "loss_change",
    "step": "step_size",
    "gradient": "gradient_size",
    "target": "loss",
}


@pytest.mark.parametrize("rule", STOP_RULES)
@pytest.mark.parametrize("small", WATCHED.values())
def test_each_rule_watches_its_own_figure(rule, small):
    figures = dict.fromkeys(WATCHED.values(), 1.0) | {small: 1e-9}
    assert rule_fires(STOP_RULES.index(rule), 1e-8, **figures) == (small == WATCHED[rule])


@pytest.mark.parametrize("rule", range(len(STOP_RULES)))
def test_only_a_target_is_met_by_equality_and_none_by_nan(rule):
    assert rule_fires(rule, 0.5, *[0.5] * 4) == (rule == TARGET)
    assert not rule_fires(rule, 0.5, *[math.nan] * 4)


def test_a_large_fall_is_no_reason_to_stop():
    assert not rule_fires(LOSS, 1e-8, 1.0, -1.0, 0.0, 0.0)
