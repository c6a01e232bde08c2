"""statsforecast's AutoETS with intervals, from CSV to CSV: DATA OUT PERIODS_PER_YEAR HORIZON."""

import sys

import pandas as pd
from statsforecast import StatsForecast
from statsforecast.models import AutoETS

if __name__ == "__main__":
    data, out, per_year, horizon = sys.argv[1:]
    table = pd.read_csv(data).rename(columns={"series": "unique_id", "value": "y"})
    table["ds"] = table.pop("period").rank(method="dense").astype(int)
    model = StatsForecast([AutoETS(season_length=int(per_year), alias="forecast")], freq=1, n_jobs=-1)
    made = model.forecast(df=table, h=int(horizon), level=[80, 95]).rename(columns={"unique_id": "series"})
    made.rename(columns=lambda name: name.removeprefix("forecast-").replace("-", "_")).to_csv(out, index=False)
