"""Lessons and presets of the normalisation page."""

from gdcore.errors import N_
from gdcore.ui.lessons.lesson import Lesson, Preset, Setup
from gdcore.ui.lessons.regression import BOSTON_DATA, BOSTON_SHAPE

_HOUSES = {"source": "houses"}
_TEXTBOOK = {"stop_on": "loss", "tolerance": 1e-8, "max_steps": 1_000_000}

LESSONS = (
    Lesson(
        "thin-valley",
        "normalisation",
        "scaling",
        N_("A thin valley"),
        Setup({}, _HOUSES),
        N_(
            "Areas are in thousands and bedrooms in ones. Raw and scaled each run at a tenth of "
            "their stable limit. How many times more steps does raw need?"
        ),
        (N_("About ten"), N_("About a thousand"), N_("Over a million")),
        2,
        N_(
            "The steep walls keep the raw rate tiny, so the long floor of the valley would take "
            "some 400 million steps. Scaled, the bowl is nearly round, and 68 do."
        ),
    ),
    Lesson(
        "one-rate-for-both",
        "normalisation",
        "scaling",
        N_("Just raise the rate?"),
        Setup({"one_rate": True, "learning_rate": 1e-6}, _HOUSES),
        N_("The raw run crawled, so give it 40 times the rate: 0.000001. What happens to it?"),
        (N_("It diverges"), N_("It is 40 times as fast"), N_("Nothing changes")),
        0,
        N_(
            "The steepest direction sets the limit, here 2.5e-7, however flat the others are. "
            "No rate suits both the walls and the floor."
        ),
    ),
    Lesson(
        "centring",
        "normalisation",
        "scaling",
        N_("Equal spreads, far from zero"),
        Setup({"view": "causes", "scale_ratio": 1, "offset": 3}),
        N_(
            "Both features already have a deviation of 1, but their means are 3. Does "
            "standardising still help?"
        ),
        (N_("No, the spreads are equal"), N_("Yes, a great deal"), N_("It makes things worse")),
        1,
        N_(
            "Columns far from zero all resemble the intercept's column of ones, which makes a "
            "slanting valley. Centring takes the condition number from 398 to 1."
        ),
    ),
    Lesson(
        "correlation",
        "normalisation",
        "scaling",
        N_("What scaling cannot cure"),
        Setup({"view": "causes", "scale_ratio": 1.05, "correlation": -0.95}),
        N_(
            "The two features have a correlation of −0.95. What shape are the contours after "
            "standardising?"
        ),
        (N_("Circles"), N_("Still a thin valley")),
        1,
        N_(
            "Scaling stretches each axis, but this valley runs along a diagonal, so the condition "
            "number stays at 39. Momentum or the normal equation helps here."
        ),
    ),
    Lesson(
        "back-to-units",
        "normalisation",
        "scaling",
        N_("Back to your own units"),
        Setup({"view": "coefficients"}, _HOUSES),
        N_("Scaled, area has by far the largest coefficient. Which is largest in original units?"),
        (N_("Area"), N_("Bedrooms"), N_("Age")),
        1,
        N_(
            "Each coefficient is divided by its column's deviation. A square foot adds only 139 "
            "and a bedroom 14,546, yet area matters more, because it varies so much more."
        ),
    ),
)

PRESETS = (
    Preset(
        "normalisation",
        N_("Boston housing: raw against scaled"),
        Setup(_TEXTBOOK | {"learning_rate": 0.01, "raw_rate": 1e-6}, BOSTON_DATA),
        BOSTON_SHAPE,
    ),
    Preset(
        "normalisation",
        N_("Boston housing: the raw rate for both"),
        Setup(_TEXTBOOK | {"learning_rate": 1e-6, "one_rate": True}, BOSTON_DATA),
        BOSTON_SHAPE,
    ),
)
