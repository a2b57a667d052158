"""Lessons and presets of the page on batch and stochastic descent."""

from typing import Any

from gdcore.errors import N_
from gdcore.ui.lessons.lesson import Lesson, Preset, Setup

_PAGE = "batch-vs-stochastic"
_LONG_LINE = {"source": "long_line"}
_TEXTBOOK = {
    "scaling": "none",
    "learning_rate": 0.01,
    "batch_stop": "loss",
    "sgd_rate": 0.1,
    "decay_steps": 50,
    "epochs": 1,
}

LESSONS = (
    Lesson(
        "what-noise-buys",
        _PAGE,
        "batches",
        N_("What noise buys"),
        Setup({}, _LONG_LINE),
        N_(
            "Batch descent reads all 100,000 rows for each step, and stochastic descent one. "
            "Which reads fewer rows before it is close to the best line?"
        ),
        (N_("Batch"), N_("Stochastic, by about half"), N_("Stochastic, by hundreds of times")),
        2,
        N_(
            "A few rows already show roughly which way is down: stochastic descent is close after "
            "a fifth of one pass, and batch after 172 passes. Set the clock to Updates, and batch "
            "wins."
        ),
    ),
    Lesson(
        "why-shuffle",
        _PAGE,
        "batches",
        N_("Why the rows are shuffled"),
        Setup({"sampling": "in_order", "epochs": 1}, {"source": "sorted_line"}),
        N_(
            "These rows are sorted by y, and stochastic descent reads them once, in that order. "
            "Where does its line end?"
        ),
        (N_("Too high"), N_("On the best line"), N_("Too low")),
        0,
        N_(
            "It follows the rows that it read last, which are the highest: the intercept ends at "
            "8.3 and not 3.0. Shuffled, the same single pass converges."
        ),
    ),
    Lesson(
        "target-out-of-reach",
        _PAGE,
        "batches",
        N_("A target out of reach"),
        Setup({"view": "rows", "noisy_rows": True}),
        N_(
            "On three clean rows, SGD meets its target loss in 74 epochs. Now two of the values "
            "are off by 5%. How many epochs does it need?"
        ),
        (N_("About as many"), N_("No number is enough"), N_("About ten times as many")),
        1,
        N_(
            "No θ fits all three noisy rows, so even the least loss is above the target. A stop "
            "rule should watch whether the loss still falls."
        ),
    ),
    Lesson(
        "noise-floor",
        _PAGE,
        "decay",
        N_("The noise floor"),
        Setup({"view": "decay"}, _LONG_LINE),
        N_(
            "Stochastic descent makes 100,000 updates at a constant, stable rate of 0.1, and "
            "again at the falling rate 5/(t + 50). Which ends closer to the minimum?"
        ),
        (N_("The constant rate"), N_("Both end equally close"), N_("The falling rate")),
        2,
        N_(
            "Each row pulls θ its own way, so a constant rate jitters for ever, about 3.5 above "
            "the least loss. The falling rate calms the jitter, and ends over 1,000 times closer."
        ),
    ),
    Lesson(
        "decay-too-soon",
        _PAGE,
        "decay",
        N_("A rate that falls too soon"),
        Setup(
            {"view": "decay", "sgd_rate": 0.01, "schedule": "exponential", "decay_steps": 20},
            _LONG_LINE,
        ),
        N_(
            "Now the rate starts at 0.01, and halves about every 14 updates. Where is θ after "
            "100,000 of them?"
        ),
        (N_("At the minimum"), N_("Frozen on the way"), N_("Jittering around the minimum")),
        1,
        N_(
            "All those rates add up to only 0.2, so θ cannot travel far enough. The rates "
            "t₀/(t + t₁) also fall to zero, but their sum grows without limit."
        ),
    ),
)


def _long_line(title: str, settings: dict[str, Any]) -> Preset:
    return Preset(_PAGE, title, Setup(_TEXTBOOK | settings, _LONG_LINE))


PRESETS = (
    _long_line(N_("Long line: 459 passes against one"), {"sampling": "in_order"}),
    _long_line(
        N_("Long line: a third of an epoch"), {"sampling": "replacement", "max_steps": 33_333}
    ),
    Preset(_PAGE, N_("Three rows: 74 epochs"), Setup({"view": "rows"})),
    Preset(
        _PAGE, N_("Three rows: a target out of reach"), Setup({"view": "rows", "noisy_rows": True})
    ),
)
