"""Lessons of the gradient page."""

from gdcore.errors import N_
from gdcore.ui.lessons.lesson import Lesson, Preset, Setup

_ON_THE_BOWL = {"view": "direction", "function": "bowl", "start": (1, 2)}

LESSONS = (
    Lesson(
        "between-the-axes",
        "gradient",
        "gradient",
        N_("Steeper than either axis"),
        Setup(_ON_THE_BOWL | {"angle": 45}),
        N_(
            "At this point the slope is 4 along x, and 4 along y. What is the slope along the "
            "diagonal between them?"
        ),
        (N_("4 again"), N_("About 5.7"), N_("8, their sum")),
        1,
        N_(
            "A unit step along the diagonal moves 0.71 along each axis, and both climb: 5.66 in "
            "all. That is the length of the gradient (4, 4), and no direction is steeper."
        ),
    ),
    Lesson(
        "sixty-degrees-off",
        "gradient",
        "gradient",
        N_("Turning away from the gradient"),
        Setup(_ON_THE_BOWL | {"angle": 105}),
        N_("The direction u is 60° away from the gradient. How much of the slope is left?"),
        (N_("None"), N_("A third"), N_("A half")),
        2,
        N_(
            "The slope is the gradient's length times the cosine of the angle, and cos 60° is a "
            "half. At 180° the cosine is −1: that is the steepest way down."
        ),
    ),
    Lesson(
        "along-the-contour",
        "gradient",
        "gradient",
        N_("At a right angle"),
        Setup(_ON_THE_BOWL | {"angle": 135}),
        N_("Now u is at a right angle to the gradient. What does a tiny step along u do to J?"),
        (N_("Almost nothing"), N_("It raises J steeply"), N_("It lowers J steeply")),
        0,
        N_(
            "The slope along u is 0, so u runs along the contour. The gradient always crosses the "
            "contours at a right angle."
        ),
    ),
    Lesson(
        "flat-but-no-minimum",
        "gradient",
        "gradient",
        N_("A zero gradient"),
        Setup({"function": "saddle", "start": (0, 0)}),
        N_("Both partial derivatives are 0 at this point. Which way do the two slices curve?"),
        (N_("Both up"), N_("One up and one down"), N_("Both down")),
        1,
        N_(
            "This is a saddle: the lowest point along x, and a summit along y. A zero gradient "
            "says that the ground is level, not that it is a minimum."
        ),
    ),
)

PRESETS: tuple[Preset, ...] = ()
