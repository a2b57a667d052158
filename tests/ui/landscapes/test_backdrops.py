import base64
import json

import numpy as np
import pytest


def array(typed):
    values = np.frombuffer(base64.b64decode(typed["bdata"]), typed["dtype"])
    return values.reshape([int(size) for size in typed["shape"].split(",")])


def test_a_pole_is_a_gap_in_the_curve(look):
    figure = look("descent-1d", formula="1/(x - 0.123)", window="-1,3").scene.panels[0].figure
    (curve,) = json.loads(figure.json)["data"]
    gaps = array(curve["x"])[np.isnan(array(curve["y"]))]
    assert len(gaps)
    assert gaps == pytest.approx(0.123, abs=0.02)


def test_an_undefined_region_is_a_gap_in_the_map_and_the_surface(look):
    seen = look("surface-2d", formula="x - ln(x) + y^2", window="-1.01,3,-2,2")
    for panel in seen.scene.panels[:2]:
        (trace,) = json.loads(panel.figure.json)["data"]
        gaps, x = np.isnan(array(trace["z"])), array(trace["x"])
        assert gaps[:, x < 0].all()
        assert not gaps[:, x > 0.1].any()  # the cell next to the pole of ln x may be a gap too


@pytest.mark.parametrize(("path", "count"), [("surface-2d", 2), ("gradient", 3)])
def test_a_drag_leaves_the_backdrops_alone(look, path, count):
    first, second = (
        [panel.figure.digest for panel in look(path, **query).scene.panels[:count]]
        for query in ({}, {"start": "3,1", "learning_rate": 0.3})
    )
    assert first == second
