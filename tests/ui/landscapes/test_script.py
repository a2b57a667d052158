"""The exported scripts repeat the runs on the page."""

import pytest

from gdcore.ui.surface_2d.settings import METHODS


@pytest.mark.parametrize(
    ("path", "query"),
    [
        ("descent-1d", {}),
        ("descent-1d", {"function": "hill", "schedule": "inverse"}),
        ("descent-1d", {"formula": "(import - 1)^2 + |import|", "schedule": "cosine"}),
        ("descent-1d", {"view": "rates", "max_steps": 100}),
        ("descent-1d", {"view": "sweep"}),
        ("descent-1d", {"view": "stopping", "lang": "zh"}),
        ("descent-1d", {"view": "restarts"}),
        ("surface-2d", {"formula": "(面积 - 1)^2 + e^np - np"}),
        ("surface-2d", {"formula": "-x^2 - 3y^2", "optimizer": "line_search", "maximize": 1}),
        ("surface-2d", {"view": "race", "racers": ",".join(METHODS), "adam_beta1": 0.5}),
        ("surface-2d", {"view": "race", "racers": "line_search,adam", "schedule": "exponential"}),
        ("surface-2d", {"view": "basins", "optimizer": "momentum"}),
        ("surface-2d", {"view": "noise", "seed": 7}),
    ],
)
def test_the_script_gives_the_same_paths(look, path, query):
    seen = look(path, **query)
    script, names = seen.script(), {}
    exec(script, names)
    assert "gdcore" not in script
    assert list(names["results"]) == list(seen.runs)
    for name, run in seen.runs.items():
        gap = 1e-4 if name == "Line search" else 1e-9  # the page's search stops at 1e-6
        assert names["results"][name] == pytest.approx(run.path, rel=1e-7, abs=gap)
