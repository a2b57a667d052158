"""Lessons and presets of the 1-D descent page."""

from typing import Any

from gdcore.errors import N_
from gdcore.ui.lessons.lesson import Lesson, Preset, Setup

_TOO_SMALL = {"start": 4, "learning_rate": 0.001}
_TOO_LARGE = {"learning_rate": 1.1, "stop_on": "none", "max_steps": 8}

LESSONS = (
    Lesson(
        "rate-too-small",
        "descent-1d",
        "rate",
        N_("A rate too small"),
        Setup(_TOO_SMALL),
        N_("At a rate of 0.1 this descent takes 44 steps. How many does it take at 0.001?"),
        (N_("About 100"), N_("About 400"), N_("Over 3,000")),
        2,
        N_(
            "Each step now removes only 0.2% of the distance left, so it takes 3,569 steps. A "
            "small rate is safe, but you pay for it in time."
        ),
    ),
    Lesson(
        "rate-too-large",
        "descent-1d",
        "rate",
        N_("A rate too large"),
        Setup(_TOO_LARGE),
        N_("The start is 2 away from the minimum. How far away is θ after 8 steps at rate 1.1?"),
        (N_("Less than 1"), N_("Still 2"), N_("More than 8")),
        2,
        N_(
            "Each step leaps the valley and lands 1.2 times as far out, where the slope is steeper "
            "still. After 8 steps θ is 8.6 away."
        ),
    ),
    Lesson(
        "fooled-stop-rule",
        "descent-1d",
        "stopping",
        N_("A stop rule is fooled"),
        Setup({"view": "stopping", "learning_rate": 1, "max_steps": 20}),
        N_(
            "The loss rule stops as soon as a step hardly changes J. At rate 1, where does it stop "
            "this run?"
        ),
        (N_("At the minimum"), N_("Far from the minimum"), N_("It never stops")),
        1,
        N_(
            "The first step jumps from 0 to 4, where J is exactly as high, so the loss rule fires. "
            "The step rule sees a move of 4 and is not fooled, though a tiny rate fools both."
        ),
    ),
    Lesson(
        "two-valleys",
        "descent-1d",
        "restarts",
        N_("Two valleys"),
        Setup({"view": "restarts", "function": "two_valleys"}),
        N_("Twelve descents start at random points. How many end in the deeper valley?"),
        (N_("Only those that start on its side"), N_("All of them"), N_("None of them")),
        0,
        N_(
            "Each run only goes downhill, so the hump decides: 4 of the 12 start to its left. The "
            "others converge too, but to a local minimum. Restart, and keep the best."
        ),
    ),
    Lesson(
        "climb-the-hill",
        "descent-1d",
        "ascent",
        N_("Climbing instead"),
        Setup({"function": "hill"}),
        N_("Ascent adds η times the slope instead of subtracting it. What happens on this hill?"),
        (
            N_("It passes the top and falls"),
            N_("It slows, and rests at the top"),
            N_("It runs off"),
        ),
        1,
        N_(
            "The slope fades towards the top, and so do the steps: ascent on J is descent on −J. "
            "Switch the direction to descent, and θ runs away."
        ),
    ),
)


def _preset(title: str, settings: dict[str, Any]) -> Preset:
    return Preset("descent-1d", title, Setup(settings))


PRESETS = (
    _preset(N_("Loss rule: 44 steps"), {}),
    _preset(N_("Step rule: 80 steps"), {"stop_on": "step"}),
    _preset(N_("Rate 0.001: 3,569 steps"), _TOO_SMALL),
    _preset(N_("Rate 1.1: eight steps outwards"), _TOO_LARGE),
    _preset(N_("Rate 1: a jump to the same height"), {"learning_rate": 1}),
    _preset(N_("Rate 1e-10: stopped at the start"), {"learning_rate": 1e-10}),
)
