"""Small synthetic data, and short ways to run a spec on it."""

import gc
import io
import os
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
import pytest

import tourcast
from tourcast.cli import main
from tourcast.core.panel import Panel
from tourcast.core.timeline import Frequency, Timeline
from tourcast.models.extras import is_available
from tourcast.models.features import Features
from tourcast.models.registry import MODEL_KINDS, built_in

ROOT = Path(__file__).parents[1]
KINDS = list(filter(is_available, MODEL_KINDS))
"""Less those whose extra is not installed."""
CHEAP = {"cheap": {"kind": "backtest", "models": "naive", "folds": 1, "horizon": 1}}
"""Scenarios for a test that reads no scores. They stand in for the default backtest, which is most of a run."""
_SMALL = {kind: {"params": {"n_estimators": 5}} for kind in ("rf", "et", "gb", "ada", "bagging")} | {
    "hgb": {"params": {"max_iter": 5}},
    "vote": {"of": ["ets", "linear"]},
    "stack": {"of": ["linear", "dt"], "folds": 2},
    "search": {"pool": ["linear", "dt"], "vote_size": 2, "stack_size": 0, "folds": 2},
}


def small(kind, **more):
    """The settings of a model of any kind, with few trees and members."""
    return {"kind": kind, **_SMALL.get(kind, {}), **more}


def small_model(kind, **features):
    return MODEL_KINDS[kind].model_validate(small(kind)).resolved(built_in, Features(**features))


def seasonal(count=4, years=10, per_year=12, noise=0.03, growth=0.04, seed=0):
    """Series × period: steady growth, a season and log-normal noise."""
    random = np.random.default_rng(seed)
    time = np.arange(years * per_year) / per_year
    season = 0.4 * np.sin(2 * np.pi * (time + random.random((count, 1)))) * (per_year > 1)
    size = 1000 * random.uniform(1, 10, (count, 1))
    return size * np.exp(growth * time + season + noise * random.standard_normal((count, len(time))))


def panel_of(values, per_year=12, first_year=2000, **fields):
    values = np.atleast_2d(np.array(values, dtype=float))
    keys = tuple((f"s{row:03}",) for row in range(len(values)))
    return Panel(values, timeline_of(first_year * per_year, values.shape[1], per_year), ("series",), keys, **fields)


def timeline_of(start, count, per_year=12):
    return Timeline(Frequency.with_periods(per_year), start, start + count)


def frame_of(values, per_year=12, first_year=2000):
    panel = panel_of(values, per_year, first_year)
    periods = panel.periods
    return pd.DataFrame(
        {
            "series": np.repeat(panel.labels, panel.n_periods),
            "period": periods * panel.n_series,
            "value": panel.values.ravel(),
        }
    )


def spec_of(series=None, **sections):
    return {"series": {"period": "period", "keys": ["series"], "value": "value", **(series or {})}, **sections}


def run(values, per_year=12, first_year=2000, scenarios=CHEAP, **sections):
    """With `scenarios={}`, the run has the default backtest."""
    return tourcast.apply(spec_of(scenarios=scenarios, **sections), data=frame_of(values, per_year, first_year))


def points(results, model=None):
    """Series × horizon, without the totals."""
    return results.models[model or results.headline].projection.periods.point[len(results.hierarchy.keys) :]


def metric(results, scenario, model, name, split="test"):
    return results.metrics.set_index(["scenario", "model", "split", "metric"]).loc[
        (scenario, model, split, name), "value"
    ]


def notice_kinds(results):
    return {notice.kind for notice in results.notices}


def workbook(file, hidden=(), options=None, **sheets):
    """Rows of cells for each sheet. A cell may be a value and its number format."""
    import xlsxwriter

    with xlsxwriter.Workbook(file, options) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.hide() if name in hidden else sheet.activate()
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    value, shown = cell if isinstance(cell, tuple) else (cell, "General")
                    sheet.write(row, column, value, book.add_format({"num_format": shown}))
    return file


def command(*arguments):
    return [sys.executable, "-m", "tourcast", *map(str, arguments)]


def cli(*arguments, cwd="."):
    """The command line in this process, which spares a second of imports. What it sets for a process is put back."""
    out, err, thresholds, interval = io.StringIO(), io.StringIO(), gc.get_threshold(), sys.getswitchinterval()
    own = {"argv": ["tourcast", *map(str, arguments)], "unraisablehook": sys.unraisablehook}
    try:
        with (
            chdir(cwd),
            mock.patch.dict(os.environ),
            mock.patch.multiple(sys, stdout=out, __stdout__=out, stderr=err, **own),
            pytest.raises(SystemExit) as ended,
        ):
            main()
    finally:
        gc.set_threshold(*thresholds)
        sys.setswitchinterval(interval)
    return subprocess.CompletedProcess(arguments, ended.value.code or 0, out.getvalue(), err.getvalue())


def cli_process(*arguments, **options):
    environment = os.environ | {"PYTHONUTF8": "1"}
    return subprocess.run(command(*arguments), capture_output=True, encoding="utf-8", env=environment, **options)
