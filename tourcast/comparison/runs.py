"""The two runs to compare, read back from their folders."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

import pandas as pd

from tourcast.core.panel import TOTAL
from tourcast.core.problems import InputError, Place, Problem
from tourcast.results.record import FORMAT_VERSION
from tourcast.store.csv_files import read_csv
from tourcast.store.runs import RECORD, StoredRun, checksum, kept_runs, stored_run

CELL = ["series", "period"]


@dataclass(frozen=True)
class Run:
    """Its tables have one column `series`, the label, in place of the keys."""

    record: dict[str, Any]
    history: pd.DataFrame
    forecast: pd.DataFrame
    yearly: pd.DataFrame | None

    @property
    def is_rate(self) -> bool:
        return bool(self.record["spec"]["series"]["kind"] == "rate")

    @cached_property
    def series(self) -> pd.Index:
        """The largest first. Totals are not among them."""
        return self.history.groupby("series")["value"].last().sort_values(ascending=False, kind="stable").index

    @property
    def has_total(self) -> bool:
        return TOTAL not in self.series and bool((self.forecast["series"] == TOTAL).any())

    def headline(self, yearly: bool = False) -> pd.DataFrame:
        table = self.yearly if yearly and self.yearly is not None else self.forecast
        return table[table["model"] == self.record["headline"]]

    def actuals(self, series: str, parts: pd.Index) -> "pd.Series[float]":
        """By period. The total is the sum of `parts`, where all are known; a rate's weights are not kept."""
        if series in self.series:
            return self.history[self.history["series"] == series].set_index("period")["value"]
        sums = self.history[self.history["series"].isin(parts)].groupby("period")["value"].sum(min_count=len(parts))
        return sums.iloc[:0] if self.is_rate else sums


def two_runs(folder: Path, new_folder: Path | None) -> tuple[Run, Run]:
    if new_folder is not None:
        old, new = _latest(folder), _latest(new_folder)
    elif len(kept := kept_runs(folder)) >= 2:
        old, new = kept[-2:]
    else:
        _latest(folder)
        _refuse(
            folder,
            "the folder holds a run on only one version of the data",
            "Apply the spec to the new data with the same --out, or name a second folder.",
        )
    for what in ("keys", "frequency"):
        if (before := old.record.get(what)) != (after := new.record.get(what)):
            message = f"the runs differ in their {what}: {before} and {after}"
            _refuse(new_folder or folder, message, "Compare runs whose `series` have the same keys and frequency.")
    latest = _read(new)
    return _read(old, latest.record["spec"]["series"]["value"]), latest


def _latest(folder: Path) -> StoredRun:
    """The kept copy comes first, since people edit the files at the top."""
    if not (run := next(reversed(kept_runs(folder)), None) or stored_run(folder)):
        _refuse(folder, "there is no run of tourcast here", "Name a folder that `tourcast apply` wrote.")
    return run


def _read(run: StoredRun, name_of_lone_series: str | None = None) -> Run:
    """A series with no keys goes by the name of its column, which the two files need not share."""
    record = run.record
    if record["format_version"] != FORMAT_VERSION or not {"spec", "headline", "keys", "weights"} <= record.keys():
        _refuse(run.folder / RECORD, "this version of tourcast cannot read the run", "Apply its spec and data again.")

    lone = name_of_lone_series or record["spec"]["series"]["value"]

    def table(name: str) -> pd.DataFrame:
        file, keys = run.folder / name, record["keys"]
        if not file.is_file() or checksum(file) != run.files.get(name):
            _refuse(file, "the file is missing or has been edited", "Restore it, or apply its spec and data again.")
        rows = read_csv(file, [*keys, "period", "model", "basis"])
        labels = rows[keys[0]].str.cat(rows[keys[1:]], sep=" / ") if keys[1:] else rows[keys[0]] if keys else None
        rows = rows.drop(columns=keys).assign(series=lone if labels is None else labels)
        return rows.replace({"series": {" / ".join([TOTAL] * max(len(keys), 1)): TOTAL}})

    yearly = table("forecast_yearly.csv") if "forecast_yearly.csv" in run.files else None
    return Run(record, table("history.csv"), table("forecast.csv"), yearly)


def _refuse(path: Path, message: str, fix: str) -> NoReturn:
    raise InputError(Problem(message, fix, place=Place(str(path))))
