"""Prophet's forecasts of daily cuts: CUTS OUT, in the format of forecast_cuts.py.

It is multiplicative, and has the public holidays of each cut's `country`.
"""

import json
import logging
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from prophet import Prophet


def forecast(values: np.ndarray, cut: dict) -> np.ndarray:
    model = Prophet(seasonality_mode="multiplicative", yearly_seasonality=True)
    model.add_country_holidays(cut["country"])
    model.fit(pd.DataFrame({"ds": pd.to_datetime(cut["periods"]), "y": values}))
    made = model.predict(model.make_future_dataframe(cut["horizon"], include_history=False))
    return made[["yhat_lower", "yhat", "yhat_upper"]].to_numpy().T.clip(0)


if __name__ == "__main__":
    logging.disable(logging.INFO)
    cuts, out = map(Path, sys.argv[1:])
    made = [
        np.stack([forecast(values, cut) for values in np.array(cut["values"], dtype=float)], axis=1).tolist()
        for cut in json.loads(cuts.read_text())
    ]
    out.write_text(json.dumps(made))
