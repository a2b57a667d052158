"""Each lesson's answer, and each figure in its explanation, is what the engine gives."""

import numpy as np
import pytest

from gdcore.landscapes.slopes import slice_through, slope_at
from gdcore.ui.landscapes.function import chosen_function
from gdcore.ui.lessons.gradient import LESSONS


def between_the_axes(function, slope, angle):
    assert slope.gradient.tolist() == [4, 4]
    assert round(slope.towards(angle), 2) == round(slope.steepness, 2) == 5.66
    return [4, 5.7, 8].index(round(slope.towards(angle), 1))


def sixty_degrees_off(function, slope, angle):
    assert angle - slope.uphill == pytest.approx(60)
    return [0, 0.33, 0.5].index(round(slope.towards(angle) / slope.steepness, 2))


def along_the_contour(function, slope, angle):
    assert angle - slope.uphill == pytest.approx(90)
    return [0, 1, -1].index(np.sign(round(slope.towards(angle), 9)))


def flat_but_no_minimum(function, slope, angle):
    assert slope.steepness == 0
    cuts = [slice_through(function.formula, slope.point, way, (-0.1, 0.1)) for way in (0, 90)]
    bends = [np.sign(cut.values[0] - slope.value) for cut in cuts]
    return [[1, 1], [1, -1], [-1, -1]].index(bends)


OUTCOMES = {
    "between-the-axes": between_the_axes,
    "sixty-degrees-off": sixty_degrees_off,
    "along-the-contour": along_the_contour,
    "flat-but-no-minimum": flat_but_no_minimum,
}


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_the_stated_answer_is_the_engines(open_page, lesson):
    settings = open_page("gradient", lesson=lesson.name).session_state["visit"].settings["gradient"]
    function = chosen_function(settings, "bowl")
    slope = slope_at(function.formula, function.start)
    assert OUTCOMES[lesson.name](function, slope, settings.angle) == lesson.answer
