"""Lessons and presets of the linear regression page."""

from typing import Any

from gdcore.errors import N_
from gdcore.ui.lessons.lesson import Lesson, Preset, Setup

_TEXTBOOK = {"scaling": "none", "learning_rate": 0.01, "stop_on": "loss", "tolerance": 1e-8}
_DECAYING_SGD = {
    "solver": "sgd",
    "scaling": "none",
    "learning_rate": 0.1,
    "schedule": "inverse",
    "decay_steps": 50,
    "stop_on": "none",
    "sampling": "in_order",
}
_THREE_ROWS = {
    "solver": "sgd",
    "scaling": "none",
    "learning_rate": 0.0025,
    "sampling": "in_order",
    "fit_intercept": False,
    "start": (2, 5),
    "stop_on": "target",
    "tolerance": 1e-4 / 3,
    "epochs": 999,
}
_MILLION_TINY_STEPS = {"learning_rate": 1e-6, "max_steps": 1_000_000}

BOSTON_SHAPE = (506, 14)
# MEDV, the last column, from all the others, on the rows with MEDV < 50.
BOSTON_DATA = {
    "source": "upload",
    "target": 13,
    "features": tuple(range(13)),
    "keep_column": 13,
    "keep_value": 50,
    "test_percent": 20,
    "split_seed": 666,
}

LESSONS = (
    Lesson(
        "line-is-a-point",
        "regression",
        "line",
        N_("A line is a point on a map"),
        Setup(_TEXTBOOK, {"source": "short_line"}),
        N_(
            "The points were drawn around y = 4 + 3x, with noise. The descent starts at y = 0. "
            "Where will it end?"
        ),
        (N_("Exactly on 4 + 3x"), N_("Near 4 + 3x, but not on it"), N_("Far from 4 + 3x")),
        1,
        N_(
            "Each line is one point on the contour map, and the descent walks to the lowest. That "
            "is the best line for these 100 noisy points, 4.02 + 3.01x, not the one behind them."
        ),
    ),
    Lesson(
        "one-step",
        "regression",
        "line",
        N_("The perfect rate"),
        Setup({"learning_rate": 0.5}, {"source": "short_line"}),
        N_(
            "With one standardised feature the contours are circles, and rates below 1 are "
            "stable. How many steps does a rate of 0.5 need?"
        ),
        (N_("One"), N_("About ten"), N_("About a hundred")),
        0,
        N_(
            "On circles the gradient points straight away from the centre, and its length is "
            "twice the distance. Half of it is exactly the way home."
        ),
    ),
    Lesson(
        "arrived-but-poor",
        "regression",
        "line",
        N_("Arriving is not fitting well"),
        Setup({}, {"source": "diabetes", "features": (0,)}),
        N_("Predict how diabetes progresses from age alone. What will the verdict and R² be?"),
        (
            N_("Converged, with a high R²"),
            N_("Converged, with R² near 0"),
            N_("Not converged, with R² near 0"),
        ),
        1,
        N_(
            "The descent finds the best line, but even that explains under 4% of the variance. "
            "No rate can help: the model needs better features. Try adding bmi."
        ),
    ),
    Lesson(
        "raw-units",
        "regression",
        "line",
        N_("The same rate on other data"),
        Setup(_TEXTBOOK, {"source": "houses", "features": (0,)}),
        N_(
            "A rate of 0.01 suited x from 0 to 2. Now x is an area in square feet, still "
            "unscaled. What happens?"
        ),
        (N_("It converges as before"), N_("It is too slow to finish"), N_("It diverges")),
        2,
        N_(
            "The curvature of the loss grows with x², so an x that is a thousand times larger "
            "needs a rate a million times smaller. That is why features are scaled."
        ),
    ),
)


def _preset(title: str, settings: dict[str, Any], source: str) -> Preset:
    return Preset("regression", title, Setup(settings, {"source": source}))


def _boston(title: str, settings: dict[str, Any]) -> Preset:
    return Preset("regression", title, Setup(settings, BOSTON_DATA), BOSTON_SHAPE)


PRESETS = (
    _preset(N_("Short line: 1,751 raw steps"), _TEXTBOOK, "short_line"),
    _preset(N_("Long line: batch"), _TEXTBOOK, "long_line"),
    _preset(N_("Long line: one epoch of SGD"), _DECAYING_SGD | {"epochs": 1}, "long_line"),
    _preset(
        N_("Long line: a third of an epoch"),
        _DECAYING_SGD | {"sampling": "replacement", "max_steps": 33_333},
        "long_line",
    ),
    _preset(N_("Ten features: 10,000 raw steps"), _TEXTBOOK, "ten_features"),
    _preset(N_("Three rows: 74 epochs"), _THREE_ROWS, "three_rows"),
    _preset(N_("Three rows: a target out of reach"), _THREE_ROWS, "three_rows_noisy"),
    _preset(N_("Large x: diverges unscaled"), _TEXTBOOK, "thousands"),
    _preset(
        N_("Large x: stalls at a tiny rate"),
        _TEXTBOOK | {"learning_rate": 1e-8, "tolerance": 1e-3},
        "thousands",
    ),
    Preset(
        "regression",
        N_("Course exercise (ex1data1.txt)"),
        Setup(
            _TEXTBOOK | {"loss": "half_mse", "stop_on": "none", "max_steps": 1500},
            {"source": "upload", "target": 1, "features": (0,)},
        ),
        (97, 2),
    ),
    _boston(N_("Boston housing: exact"), {"solver": "exact"}),
    _boston(N_("Boston housing: a million raw steps"), _TEXTBOOK | _MILLION_TINY_STEPS),
    _boston(N_("Boston housing: scaled"), _TEXTBOOK | {"scaling": "standard"}),
    _boston(
        N_("Boston housing: scaled, at the raw rate"),
        _TEXTBOOK | _MILLION_TINY_STEPS | {"scaling": "standard"},
    ),
    _boston(N_("Boston housing: SGD"), _DECAYING_SGD | {"scaling": "standard", "epochs": 100}),
)
