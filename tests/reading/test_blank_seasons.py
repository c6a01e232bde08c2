"""Blanks that mean closed, and blanks that mean withheld."""

import numpy as np
import pytest
from support import frame_of, panel_of, seasonal

from tourcast.reading.assemble.blank_seasons import with_closed_seasons

MONTH = np.arange(96) % 12
AUGUSTS, WINTERS, SCATTERED = [67, 79, 91], np.flatnonzero((MONTH < 3) | (MONTH > 9)).tolist(), [16, 29, 41, 54]


def with_blanks(*blanks):
    values = seasonal(len(blanks), 8)
    for row, positions in zip(values, blanks, strict=True):
        row[positions] = np.nan
    return values


@pytest.mark.parametrize(
    ("blanks", "closed"),
    [
        ([AUGUSTS], AUGUSTS),
        ([[*AUGUSTS, 16]], AUGUSTS),
        ([AUGUSTS + SCATTERED], []),
        ([AUGUSTS, SCATTERED, SCATTERED], []),
        ([WINTERS + SCATTERED], WINTERS[3:]),
        ([WINTERS + SCATTERED + AUGUSTS], WINTERS[3:]),
    ],
    ids=["alone", "one gap", "own gaps", "others' gaps", "winters", "winters and a withheld month"],
)
def test_other_gaps_raise_the_proof_that_a_closed_season_needs(blanks, closed):
    panel, _ = with_closed_seasons(panel_of(with_blanks(*blanks)))
    assert np.flatnonzero(panel.values[0] == 0).tolist() == closed


def test_a_year_with_a_withheld_month_has_no_sum(values):
    table = frame_of(with_blanks([67, 79, 91, 16, 17, 29, 41, 42], []))
    assert values(table, keys="series", frequency="yearly")["s000"][-3:] == [None] * 3
