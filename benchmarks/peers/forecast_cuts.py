"""A peer's forecasts of many cuts: PEER CUTS OUT.

CUTS is a JSON list of cuts, each with `values` (series × period), `periods`, `per_year` and `horizon`. OUT gets
a list with an array for each: the 10%, 50% and 90% points × series × horizon.
"""

import json
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd


def auto_ets(cut: dict) -> np.ndarray:
    from statsforecast.models import AutoETS

    made = []
    for values in np.array(cut["values"], dtype=float):
        filled = pd.Series(values).interpolate().dropna().to_numpy()  # it takes no gaps
        one = AutoETS(season_length=cut["per_year"]).forecast(filled, cut["horizon"], level=[80])
        made.append([one["lo-80"], one["mean"], one["hi-80"]])
    return np.array(made).swapaxes(0, 1)


@cache
def _chronos():
    import torch
    from chronos import Chronos2Pipeline

    torch.set_num_threads(1)
    return Chronos2Pipeline.from_pretrained("amazon/chronos-2", device_map="cpu")


def chronos(cut: dict) -> np.ndarray:
    series = [values[np.isfinite(values).argmax() :] for values in np.array(cut["values"], dtype=np.float32)]
    made, _ = _chronos().predict_quantiles(series, prediction_length=cut["horizon"], quantile_levels=[0.1, 0.5, 0.9])
    return np.array([one[0].numpy() for one in made]).transpose(2, 0, 1)


def tourcast(cut: dict) -> np.ndarray:
    """With default settings, through the public interface, so that any release can be measured."""
    import tourcast

    wide = pd.DataFrame(np.array(cut["values"], dtype=float), columns=cut["periods"])
    table = wide.rename(index="{:04d}".format).rename_axis("series").reset_index().melt("series", var_name="period")
    spec = {"series": {"keys": ["series"]}, "forecast": {"horizon": cut["horizon"]}}
    results = tourcast.apply(spec, data=table.dropna(), jobs=1)

    def points(table: pd.DataFrame) -> np.ndarray:
        return table[["lo_80", "forecast", "hi_80"]].to_numpy().T.reshape(3, len(wide), -1)

    if cut["horizon"] > 12 and cut["per_year"] == 12:  # years are scored, and it has ranges for those
        return points(results.forecast_yearly).repeat(12, axis=-1) / 12
    return points(results.forecast)


if __name__ == "__main__":
    peer, cuts, out = sys.argv[1:]
    with ProcessPoolExecutor() as pool:
        made = pool.map(globals()[peer], json.loads(Path(cuts).read_text()))
        Path(out).write_text(json.dumps([np.maximum(each, 0).tolist() for each in made]))
