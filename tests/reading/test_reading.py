import numpy as np
import pytest

from tourcast.effects.outliers import StrayValues
from tourcast.results.quality import describe

LONG = (
    "region,period,value,price\nSouth,2021,21,-1\nNorth,2019,,5\nNorth,2020,0,6\nNorth,2022,12,7\n"
    "South,2022,22,-2\nWest,2021,,1\nNorth,2023,,8\n"
)
MEASURES = (
    "date,city,variable,value\n2020-01-01,Abha,guests,10\n2020-01-01,Abha,occupancy,45.5\n"
    "2020-01-01,Abha,growth,-3\n2020-02-01,Abha,guests,12\n2020-02-01,Abha,occupancy,50\n"
)


def test_missing_zero_and_not_yet_started_stay_distinct(values, notices):
    assert values(LONG, keys="region") == {"North": [0, None, 12], "South": [None, 21, 22]}
    assert notices(LONG, keys="region")["empty_series"].series == ("West",)


def test_describe(read):
    table = describe(read(LONG, keys="region").panel, ())
    columns = ["series", "first", "last", "observed", "gaps", "zeros"]
    assert table[columns].to_numpy().tolist() == [
        ["North", "2020", "2022", 2, 1, 1],
        ["South", "2021", "2022", 2, 0, 0],
    ]


def test_describe_names_a_spike(read):
    counts = 1000 + np.random.default_rng(0).integers(0, 50, 48)
    counts[20] *= 10
    rows = "".join(f"{2015 + at // 12}-{at % 12 + 1:02d},{count}\n" for at, count in enumerate(counts))
    panel = read("period,value\n" + rows).panel
    (row,) = describe(panel, StrayValues().remove(panel, 0).replaced).itertuples()
    assert (row.outliers, row.outlier_periods) == (1, "2016-09")


def test_names_are_spelled_as_in_the_spec(read):
    panel = read(LONG, keys="REGION", value="Value", drivers={"Price": {}}).panel
    assert (panel.key_names, panel.measure.name, list(panel.drivers), panel.future_drivers) == (
        ("REGION",),
        "Value",
        ["Price"],
        {},
    )


def test_a_known_driver_keeps_its_later_values(read):
    known = {"keys": "region", "drivers": {"price": {"future": "known"}}}
    np.testing.assert_equal(read(LONG, **known).panel.future_drivers["price"], [[8], [np.nan]])
    panel = read(LONG, **known, to=2021).panel
    assert panel.periods == ["2020", "2021"]
    np.testing.assert_equal(panel.future_drivers["price"], [[7, 8], [-2, np.nan]])
    assert read(LONG.replace("North,2023,,8\n", ""), **known).panel.future_drivers["price"].shape == (2, 0)


def test_faults_outside_the_window_do_not_matter(values):
    text = "period,value\n2019-12,lots\n2020-01,1\n2020-02,2\n2021-01,-1\n"
    assert values(text, from_=2020, to="2020-Q1") == {"value": [1, 2]}


def test_every_wrong_name_is_reported_with_its_path(problems):
    found = problems(LONG, keys="regoin", value="valeu", drivers={"cost": {}}, totals=[["area"]])
    assert {problem.path for problem in found} == {
        ("series", "keys", 0),
        ("series", "value"),
        ("series", "drivers", "cost"),
        ("series", "totals", 0),
    }
    assert "Did you mean 'region'?" in [problem.fix for problem in found]


def test_repeats_are_dropped_and_conflicts_refused(notices, problems):
    assert "repeated_rows" in notices(LONG + "South,2021,21,-1\n", keys="region")
    (problem,) = problems(LONG + "South,2021,99,-1\n", keys="region")
    assert (problem.place.line, problem.place.column) == (9, 3)
    assert "row 2" in problem.message


def test_a_forgotten_key_is_named(problems):
    assert "Add region to series.keys" in problems(LONG)[0].fix


def test_the_fix_for_a_key_named_like_an_output_column_works(problems, values):
    text = LONG.replace("region", "model")
    assert "data.columns to {model_name: model}" in problems(text, keys="model")[0].fix
    assert list(values(text, keys="model_name", columns={"model_name": "model"})) == ["North", "South"]
    assert problems(LONG.replace("region", "lo_80"), keys="lo_80")[0].path == ("series", "keys", 0)


def test_labels_that_carry_down(problems, values):
    text = "region,period,value\nNorth,2020,1\n,2021,2\nSouth,2020,3\n,2021,4\n"
    assert "data.carry_down" in problems(text, keys="region")[0].fix
    assert values(text, keys="region", carry_down="region") == {"North": [1, 2], "South": [3, 4]}


def test_filters_and_renaming(values, problems):
    assert list(values(LONG, keys="region", where={"region": "*th"}, drop={"region": "north"})) == ["South"]
    assert list(values(LONG, keys="region", rename={"region": {"North": "Top", "*th": "*"}})) == ["Sou", "Top"]
    (problem,) = problems(LONG, keys="region", where={"region": "Nort"})
    assert (problem.path, problem.fix) == (("data", "where", "region"), "Did you mean 'North'?")


def test_a_column_may_name_the_measures(read, problems):
    settings = {"period": "date", "keys": "city", "measures": "variable"}
    panel = read(MEASURES, **settings, value="occupancy", kind="rate", weight="guests", drivers={"growth": {}}).panel
    assert (panel.values.tolist(), panel.weights.tolist(), panel.measure.maximum) == ([[45.5, 50]], [[10, 12]], 100)
    np.testing.assert_equal(panel.drivers["growth"], [[-3, np.nan]])
    assert problems(MEASURES, **settings, value="guest")[0].path == ("series", "value")


def test_the_bound_of_a_rate(read, problems):
    assert read("period,value\n2020,0.5\n", kind="rate").panel.measure.maximum == 1
    assert problems("period,value\n2020,120\n", kind="rate")[0].place.line == 2
    assert problems(LONG, keys="region", kind="rate", totals=True)[0].path == ("series", "totals")


def test_a_wide_table_may_have_one_driver_for_all_series(read):
    panel = read("period,A,B,oil\n2020,1,2,50\n2021,3,4,60\n", keys="market", drivers={"oil": {}}).panel
    assert (panel.labels, panel.drivers["oil"].tolist()) == (("A", "B"), [[50, 60], [50, 60]])


@pytest.mark.parametrize("text", ["period,A,B\n2020,1990,5\n2021,2010,6\n", "A,B,period\n1990,5,2020\n2010,6,2021\n"])
def test_a_series_that_looks_like_years_is_kept(values, text):
    assert values(text, keys="market") == {"A": [1990, 2010], "B": [5, 6]}


def test_a_column_that_is_no_period_is_noticed(notices):
    found = notices("market,2020,2O21,2022,2023\nA,1,2,3,4\n", keys="market")
    assert "2O21" in found["columns_left_out"].message


def test_a_series_with_no_readable_number_is_noticed(notices):
    found = notices("period,A,B,C\n2020,12k,1,2\n2021,13k,3,4\n", keys="market")
    assert "'A'" in found["columns_left_out"].message


def test_header_rows_may_be_given(values, problems):
    text = ",Europe,,Asia\nyear,France,Italy,Japan\n2020,1,2,3\n2021,4,5,6\n"
    settings = {"period": "year", "keys": ["region", "country"], "across": ["region", "country"]}
    assert "data.header" in problems(text, **settings)[0].fix
    assert list(values(text, **settings, header=[1, 2])) == ["Asia / Japan", "Europe / France", "Europe / Italy"]


@pytest.mark.parametrize("cells", ["1.2m,1.3m", "#REF!,#REF!"])
def test_a_last_series_that_cannot_be_read_is_no_footnote(problems, cells):
    text = f"country,2020,2021\nA,1,2\nB,4,5\nC,{cells}\n"
    assert problems(text, across="period", keys="country")[0].place.line == 4
