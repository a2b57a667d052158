import codecs
import csv
import io

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from gdcore import read_table
from gdcore.tables import to_csv_bytes


def cells(data, delimiter=","):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=delimiter))


def test_a_download_reads_back_unchanged():
    frame = pd.DataFrame(
        {
            "城市": ["北京", 'a "b", c', None],
            "x": [-1.5, 0.1 + 0.2, np.nan],
            "n": [-3, 0, 7],
            "day": pd.date_range("2020-01-01", periods=3),
        }
    )
    data = to_csv_bytes(frame)
    assert data.startswith(codecs.BOM_UTF8)
    pd.testing.assert_frame_equal(read_table(data).frame, frame, check_exact=True)


def test_numbers_among_text_stay_numbers():
    assert cells(to_csv_bytes(pd.DataFrame({"v": ["-a", -2.5]}))) == [["v"], ["'-a"], ["-2.5"]]


@given(st.text('=+-@ \t\r\n;",a1', max_size=8))
def test_no_text_becomes_a_formula(text):
    data = to_csv_bytes(pd.DataFrame({"x": [1], text: [text]}))
    for delimiter in ",;":
        for row in cells(data, delimiter):
            assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row)
