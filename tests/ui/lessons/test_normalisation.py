"""Each lesson's answer, and each preset's figures, are what the engine gives."""

import numpy as np
import pytest

from gdcore.ui.lessons import COURSE, PRESETS
from gdcore.ui.lessons.normalisation import LESSONS


def sides(app):
    remembered = app.session_state["visit"].remembered
    return [
        side for name in ("raw side", "scaled side") for side in remembered.get(name, {}).values()
    ]


def thin_valley(raw, scaled):
    assert (f"{raw.needed:.0e}", scaled.needed) == ("4e+08", 68)
    assert raw.fit.run.rates[0] / raw.fit.run.facts.stable_rate == pytest.approx(0.1, rel=0.01)
    assert 1e-6 / raw.fit.run.rates[0] == pytest.approx(40, abs=1)  # as the next lesson says
    return int(np.digitize(raw.needed / scaled.needed, [100, 1e6]))


def one_rate_for_both(raw, _scaled):
    assert f"{raw.fit.run.facts.stable_rate:.1e}" == "2.5e-07"
    return 0 if raw.fit.run.status == "diverged" else 1


def centring(raw, scaled):
    assert [round(side.fit.run.facts.condition) for side in (raw, scaled)] == [398, 1]
    return 1 if raw.needed > 100 * scaled.needed else 0


def correlation(raw, scaled):
    assert [round(side.fit.run.facts.condition) for side in (raw, scaled)] == [39, 39]
    return int(scaled.fit.run.facts.condition > 10)


def back_to_units(scaled):
    assert scaled.fit.coef[:2].round().tolist() == [139, 14_546]
    assert np.abs(scaled.fit.run.theta[1:]).argmax() == 0
    return np.abs(scaled.fit.coef).argmax()


OUTCOMES = {
    "thin-valley": thin_valley,
    "one-rate-for-both": one_rate_for_both,
    "centring": centring,
    "correlation": correlation,
    "back-to-units": back_to_units,
}


@pytest.mark.parametrize("name", [lesson.name for lesson in LESSONS])
def test_the_stated_answer_is_the_engines(open_page, name):
    assert OUTCOMES[name](*sides(open_page("normalisation", lesson=name))) == COURSE[name].answer


@pytest.mark.parametrize(
    ("title", "steps", "r2"),
    [("raw against scaled", 4566, "0.813"), ("the raw rate for both", 1_000_000, "0.666")],
)
def test_boston_presets_give_the_textbook_scores(open_page, shared_data, title, steps, r2):
    app = open_page("normalisation", (shared_data / "boston.csv").read_bytes())
    app.session_state["fold-lessons"] = True
    place = [preset.title for preset in PRESETS].index(f"Boston housing: {title}")
    app.run().button(key=f"preset-{place}").click().run()
    assert [side.fit.run.steps for side in sides(app)] == [1_000_000, steps]
    raw, scaled = (
        " ".join(each.value.split()) for each in app.markdown if "test rows" in each.value
    )
    assert raw.endswith("On the test rows, R² = 0.754.")
    assert scaled.endswith(f"On the test rows, R² = {r2}.")
