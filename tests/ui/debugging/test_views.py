"""Every view of the gradient debugging page, without a browser."""

from functools import partial

import pytest

from gdcore.gradcheck.gallery import GALLERY
from gdcore.tables import EXAMPLES


@pytest.fixture
def page(open_page):
    return partial(open_page, "gradient-debugging")


def plain(elements):
    text = " ".join(each.value for each in elements)
    return " ".join(text.replace("\\", "").replace("\u2060", "").replace("*", "").split())


def words(app):
    assert not app.exception
    return plain([*app.markdown, *app.caption, *app.warning, *app.error])


def press(app, label):
    return next(button for button in app.button if button.label == label).click().run()


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ({}, "Central: A tenth of ε divides the error by 100,"),
        ({}, "Forward: A tenth of ε divides the error by 10,"),
        ({"curve": "x^2"}, "Central: Here the only error is round-off"),
        ({"curve": "abs(x)", "theta": 0}, "Forward: The error does not fall with ε"),
        ({"curve": "ln(x)", "theta": -1}, "no slope at -1"),
        ({"curve": "x y"}, "A curve has one variable"),
        ({"curve": "exp(x^6)", "theta": 2}, "Central:"),
        ({"curve": "1e-300 x^3"}, "Central:"),
        ({"curve": "0 x"}, "only error is round-off"),
        ({"theta": 40}, "divides the error by 100"),
    ],
)
def test_the_idea_is_worded_from_the_measured_errors(page, query, said):
    assert said in words(page(may_refuse=True, **query))


@pytest.mark.parametrize(
    ("formula", "partials", "at", "said"),
    [
        ("x^2 + y^2", "2x, 2y", "", "Correct. Every component agrees"),
        ("x^2 + y^2", "2x, 2y", "1,2,3", "needs one number for each of x, y"),
        ("x^2 + y^2", "2x, 2y", "0,0", "The two descents agree"),
        ("x^2 + y^2", "2x, 2y", "1e15,-1e15", "Correct"),
        ("x^2 + y^2", "2x, -2y", "", "The sign is wrong for y."),
        ("x^2 + y^2", "2x", "", "one partial derivative for each of x, y"),
        ("x^2 + y^2", "2x, 2y +* 1", "", "In the derivative for y"),
        ("x^2 + y^2 + z^2", "2x, 0, 2z", "", "comes to rest too high"),
        ("x - ln(x)", "1 + 1/x", "0.5", "leaves the domain"),
        ("x - ln(x)", "1 - 1/x", "-1", "no finite value at the start"),
        ("sqrt(1 - x)", "-1 / (2 sqrt(1 - x))", "0.9", "Correct"),
        ("abs(x)", "sign(x)", "0", "Undecided"),
        ("x^3", "3x^2", "-1", "Correct"),
        ("exp(x^2)", "2x exp(x^2)", "20", "Correct"),
    ],
)
def test_a_formula_is_checked(page, formula, partials, at, said):
    assert said in words(
        page(view="formula", formula=formula, partials=partials, at=at, may_refuse=True)
    )


def test_the_right_derivative_waits_to_be_asked_for(page):
    assert not page(view="formula").latex
    assert "8 y + 4" in page(view="formula", reveal=1).latex[0].value


@pytest.mark.parametrize("source", EXAMPLES)
def test_the_usual_homework_is_right_on_every_example(page, source):
    app = page(view="homework", source=source)
    assert "Correct." in words(app)
    assert "The two descents agree" in words(app)
    press(app, "Logistic loss")
    assert "Correct." in words(app)
    assert "The two descents agree" in words(app)


def test_a_missing_mean_is_named_and_the_rate_is_not_blamed(page):
    app = page(view="homework", gradient="2 * X.T @ (X @ theta - y)", reveal=1)
    assert "100 times too large. There are 100 rows: the 1/m is missing." in words(app)
    assert "Your gradient diverges" in words(app)
    assert "largest stable rate" not in words(app)
    assert app.code[0].value == "2 / m * X.T @ (X @ theta - y)"


def test_a_rate_that_is_too_large_is_not_blamed_on_a_right_gradient(page):
    said = words(page(view="homework", learning_rate=1.5))
    assert "Both descents run away alike" in said
    assert "1.5 is above 1, the largest stable rate" in said


@pytest.mark.parametrize("view", ["formula", "homework", "gallery"])
@pytest.mark.parametrize(
    "query",
    [
        {"learning_rate": 1e300},
        {"learning_rate": 1e-300, "epsilon": 1e-15},
        {"epsilon": 10, "max_steps": 1, "stop_on": "none", "projector": 1},
        {"source": "houses", "standardise": 0, "intercept": 0, "start": "1", "lang": "zh"},
    ],
)
def test_extreme_settings_still_give_both_descents(page, view, query):
    app = page(view=view, **query)
    assert not app.error
    assert app.session_state["visit"].remembered["descents"]


def test_a_typed_point_checks_a_loss_with_a_domain(page):
    texts = {"loss": "np.sum(theta - np.log(theta - 5))", "gradient": "1 - 1/(theta - 5)"}
    assert "not finite at this point" in words(page(view="homework", may_refuse=True, **texts))
    assert "Correct." in words(page(view="homework", start="12,13", **texts))


def test_a_costly_loss_gets_fewer_steps_or_only_its_check(page, monkeypatch):
    monkeypatch.setattr("gdcore.gradcheck.descents._WORK_BUDGET", 2e7)
    assert "This loss is costly" in words(page(view="homework", stop_on="none", max_steps=10_000))
    monkeypatch.setattr("gdcore.gradcheck.descents._WORK_BUDGET", 1e6)
    said = words(page(view="homework", may_refuse=True))
    assert "too costly for a descent" in said
    assert "Correct." in said


def test_refused_homework_stays_in_its_box(page):
    app = page(view="homework")
    app.text_area(key="gradient-debugging-gradient").set_value("X.T @ (X @ theta - z)").run()
    assert "theta - ▶z" in words(app)
    assert app.text_area(key="gradient-debugging-gradient").value == "X.T @ (X @ theta - z)"


@pytest.mark.parametrize("puzzle", GALLERY, ids=lambda puzzle: puzzle.key)
def test_a_puzzle_keeps_its_answer_until_asked(page, puzzle):
    app = page(view="gallery", puzzle=puzzle.key)
    assert "Wrong." not in words(app)
    assert puzzle.answer not in words(app)
    assert "descents agree" not in words(app)
    press(app, "Show the answer")
    assert "Wrong." in words(app)
    assert puzzle.answer in words(app)
    assert "Wrong." not in words(press(app, "Next puzzle"))


def test_a_puzzle_can_be_mended_as_homework(page):
    app = press(page(view="gallery", puzzle="logistic"), "Mend it yourself")
    assert "Wrong." in words(app)
    right = next(puzzle.right for puzzle in GALLERY if puzzle.key == "logistic")
    assert "Correct." in words(app.text_area[1].set_value(right).run())


def test_a_long_table_starts_with_its_wrong_rows(page):
    gradient = "g = 2/m * X.T @ (X @ theta - y)\nnp.r_[g[:-1], 0]"
    app = page(view="homework", source="ten_features", gradient=gradient)
    (table,) = [each.proto.body for each in app.get("html") if "gd-table" in each.proto.body]
    assert '<tbody><tr class="gd-marked"><td>✗ θ[10] x10' in table
