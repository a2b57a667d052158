import numpy as np
import pandas as pd
import pytest

from gdcore import InputError, read_table
from gdcore.tables import Selection, guess_columns, prepare, usable_columns

# file: target, some of the features, some of the columns left out
GUESSES = {
    "Advertising.csv": ("Sales", {"TV", "Radio", "Newspaper"}, {"Column 1"}),
    "Auto.csv": ("mpg", {"weight"}, {"name"}),
    "winequality-red.csv": ("quality", {"alcohol"}, set()),
    "housing.data": ("Column 14", {"Column 1", "Column 13"}, set()),
    "ex1data1.txt": ("Column 2", {"Column 1"}, set()),
    "AirQualityUCI.csv": ("AH", {"T", "RH"}, {"Time", "NMHC(GT)"}),
    "insurance.csv": ("charges", {"age", "smoker", "region"}, set()),
    "penguins.csv": ("body_mass_g", {"species", "flipper_length_mm"}, set()),
    "ames_train.csv": ("SalePrice", {"GrLivArea"}, {"Id", "PoolQC", "Alley"}),
    "worldbank_life_expectancy.csv": ("2014", {"2013"}, {"2016", "Country Code"}),
    "SeoulBikeData.csv": ("Rented Bike Count", {"Hour", "Seasons"}, set()),
    "tianjin_rent_gbk.csv": ("月租", {"面积", "租赁方式"}, {"房源编号", "所在城市", "车位"}),
    "nbs_province_gdp_gbk.csv": ("2017年", {"2016年"}, {"地区"}),
    "pm25_train_big5.csv": ("23", {"22"}, {"測站"}),
    "Concrete_Data.xls": ("Concrete compressive strength(MPa, megapascals)", {"Age (day)"}, set()),
    "car-sales.csv": ("Price", {"Odometer (KM)"}, {"Make", "Colour"}),
    "airline-passengers.csv": ("Passengers", {"Month"}, set()),
}


@pytest.mark.parametrize("file", GUESSES)
def test_public_files_get_a_sensible_first_fit(shared_data, file):
    frame = read_table(shared_data / "tables" / file).frame
    target, features, left_out = GUESSES[file]
    guess = guess_columns(frame)
    assert guess.target == target
    assert features <= set(guess.features)
    assert left_out <= dict(guess.left_out).keys()
    assert sorted([guess.target, *guess.features, *dict(guess.left_out)]) == sorted(frame)
    assert guess.missing == ((-200,) if file.startswith("AirQuality") else ())
    data = prepare(frame, Selection(guess.target, guess.features, missing=guess.missing))
    assert len(data.y) >= max(len(frame) / 2, len(data.names) + 2)


def test_codes_years_and_ids_are_no_target_whatever_their_names():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "n": np.arange(1, 101),
            "a": random.normal(size=100),
            "b": random.normal(size=100),
            "c": random.integers(1, 4, 100),
            "d": random.integers(1990, 2020, 100),
            "CustomerID": random.permutation(100) + 5000,
            "f": np.where(np.arange(100) < 80, np.nan, random.normal(size=100)),
            "g": 7.5,
            "h": np.r_[np.inf, random.integers(0, 2, 99)],
        }
    )
    guess = guess_columns(frame)
    assert (guess.target, guess.features) == ("b", ("a", "c", "d"))
    assert {name: str(reason) for name, reason in guess.left_out} == {
        "n": "row numbers",
        "CustomerID": "an ID",
        "f": "its missing values would drop too many rows",
        "g": "never varies",
        "h": "has infinite values",
    }


@pytest.mark.parametrize(
    ("text", "target", "features"),
    [
        ("x,y\n1,2\n2,4\n", "y", ("x",)),
        ("y,x\n2.5,1.5\n4.5,2.2\n5.1,3.3\n", "y", ("x",)),
        ("hours,sleep,mark\n1,8,50\n2,6,55\n3,7,70\n4,5,72\n", "mark", ("hours", "sleep")),
        ("1 3\n2 5\n3 6\n", "Column 2", ("Column 1",)),
        ("t,v\n" + "".join(f"{t},{t * t}\n" for t in range(50)), "v", ("t",)),
        ("area,worth\n50,1900\n60,2000\n75,2050\n", "worth", ("area",)),
        ("team,points\na,1\nb,5\na,2\nb,7\n", "points", ("team",)),
        (
            "a,b,passed\n" + "".join(f"{t % 3},{t % 5},{t % 2}\n" for t in range(30)),
            "passed",
            ("a", "b"),
        ),
    ],
    ids=range(8),
)
def test_small_tables(text, target, features):
    guess = guess_columns(read_table(text.encode()).frame)
    assert (guess.target, guess.features) == (target, features)


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"x": [1], "y": [2]}, "at least 2 rows"),
        ({"x": ["a", "b"], "y": [np.nan, np.nan]}, "no column of numbers"),
        ({"y": [1.5, 2.5]}, "second column"),
    ],
)
def test_tables_that_allow_no_fit(columns, cause):
    with pytest.raises(InputError, match=cause):
        guess_columns(pd.DataFrame(columns))


def test_usable_columns():
    frame = pd.DataFrame({"x": range(60), "few": ["a", "b"] * 30, "empty": np.nan})
    frame = frame.assign(many=frame.x.astype(str), day=pd.date_range("2020", periods=60))
    usable = usable_columns(frame)
    assert (usable.targets, usable.features) == (("x",), ("x", "few", "day"))
