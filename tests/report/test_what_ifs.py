"""What the report says of shocks to come, and of what a what-if does to each measure."""

import numpy as np
import pytest
from support import CHEAP, frame_of

from tourcast.report.numbers import Numbers

FLAT = frame_of(np.full((2, 48), 100.0))  # 2000 to 2003
NAIVE = {"forecast": {"models": "naive", "horizon": 36}, "scenarios": CHEAP}
CRISIS = {"from": "2004-04", "to": "2004-09", "effect": "-30%"}


def test_a_shock_to_come_is_told_with_the_recovery_that_is_applied(reported, text_of):
    results = reported(FLAT, what_ifs={"crisis": {"shocks": {"c": CRISIS}}}, **NAIVE)
    gaps = 100 - results.what_if.query("series == 's000'").set_index("period")["forecast"]
    half_life = Numbers().number(round(1 / np.log2(gaps["2004-09"] / gaps["2004-10"]), 6))
    assert (
        "from 2004-04 to 2004-09. Demand then returns gradually to the path without it. "
        f"Half the gap closes in {half_life} month"
    ) in text_of(results.folder, "what_ifs")


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"recovery": {"half_life": 0.25, "ceiling": 1}}, "to the path without it. Half the gap closes in 0.25"),
        ({"recovery": {"ceiling": "90%"}}, "settles at 90% of the path without it. Half the gap closes in"),
        ({"to": None, "recovery": {"half_life": 3, "ceiling": "90%"}}, None),
    ],
)
def test_so_is_one_of_the_spec_unless_it_never_ends(reported, text_of, change, said):
    text = text_of(reported(FLAT, shocks={"c": CRISIS | change}, **NAIVE).folder, "forecast")
    assert "A shock, c, changes demand by −30%" in text
    assert said in text if said else "Demand then" not in text and "Half the gap" not in text
