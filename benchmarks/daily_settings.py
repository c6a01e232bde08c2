"""How the daily model's settings fare when they are chosen without the source that scores them. Needs ../shared/data.

Each spread is tried at two thirds and at one and a half times its value. For each source, every setting then takes the
value that was best on the other sources, and the error of that choice is set against the error of the shipped one.
"""

import sys

import numpy as np
import pandas as pd
from daily_cuts import HORIZON, places
from harness import SHARED

from tourcast.core.forecast import Future
from tourcast.core.timeline import DAILY, Timeline, day_of
from tourcast.models.days.fit import fit
from tourcast.models.days.prior import PRIOR, Part, Prior
from tourcast.models.features import Features

_FACTORS, _WORTH_A_CHANGE = (2 / 3, 1.5), 0.002
_NOT_TRIED = ("variants", "event")


def log_errors(prior: Prior) -> pd.Series:
    """For each source, from origins nine days apart in its last two years. Hong Kong's three panels are one source."""
    errors = {}
    for name, place in places().items():
        table = place.table.loc[place.calm_from :].tail(4 * 365)
        values, first = table.to_numpy().T, day_of(table.index[0].date())
        origins = range(len(table) - HORIZON, max(len(table) - 730, 420), -9)
        future = Future(1, replay_from=tuple(origins), replay_horizon=HORIZON)
        made = fit(
            values,
            Timeline(DAILY, first, first + len(table)),
            future,
            (place.country,),
            Features().feasts,
            prior,
            np.zeros(len(values)),
        )
        actual = np.stack([values[:, origin : origin + HORIZON] for origin in origins])
        errors[name] = np.log(np.abs(made.replays - actual).sum(axis=(0, 2)) / actual.sum(axis=(0, 2))).mean()
    return pd.Series(errors).groupby(lambda name: name.split()[0]).mean()


def scaled(prior: Prior, name: str, factor: float) -> Prior:
    value = getattr(prior, name)
    return prior._replace(
        **{name: value._replace(spread=value.spread * factor) if isinstance(value, Part) else value * factor}
    )


if __name__ == "__main__":
    if not (SHARED / "data").is_dir():
        sys.exit("Skipped: ../shared/data is absent.")
    shipped = log_errors(PRIOR)
    changes = {
        name: pd.DataFrame({factor: log_errors(scaled(PRIOR, name, factor)) - shipped for factor in _FACTORS})
        for name in Prior._fields
        if name not in _NOT_TRIED
    }
    for name, change in changes.items():
        print(f"{name:20}", *(f"× {factor:.2f}: {each:+.1%}" for factor, each in change.mean().items()), sep="   ")
    for source in shipped.index:
        chosen = PRIOR
        for name, change in changes.items():
            if (elsewhere := change.drop(source).mean()).min() < -_WORTH_A_CHANGE:
                chosen = scaled(chosen, name, elsewhere.idxmin())
        print(f"{source}, with settings chosen without it: {log_errors(chosen)[source] - shipped[source]:+.1%}")
