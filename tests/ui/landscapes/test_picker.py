import pytest


def settings(app, path="descent-1d"):
    return app.session_state["visit"].settings[path]


def test_a_typed_formula_is_shown_as_understood_with_its_derivative(look):
    app = look("descent-1d", start=4, learning_rate=0.3).app
    app.text_input(key="descent-1d-formula").set_value("y = 3t² − t").run()
    assert "$J(t) = 3 t^{2} - t$" in app.markdown[0].value
    assert "$J'(t) = 6 t - 1$" in app.markdown[0].value
    assert (settings(app).start, settings(app).learning_rate) == (None, None)
    app.selectbox(key="descent-1d-function").set_value("kink").run()
    assert app.text_input(key="descent-1d-formula").value == "|θ - 2|"


def test_a_refusal_points_at_the_place_and_keeps_the_old_function(look):
    app = look("descent-1d", function="flat_bottom", start=1).app
    before = settings(app)
    app.text_input(key="descent-1d-formula").set_value("x^2 + (x").run()
    assert "See character 7" in app.error[0].value
    assert app.text_input(key="descent-1d-formula").value == "x^2 + (x"
    assert settings(app) == before


def test_a_start_in_a_gap_gives_way_with_a_notice(look):
    seen = look("descent-1d", formula="x - ln(x)", start=-1)
    assert "no value or no slope at −1" in seen.app.warning[0].value
    assert seen.runs["1-D descent"].theta == pytest.approx(1, abs=1e-2)


def test_a_range_without_values_gives_way_with_a_notice(look):
    seen = look("descent-1d", formula="x - ln(x)", window="-9,-5")
    assert "no value in that range" in seen.app.warning[0].value


def test_a_range_elsewhere_takes_the_start_along(look):
    assert look("descent-1d", window="10,20").runs["1-D descent"].path[0] == 12


def test_a_start_typed_far_away_keeps_its_new_window(look):
    app = look("surface-2d").app
    app.text_input(key="surface-2d-start").set_value("30, -40").run()
    left, right, bottom, top = settings(app, "surface-2d").window
    assert left < 0 < 30 < right
    assert bottom < -40 < 0 < top


@pytest.mark.parametrize(("chosen", "start"), [({}, None), ({"function": "parabola"}, 1)])
def test_a_view_brings_its_own_function_only_until_one_is_chosen(look, chosen, start):
    app = look("descent-1d", start=1, **chosen).app
    app.button_group(key="descent-1d-view").set_value("restarts").run()
    assert settings(app).start == start
    assert app.selectbox(key="descent-1d-function").value == chosen.get("function", "two_valleys")


@pytest.mark.parametrize(
    ("path", "query"),
    [
        ("descent-1d", {"learning_rate": 1.1}),
        ("descent-1d", {"function": "kink"}),
        ("descent-1d", {"formula": "5 - (x - 2)^2"}),
        ("descent-1d", {"function": "two_valleys", "learning_rate": 1e-10}),
        ("surface-2d", {"function": "saddle"}),
        ("surface-2d", {"function": "rosenbrock", "max_steps": 2000, "momentum_beta": 0.1}),
    ],
)
def test_the_fix_button_converges_as_promised(look, path, query):
    seen = look(path, **query)
    (before,) = seen.runs.values()
    seen.app.button(key="fix-verdict").click().run()
    (after,) = seen.runs.values()
    assert (after.status, after.steps) == ("converged", before.fix.steps)
