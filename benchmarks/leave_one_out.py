"""How `auto`'s main settings fare when each is chosen without the panel that scores it. Needs ../shared/data.

For each setting and panel, the candidate with the lowest error on the other panels is taken. The table gives the
change in the error on the panel left out, and the change that each candidate makes over all panels.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from functools import cache
from unittest.mock import patch

import numpy as np
import pandas as pd
from harness import SHARED
from real_cuts import PROTOCOLS, Cut
from real_world import summary

from tourcast.core.panel import Panel
from tourcast.core.timeline import Period, Timeline
from tourcast.models.auto.combination import Auto
from tourcast.pipeline.predict import predict
from tourcast.pipeline.setup import Setup

SHOCKS, STEPS, GROWTH = ("downloads", "after 2022"), ("before 2020", "after 2022"), ("ten years",)
CANDIDATES = {
    ("effects.shocks.course", "_HALF_LIFE", SHOCKS): (2 / 12, 8 / 12),
    ("effects.shocks.course", "_EVIDENCE", SHOCKS): (0, 1),
    ("effects.shocks.course", "_WANDER", SHOCKS): (0.06, 0.24),
    ("effects.shocks.course", "_SHIFT", SHOCKS): (0, 0.5),
    ("effects.shocks.course", "_SCAR", SHOCKS): (0, 0.3),
    ("effects.shocks.course", "_PUSH", SHOCKS): (0.1, 0.7),
    ("effects.shocks.course", "_PUSH_IN_WINDOW", SHOCKS): (1e-6, 0.26),
    ("effects.shocks.course", "_NOISE_BY_DEPTH", SHOCKS): (0, 2),
    ("effects.shocks.course", "_SEASON_CHANGE", SHOCKS): (0, 0.04),
    ("effects.shocks.course", "_BOTTOM", SHOCKS): (0.8, 0.95),
    ("effects.shocks.course", "_MOST_LATE_NOISE", SHOCKS): (0.1, 1),
    ("effects.other_years", "_SPREADS", STEPS): (3, 6),
    ("effects.other_years", "_DEAD_SEASON", STEPS): (0, 0.4),
    ("models.auto.growth", "_TYPICAL", GROWTH): (0.03, 0.05),
    ("models.auto.growth", "_PANEL_SPREAD", GROWTH): (0, 0.06),
    ("models.auto.growth", "_BOOM_KEPT", GROWTH): (0, 0.6),
    ("models.auto.growth", "_OWN_SPREAD", GROWTH): (0, 0.02),
    ("models.auto.growth", "_FADING", GROWTH): (0.9, 1),
}


@cache
def cuts_of(protocol: str) -> list[Cut]:
    return list(PROTOCOLS[protocol]())


def forecast(cut: Cut) -> np.ndarray:
    first = Period.parse(cut.past.columns[0])
    timeline = Timeline(first.frequency, first.ordinal, first.ordinal + cut.past.shape[1])
    panel = Panel(cut.past.to_numpy(), timeline, ("series",), tuple((name,) for name in cut.past.index))
    return np.stack([predict(panel, Auto(), cut.horizon, Setup(), intervals=False).points] * 3)


def log_errors(protocols: tuple[str, ...], setting: str | None = None, value: float | None = None) -> pd.Series:
    """For each panel. With no setting, as shipped."""
    with patch(f"tourcast.{setting}", value) if setting else nullcontext():
        errors = [summary(each, cuts_of(each), list(map(forecast, cuts_of(each)))).iloc[0] for each in protocols]
    return np.log(pd.concat(errors, axis=1).drop("all")).mean(axis=1)


if __name__ == "__main__":
    if not (SHARED / "data").is_dir():
        sys.exit("Skipped: ../shared/data is absent.")
    with ProcessPoolExecutor() as pool:
        shipped = {protocols: pool.submit(log_errors, protocols) for protocols in (SHOCKS, STEPS, GROWTH)}
        runs = {
            name: {None: shipped[protocols]}
            | {value: pool.submit(log_errors, protocols, f"{module}.{name}", value) for value in values}
            for (module, name, protocols), values in CANDIDATES.items()
        }
        for name, results in runs.items():
            errors = pd.DataFrame({str(value)[:5]: result.result() for value, result in results.items()})
            changes = errors.sub(errors["None"], axis=0)
            left_out = [changes.loc[panel, changes.drop(panel).mean().idxmin()] for panel in changes.index]
            tried = "  ".join(f"{value}: {change:+.1%}" for value, change in changes.mean().drop("None").items())
            print(f"{name:18} chosen without the panel: {np.mean(left_out):+.1%}    {tried}", flush=True)
