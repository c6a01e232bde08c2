"""The two runs to compare, read back from their folders."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

import pandas as pd

from tourcast.core.panel import KEY_SEPARATOR, TOTAL, Key, label_of
from tourcast.core.problems import InputError, Place, Problem
from tourcast.results.record import FORMAT_VERSION
from tourcast.runs.csv_files import read_csv
from tourcast.runs.history import RECORD, StoredRun, checksum, kept_runs, stored_run

CELL = ["series", "period"]


@dataclass(frozen=True)
class Run:
    """Its tables have one column `series`, the label, in place of the keys."""

    record: dict[str, Any]
    history: pd.DataFrame
    forecast: pd.DataFrame
    yearly: pd.DataFrame | None
    keys: dict[str, Key]
    """What each label is made of."""
    regrouped: frozenset[str] = frozenset()
    """The series that were summed anew to match the other run's grouping."""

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
        _refuse(folder, "one_run")
    for what in ("keys", "frequency"):
        if (before := old.record.get(what)) != (after := new.record.get(what)):
            _refuse(new_folder or folder, "runs_differ", what=what, before=before, after=after)
    latest = _read(new)
    return _read(old, latest.record["spec"]["series"]["value"]), latest


def _latest(folder: Path) -> StoredRun:
    """The kept copy comes first, since people edit the files at the top."""
    if not (run := next(reversed(kept_runs(folder)), None) or stored_run(folder)):
        _refuse(folder, "no_run")
    return run


def _read(run: StoredRun, name_of_lone_series: str | None = None) -> Run:
    """A series with no keys goes by the name of its column, which the two files need not share."""
    record = run.record
    if record["format_version"] != FORMAT_VERSION or not {"spec", "headline", "keys", "weights"} <= record.keys():
        _refuse(run.folder / RECORD, "unknown_run_format")

    lone = name_of_lone_series or record["spec"]["series"]["value"]
    key_of: dict[str, Key] = {}

    def table(name: str) -> pd.DataFrame:
        file, keys = run.folder / name, record["keys"]
        if not file.is_file() or checksum(file) != run.files.get(name):
            _refuse(file, "run_file_changed")
        rows = read_csv(file, [*keys, "period", "model", "basis"])
        labels = (
            rows[keys[0]].str.cat(rows[keys[1:]], sep=KEY_SEPARATOR) if keys[1:] else rows[keys[0]] if keys else None
        )
        key_of.update({label_of(key): key for key in rows[keys].drop_duplicates().itertuples(index=False, name=None)})
        rows = rows.drop(columns=keys).assign(series=lone if labels is None else labels)
        return rows.replace({"series": {label_of((TOTAL,) * max(len(keys), 1)): TOTAL}})

    yearly = table("forecast_yearly.csv") if "forecast_yearly.csv" in run.files else None
    return Run(record, table("history.csv"), table("forecast.csv"), yearly, key_of)


def _refuse(path: Path, kind: str, **parameters: Any) -> NoReturn:
    raise InputError(Problem.of(kind, place=Place(str(path)), **parameters))
