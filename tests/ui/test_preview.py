"""A preview is the picture that the rerun will give, and it changes nothing."""

import json

import pytest

from gdcore.ui.preview import preview

RATE = {"learning_rate": 0.03}
LINE = b"size,price\n1000,300\n2000,500\n3000,700\n4000,950\n"


def scene_on(app):
    sent = [each.proto for each in app.get("bidi_component")]
    players = [
        json.loads(each.json or each.mixed.json) for each in sent if "player" in each.component_name
    ]
    return next(data for data in players if data["main"])


def ask(app, page, changes, has=()):
    token = app.session_state["visit"].token
    return preview({"token": token, "page": page, "changes": changes, "has": has})


@pytest.mark.parametrize(
    ("page", "query", "changes"),
    [
        ("gradient", {"view": "direction"}, {"angle": 12.0}),
        ("descent-1d", {}, RATE),
        ("surface-2d", {"lang": "zh"}, RATE),
        ("regression", {"source": "houses", "test_percent": 20}, RATE),
        ("regression", {"view": "hand"}, {"hand_x": 2.0}),
        ("normalisation", {}, RATE),
        ("batch-vs-stochastic", {}, RATE),
        ("gradient-debugging", {"view": "formula"}, RATE),
    ],
)
def test_a_preview_is_the_reruns_scene_and_sets_nothing(open_page, page, query, changes):
    app = open_page(page, **query)
    before = dict(app.session_state["visit"].settings)
    scene = ask(app, page, changes)
    assert app.session_state["visit"].settings == before
    assert scene["run"] != scene_on(app)["run"]
    rerun = scene_on(open_page(page, **query, **changes))
    assert (scene["scene"], scene["arrays"]) == (rerun["scene"], rerun["arrays"])
    assert ask(app, page, changes, has=scene["digests"])["figures"] == {}


def test_a_preview_shows_the_table_of_its_own_visitor_only(open_page):
    mine = open_page("regression", LINE, source="upload")
    other = open_page("regression", source="upload")
    assert "price" in json.dumps(ask(mine, "regression", RATE))
    assert "price" not in json.dumps(ask(other, "regression", RATE))
    assert preview({"token": "", "page": "regression", "changes": RATE, "has": []}) is None


@pytest.mark.parametrize(
    ("page", "changes"),
    [
        ("descent-1d", RATE),
        ("regression", {"learning_rate": -1}),
        ("regression", {"solver": "sgd", "stop_on": "none", "epochs": 100_000}),
    ],
    ids=["another page", "a bad value", "long work"],
)
def test_what_needs_a_rerun_is_declined(open_page, page, changes):
    assert ask(open_page("regression", source="long_line"), page, changes) is None
