"""Lessons and presets of the 2-D surface page."""

from gdcore.errors import N_
from gdcore.ui.lessons.lesson import Lesson, Preset, Setup

LESSONS = (
    Lesson(
        "zig-zag",
        "surface-2d",
        "momentum",
        N_("A narrow valley"),
        Setup({"function": "valley"}),
        N_("This valley curves 50 times more sharply across than along. What is the path like?"),
        (N_("Straight to the minimum"), N_("A zig-zag, then a crawl"), N_("A spiral")),
        1,
        N_(
            "The gradient points mostly across the valley, so the steps bounce between its walls. "
            "A rate that the walls allow gains only 3.6% a step along the floor."
        ),
    ),
    Lesson(
        "line-search",
        "surface-2d",
        "momentum",
        N_("The best rate at every step"),
        Setup(
            {"function": "valley", "condition": 5, "start": (-4.5, 0.9), "optimizer": "line_search"}
        ),
        N_("Line search goes to the lowest point along each line. How does the next step turn?"),
        (N_("By a right angle"), N_("Hardly at all"), N_("Straight back")),
        0,
        N_(
            "At the lowest point the line touches a contour, and the new gradient crosses that "
            "contour at a right angle. Even perfect rates zig-zag."
        ),
    ),
    Lesson(
        "momentum",
        "surface-2d",
        "momentum",
        N_("Momentum in the valley"),
        Setup(
            {
                "view": "race",
                "function": "valley",
                "racers": ("gd", "momentum"),
                "momentum_beta": 0.7,
            }
        ),
        N_("At the same rate, momentum keeps 70% of its last move. How many steps does it need?"),
        (N_("More than plain descent"), N_("About as many"), N_("Under a third as many")),
        2,
        N_(
            "The moves across the valley cancel, and those along it add up. Momentum arrives in "
            "about 100 steps, and plain descent in about 500."
        ),
    ),
    Lesson(
        "off-the-saddle",
        "surface-2d",
        "escape",
        N_("Falling off a saddle"),
        Setup({"view": "noise", "function": "saddle", "noise": 0.1}),
        N_(
            "From this start, plain descent ends on the saddle at (0, 0). With a faint noise in "
            "the gradient, how many of 100 runs escape?"
        ),
        (N_("All of them"), N_("About half"), N_("Hardly any")),
        0,
        N_(
            "The way to a saddle is a knife edge. Any nudge off it grows with every step, so all "
            "100 runs fall into one of the two minima."
        ),
    ),
    Lesson(
        "out-of-the-pit",
        "surface-2d",
        "escape",
        N_("Climbing out of a pit"),
        Setup({"view": "noise", "function": "pits", "noise": 1, "seed": 0}),
        N_(
            "Plain descent ends in the nearest pit, a shallow one. With ten times the noise that "
            "cleared the saddle, how many of 100 runs escape?"
        ),
        (N_("All of them"), N_("About half"), N_("Hardly any")),
        2,
        N_(
            "A pit pulls every nudge back, so only 3 escape. Raise the noise to 5 and 80 do, but "
            "then they cannot settle."
        ),
    ),
)

PRESETS = (
    Preset(
        "surface-2d", N_("Ten steps down the bowl"), Setup({"stop_on": "none", "max_steps": 10})
    ),
)
