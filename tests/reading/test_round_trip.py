"""A Panel written in any layout and format comes back the same, byte for byte."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import timeline_of

from tourcast.core.fingerprint import fingerprint
from tourcast.core.measure import Measure
from tourcast.core.panel import Panel
from tourcast.reading.read import read_panel
from tourcast.reading.settings import DataSettings, SeriesSettings

MARKETS = ["NA", "Côte d'Ivoire", "Korea, South", 'The "Isles"', "東京", "a;b", "NO"]


@st.composite
def panels(draw):
    markets = draw(st.lists(st.sampled_from(MARKETS), min_size=2, max_size=4, unique=True))
    keys = tuple(sorted((market, purpose) for market in markets for purpose in ("rest", "work")))
    per_year, length = draw(st.sampled_from([1, 4, 12])), draw(st.integers(3, 30))
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    values = (random.random((len(keys), length)) * 10 ** draw(st.integers(1, 8))).round(
        draw(st.sampled_from([0, 2, 6]))
    )
    values[:, 1:-1][random.random((len(keys), length - 2)) < 0.2] = np.nan
    start = draw(st.integers(1990 * per_year, 2015 * per_year))
    return Panel(values, timeline_of(start, length, per_year), ("market", "purpose"), keys, Measure("visitors"))


def laid_out(panel, layout):
    index = pd.MultiIndex.from_tuples(panel.keys, names=panel.key_names)
    wide = pd.DataFrame(panel.values, index, pd.Index(panel.periods, name="period"))
    wide = wide.sample(frac=1, random_state=0)
    long = wide.stack(future_stack=True).rename("visitors").reset_index().sample(frac=1, random_state=0)
    return {
        "long": long,
        "periods across": wide.reset_index(),
        "series across": wide.T.rename_axis(columns=[None, None]).reset_index(),
        "one key across": long.pivot(index=["period", "market"], columns="purpose", values="visitors").reset_index(),
    }[layout]


def saved(frame, form, folder):
    file = folder / f"table.{form}"
    if form == "frame":
        return frame
    if form == "parquet":
        frame.to_parquet(file)
    elif form == "xlsx":
        cells = np.vstack([frame.columns.to_frame().to_numpy().T, frame.to_numpy()])
        pd.DataFrame(cells).to_excel(file, index=False, header=False, startrow=2)
    elif form == "csv":
        frame.to_csv(file, index=False)
    elif form == "tsv":
        frame.to_csv(file, index=False, sep="\t", encoding="utf-16", lineterminator="\r\n")
    else:
        frame.to_csv(file, index=False, sep=";", decimal=",", na_rep="..", encoding="utf-8-sig")
    return file


@pytest.mark.parametrize("form", ["frame", "csv", "tsv", "semicolons", "xlsx", "parquet"])
@pytest.mark.parametrize("layout", ["long", "periods across", "series across", "one key across"])
@settings(max_examples=8)
@given(panel=panels())
def test_round_trip(tmp_path_factory, layout, form, panel):
    source = saved(laid_out(panel, layout), form, tmp_path_factory.getbasetemp())
    series = SeriesSettings(keys=panel.key_names, value="visitors")
    assert fingerprint(read_panel(source, DataSettings(), series).panel) == fingerprint(panel)
