"""Lessons and presets of the normal equation page."""

from gdcore.errors import N_
from gdcore.ui.lessons.lesson import Lesson, Preset, Setup
from gdcore.ui.lessons.regression import BOSTON_DATA, BOSTON_SHAPE

LESSONS = (
    Lesson(
        "formula-wins",
        "normal-equation",
        "normal_equation",
        N_("A formula needs no steps"),
        Setup({"view": "table"}, {"source": "diabetes"}),
        N_("442 patients and ten features. Which finds the coefficients sooner?"),
        (N_("Inverting XᵀX"), N_("Batch descent"), N_("They are about level")),
        0,
        N_(
            "An 11 × 11 matrix is inverted in no time, while descent reads the table over a "
            "thousand times. With few features, solve directly."
        ),
    ),
    Lesson(
        "cost-of-features",
        "normal-equation",
        "normal_equation",
        N_("The price of more features"),
        Setup({"view": "features"}),
        N_("Go from 200 features to 2,000. How much longer does the inverse take?"),
        (N_("Hardly longer"), N_("About ten times"), N_("Far more than ten times")),
        2,
        N_(
            "Forming XᵀX grows with the square of the features, and inverting it with the cube. "
            "A step of descent grows only in proportion."
        ),
    ),
    Lesson(
        "no-inverse",
        "normal-equation",
        "normal_equation",
        N_("More features than rows"),
        Setup({"view": "singular"}),
        N_("There are 60 features and only 30 rows. What does NumPy make of (XᵀX)⁻¹Xᵀy?"),
        (N_("An error message"), N_("Nonsense, with no warning"), N_("The best fit")),
        1,
        N_(
            "Thirty eigenvalues should be 0, but round-off leaves them tiny, and the inverse "
            "divides by them. Descent divides by none, and fits every row."
        ),
    ),
    Lesson(
        "smallest-solution",
        "normal-equation",
        "normal_equation",
        N_("Which of many answers?"),
        Setup({"view": "singular", "far_start": True}),
        N_(
            "From zero, descent found the smallest θ that fits every row. Now it starts somewhere "
            "else. Where does it end?"
        ),
        (N_("At the same θ"), N_("At a worse fit"), N_("At a longer θ that fits as well")),
        2,
        N_(
            "Descent moves only in directions that the rows can see. Whatever the start holds in "
            "the other 30 directions stays to the end."
        ),
    ),
)

PRESETS = (
    Preset(
        "normal-equation",
        N_("Boston housing: the three methods"),
        Setup({"view": "table"}, BOSTON_DATA),
        BOSTON_SHAPE,
    ),
)
