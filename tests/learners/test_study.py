"""The Saudi and Thai specs, on their stand-ins and on the real data."""

import runpy

import pytest
import yaml
from support import ROOT, metric, notice_kinds

import tourcast

SPECS = ROOT / "specs"


def content(file):
    return yaml.safe_load(file.read_text(encoding="utf-8"))


def test_the_stand_ins_are_what_their_script_writes(tmp_path):
    for script in "make_stand_ins.py", "make_daily_stand_in.py":
        runpy.run_path(str(ROOT / "examples" / script))["write_stand_ins"](tmp_path)
    written = {file.name: file.read_text() for file in tmp_path.iterdir()}
    assert written == {file.name: file.read_text() for file in (SPECS / "data").glob("*_synthetic.csv")}


@pytest.mark.parametrize("name", ["saudi_cities", "thailand_provinces"])
def test_a_stand_in_is_announced_and_gives_every_scenario_something_to_do(name):
    assert notice_kinds(tourcast.plan(SPECS / f"{name}.yaml")) == {"synthetic_data"}


def test_the_saudi_spec_is_the_reference_one_but_for_its_data(shared):
    ours, reference = (content(folder / "saudi_cities.yaml") | {"data": None} for folder in (SPECS, shared / "specs"))
    assert ours == reference


def test_the_thai_spec_reads_the_file_as_published(shared):
    plan = tourcast.plan(
        SPECS / "thailand_provinces.yaml", data=shared / "data/raw/thailand_domestic_tourism_2019_2023.csv"
    )
    assert plan.panel.values.shape == (77, 50)
    assert plan.panel.values[plan.panel.labels.index("Bangkok"), 0] == 5_959_075
    assert "synthetic_data" not in notice_kinds(plan)


def test_the_studys_findings_hold_on_the_ministrys_table(shared):
    spec = content(SPECS / "saudi_cities.yaml") | {"forecast": {"models": ["auto"]}, "what_ifs": {}}
    kept = {name: spec["scenarios"][name] | {"models": ["voting2"]} for name in "ABCF"}
    kept["B_ex_ante"] = spec["scenarios"]["B_ex_ante"] | {"models": ["auto", "voting2"]}
    spec["scenarios"] = kept | {"G": spec["scenarios"]["G"]}
    results = tourcast.apply(spec, data=shared / "data/tidy/saudi_provinces_2021_2023.csv", jobs=1)

    for name, score, least in [("A", "r2", 0.92), ("B", "r2", 0.87), ("C", "r2", 0.9), ("F", "accuracy", 0.95)]:
        assert metric(results, name, "voting2", score) >= least
    assert metric(results, "B_ex_ante", "auto", "mae") < metric(results, "B_ex_ante", "voting2", "mae")
    shap = results.scenarios["G"][1].details
    assert next(iter(shap["ranking"])) == "spending_sar"
    assert shap["base"] + shap["values"].sum(axis=1) == pytest.approx(shap["prediction"], abs=1)


def test_the_linear_rise_adds_a_twentieth_of_the_last_years_spending_each_year():
    plan = tourcast.plan(ROOT / "specs" / "saudi_linear_rise.yaml")
    assert [each.model for each in plan.spec.what_ifs.values()] == ["voting2", "rf", "hgb"]
    prediction = plan.what_ifs["spending_up_hgb"][1].needs["prediction"]
    spending = prediction.function(**prediction.arguments)["drivers"]["spending_sar"]
    for year in range(11):
        expected = plan.panel.drivers["spending_sar"][:, -12:] * (1.05 + 0.05 * year)
        assert spending[:, 12 * year : 12 * year + 12] == pytest.approx(expected)
