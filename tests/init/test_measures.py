"""Files with several kinds of figure: what `init` makes a measure of, and what it never sums."""

import numpy as np
import pandas as pd
import pytest
import yaml

import tourcast
from tourcast.init.command import init_spec

PERIODS = pd.period_range("2015-01", periods=36, freq="M").astype(str)
VISITORS = np.concatenate([size * (10 + np.arange(36) % 12) for size in (100, 700)])
WOBBLE = 1 + np.sin(np.arange(72)) / 20


def initialised(tmp_path, **columns):
    table = pd.DataFrame({"market": np.repeat(["Fiji", "Tonga"], 36), "period": np.tile(PERIODS, 2), **columns})
    table.round(2).to_csv(tmp_path / "data.csv", index=False)
    return init_spec(tmp_path / "data.csv", tmp_path / "spec.yaml").spec_file


@pytest.mark.parametrize(
    ("columns", "meant"),
    [
        ({"spending": VISITORS * 900, "nights": VISITORS * 5}, {"nights": "visitors", "spending": "nights"}),
        ({"income_usd": VISITORS * 900}, {"income_usd": "visitors"}),
        ({"receipts": VISITORS * 900, "spending per visitor": 900}, {"receipts": "visitors"}),
        ({"Average nights of tourists": 5, "nights_per_visitor": 5}, {}),
        ({"income": 100 * 1.01 ** np.arange(72)}, {}),
        ({"spending at current prices": VISITORS * 9}, {"spending at current prices": "visitors"}),
        ({"nights by length of stay": VISITORS * 9}, {"nights by length of stay": "visitors"}),
        ({"nights": 5, "spending": 900}, {}),
        ({"receipts": VISITORS * 900, "spending": VISITORS * 800}, {}),
        ({"nights": VISITORS * 5 - 6000}, {}),
    ],
)
def test_sums_become_measures_and_averages_never_do(tmp_path, columns, meant):
    spec = initialised(tmp_path, **{name: values * WOBBLE for name, values in columns.items()}, visitors=VISITORS)
    planned = tourcast.plan(spec)
    assert (planned.spec.series.value, planned.panel.labels) == ("visitors", ("Fiji", "Tonga"))
    assert {name: each.per for name, each in planned.spec.measures.items()} == meant


def test_a_doubtful_column_is_proposed_in_a_comment_that_can_be_switched_on(tmp_path):
    text = initialised(tmp_path, visitors=VISITORS, campers=VISITORS * WOBBLE, average_stay=5 * WOBBLE).read_text()
    switched_on = yaml.safe_load(text.replace("# measures:", "measures:").replace("#   campers", "  campers"))
    assert switched_on["measures"] == {"campers": {}}
    assert "#   average_stay" not in text


def test_an_average_alone_is_averaged_over_its_year(tmp_path):
    spec = initialised(tmp_path, spending_per_visitor=900 * WOBBLE)
    assert "totals" not in spec.read_text()
    yearly = tourcast.apply(spec, jobs=1).tables["forecast_yearly"]
    assert yearly["forecast"].to_numpy() == pytest.approx(900, rel=0.1)


def test_no_total_is_proposed_of_visitors_and_nights(tmp_path):
    (tmp_path / "data.csv").write_text("what,2019,2020,2021\nGuests,1,2,3\nNights,4,8,9\n")
    assert "totals" not in init_spec(tmp_path / "data.csv", tmp_path / "spec.yaml").spec_file.read_text()
