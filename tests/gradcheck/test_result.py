from dataclasses import replace

import numpy as np

from gdcore import check_gradient
from gdcore.errors import Message


def test_a_long_table_prints_its_wrong_rows_first():
    check = check_gradient(lambda x: x @ x, lambda x: np.append(2 * x[:-1], 0), np.ones(30))
    lines = str(check).splitlines()
    assert lines[0].startswith("wrong (missing): ")
    assert lines[2].split()[:4] == ["θ[29]", "0", "2", "1.0e+00"]
    assert lines[-1].strip() == "… 10 more"


def test_text_stays_text_in_a_notebook():
    check = check_gradient(np.sin, np.cos, 1)
    html = replace(
        check,
        explanation=Message("{name}", name="<b>"),
        components=(replace(check.components[0], name="<i>"),),
    )._repr_html_()
    assert "&lt;b&gt;" in html
    assert "<td>&lt;i&gt;</td><td>0.54030231</td>" in html
