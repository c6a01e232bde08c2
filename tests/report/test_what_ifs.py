"""What the report says of shocks to come, and of what a what-if does to each measure."""

import zipfile

import numpy as np
import pytest
from support import CHEAP, frame_of

FLAT = frame_of(np.full((2, 48), 100.0))  # 2000 to 2003
NAIVE = {"forecast": {"models": "naive", "horizon": 36}, "scenarios": CHEAP}
CRISIS = {"from": "2004-04", "to": "2004-09", "effect": "-30%"}


def test_a_shock_to_come_is_told_with_the_recovery_that_is_applied(reported, text_of):
    results = reported(FLAT, what_ifs={"crisis": {"shocks": {"c": CRISIS}}}, **NAIVE)
    gaps = 100 - results.what_if.query("series == 's000'").set_index("period")["forecast"]
    half_life = 1 / np.log2(gaps["2004-09"] / gaps["2004-10"])
    assert (
        "from 2004-04 to 2004-09. Demand then returns gradually to the path without it. "
        f"Half the gap closes in {half_life:g} month"
    ) in text_of(results.folder, "what_ifs")


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"recovery": {"half_life": 0.25, "ceiling": 1}}, "path without it. Half the gap closes in 0.25 months."),
        ({"recovery": {"ceiling": "90%"}}, "settles at 90% of the path without it. Half the gap closes in"),
        ({"to": None, "recovery": {"half_life": 3, "ceiling": "90%"}}, None),
    ],
)
def test_so_is_one_of_the_spec_unless_it_never_ends(reported, text_of, change, said):
    text = text_of(reported(FLAT, shocks={"c": CRISIS | change}, **NAIVE).folder, "forecast")
    assert "A shock, c, changes demand by −30%" in text
    assert said in text if said else "Demand then" not in text and "Half the gap" not in text


def test_a_shock_that_has_faded_leaves_no_fraction_of_a_visitor(reported, text_of):
    brief = {"crisis": {"shocks": {"c": CRISIS | {"recovery": {"half_life": 1}}}}}
    text = text_of(reported(FLAT, what_ifs=brief, **NAIVE).folder, "what_ifs")
    assert "is back at the baseline" in text and "2006 1,200 1,200 0 0%" in text


@pytest.fixture
def with_measures(reported):
    def apply(adjust, **sections):
        return reported(
            FLAT.assign(nights=500, spending=9000, cpi=100),
            series={"totals": True, "drivers": {"cpi": {}}},
            measures={"nights": {"per": "value"}, "spending": {"per": "nights", "prices": "cpi", "base": 2003}},
            what_ifs={"other": {"adjust": adjust}},
            **NAIVE,
            **sections,
        ).folder

    return apply


def test_a_what_if_that_moves_only_spending_says_so_and_draws_it(with_measures, text_of, opened):
    folder = with_measures({"driver": "cpi", "from": 2004, "step": "10%"})
    text = text_of(folder, "what_ifs")
    assert "It leaves value unchanged. For the total in 2006, it changes spending by +10%." in text
    assert "2006 216,000 238,000 +21,600 +10%" in text
    assert "changes nothing" not in text and "Association" not in text
    page = opened(folder / "report.html")
    page.locator("#what_ifs").scroll_into_view_if_needed()
    page.wait_for_selector("#what_ifs .js-line", state="attached")  # a flat line has no height
    lines = page.evaluate("document.querySelector('#what_ifs .plot').data.map((trace) => trace.y.map(Math.round))")
    assert lines == [[216_000] * 3, [237_600] * 3]


@pytest.mark.parametrize(
    ("adjust", "said"),
    [
        (
            {"from": 2004, "step": "-10%"},
            "240 below the baseline. For the total in 2006, it changes nights by −10%, spending by −10% and "
            "spending at 2003 prices by −10%.",
        ),
        ({"period": 2005, "measure": "nights", "step": "20%"}, "For the total in 2005, it changes nights by +20%,"),
        ({"from": 2004, "step": "0%"}, "It changes nothing"),
    ],
)
def test_each_measure_that_moves_is_told_where_it_does(with_measures, text_of, adjust, said):
    assert said in text_of(with_measures(adjust), "what_ifs")


def test_the_slides_say_it_too(with_measures):
    folder = with_measures({"driver": "cpi", "from": 2004, "step": "10%"}, report={"slides": True})
    with zipfile.ZipFile(folder / "briefing.pptx") as deck:
        text = "".join(deck.read(name).decode() for name in deck.namelist() if name.startswith("ppt/slides/slide"))
    assert "spending by +10%" in text and "changes nothing" not in text
