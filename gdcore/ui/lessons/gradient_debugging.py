"""Lessons and presets of the gradient debugging page."""

from gdcore.errors import N_
from gdcore.ui.lessons.lesson import Lesson, Preset, Setup

_PAGE = "gradient-debugging"
_TEN_FEATURES = {"source": "ten_features"}

LESSONS = (
    Lesson(
        "best-epsilon",
        _PAGE,
        "checking",
        N_("How small should ε be?"),
        Setup(),
        N_(
            "The secant through θ − ε and θ + ε estimates the slope at θ. Which ε gives the best "
            "estimate on a computer?"
        ),
        (N_("0.1"), N_("0.00001"), N_("0.000000000000001")),
        1,
        N_(
            "A tenth of ε divides the error by 100, but only at first. A computer keeps about 16 "
            "digits, so with a tiny ε the two values differ by little more than round-off."
        ),
    ),
    Lesson(
        "right-at-one-point",
        _PAGE,
        "checking",
        N_("One point is not enough"),
        Setup({"view": "formula", "formula": "x^4 + y^2", "partials": "4x^2, 2y", "at": (1, 2)}),
        N_(
            "At (1, 2) this gradient gives (4, 4), and so do central differences. What will a "
            "check at two more points say?"
        ),
        (N_("It is correct"), N_("It is wrong for y"), N_("It is wrong for x")),
        2,
        N_(
            "The derivative of x⁴ is 4x³, which equals 4x² at x = 1. Points such as 0 and 1 hide "
            "many slips, so check at several."
        ),
    ),
    Lesson(
        "missing-mean",
        _PAGE,
        "checking",
        N_("A slip that looks like a bad rate"),
        Setup({"view": "gallery", "puzzle": "mean", "reveal": True}),
        N_("At this rate the numerical gradient converges. What does the typed gradient do?"),
        (N_("It diverges"), N_("It crawls"), N_("It converges too")),
        0,
        N_(
            "The 1/m is missing, so with 100 rows every step is 100 times too long. A smaller "
            "rate would hide the slip, until the table grew."
        ),
    ),
    Lesson(
        "wrong-but-converges",
        _PAGE,
        "checking",
        N_("A falling loss proves nothing"),
        Setup({"view": "gallery", "puzzle": "half", "reveal": True}),
        N_("This gradient is wrong. Where does descent with it end?"),
        (N_("It never settles"), N_("At the true minimum"), N_("Beside the true minimum")),
        1,
        N_(
            "It is twice the true gradient, so it is zero at the same place and only doubles the "
            "rate. The loss curve looks healthy: it takes a check to find the slip."
        ),
    ),
    Lesson(
        "cost-of-checking",
        _PAGE,
        "checking",
        N_("Why derive a gradient at all?"),
        Setup({"view": "homework"}, _TEN_FEATURES),
        N_(
            "Central differences need no calculus. With ten features and an intercept, how many "
            "evaluations of the loss does one step take?"
        ),
        (N_("2"), N_("11"), N_("22")),
        2,
        N_(
            "Each of the 11 components needs two, and each reads every row. So use the numerical "
            "gradient to check your formula, and the formula to train."
        ),
    ),
)

PRESETS = (
    Preset(
        _PAGE,
        N_("Ten features: 10,000 steps with central differences"),
        Setup(
            {
                "view": "homework",
                "standardise": False,
                "learning_rate": 0.01,
                "epsilon": 0.001,
                "stop_on": "loss",
                "max_steps": 10_000,
            },
            _TEN_FEATURES,
        ),
    ),
)
