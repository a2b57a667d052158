import pickle
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import ConvergenceWarning, DataConversionWarning
from sklearn.utils.estimator_checks import check_estimator

from gdcore import DivergenceError, LinearRegression
from gdcore.regression import Settings

X, y = np.array([[1000], [2000], [3000]]), np.array([300, 500, 700])


@pytest.mark.parametrize("solver", ["exact", "batch", "sgd", "minibatch"])
def test_scikit_learns_contract(solver):
    results = check_estimator(LinearRegression(solver), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_keywords_are_the_settings():
    assert LinearRegression().get_params() == asdict(Settings())


def test_divergence_gives_the_stable_rate_and_keeps_the_last_fit():
    model = LinearRegression().fit(np.c_[X, [1, 0, 0]], y)
    with pytest.raises(DivergenceError, match=r"0\.01 is above 2\.143e-07.*scaling='standard'"):
        model.set_params(scaling="none", learning_rate=0.01).fit(X, y)
    assert_allclose(model.predict([[4000, 0]]), [900], rtol=1e-5)


def test_a_stall_warns():
    model = LinearRegression(scaling="none", learning_rate=1e-8, stop_on="loss", tolerance=1e-3)
    with pytest.warns(ConvergenceWarning, match="stalled"):
        model.fit(X, y)
    assert_allclose(model.coef_, [0.243], atol=5e-4)


def test_a_column_target_fits_like_a_flat_one():
    with pytest.warns(DataConversionWarning):
        model = LinearRegression().fit(X, y[:, None])
    assert_array_equal(model.coef_, LinearRegression().fit(X, y).coef_)


def test_notes_use_a_frames_names_and_survive_pickling():
    model = LinearRegression().fit(pd.DataFrame({"area": X[:, 0], "floors": 1}), y)
    assert "floors" in str(pickle.loads(pickle.dumps(model)).notes_[0])
