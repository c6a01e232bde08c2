"""A run, read back from its folder."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

import pandas as pd

from tourcast.core.figures import MEASURE
from tourcast.core.panel import KEY_SEPARATOR, TOTAL, Key, label_of
from tourcast.core.problems import InputError, Place, Problem
from tourcast.core.timeline import FREQUENCIES, YEARLY, Period, Timeline
from tourcast.results.record import FORMAT_VERSION
from tourcast.runs.csv_files import read_csv
from tourcast.runs.history import RECORD, StoredRun, checksum

CELL = ["series", "period"]

_NEEDED = {"spec", "headline", "keys", "weights", "frequency", "first_period", "last_period", "versions"}


@dataclass(frozen=True)
class Run:
    """One measure of a run. Its tables have one column `series`, the label, in place of the keys."""

    record: dict[str, Any]
    measure: str
    history: pd.DataFrame
    forecast: pd.DataFrame
    yearly: pd.DataFrame | None
    keys: dict[str, Key]
    """What each label is made of."""
    summed_into: Mapping[str, str] = field(default_factory=dict)
    """For each series that was summed anew to match the other run's grouping, the remainder that now holds it."""

    @property
    def regrouped(self) -> set[str]:
        """Those series, and their remainders."""
        return {*self.summed_into, *self.summed_into.values()}

    @property
    def is_rate(self) -> bool:
        series = self.record["spec"]["series"]
        return bool(series["kind"] == "rate" and series["value"] == self.measure)

    @cached_property
    def timeline(self) -> Timeline:
        """Of its data."""
        first, last = (Period.parse(self.record[name]).ordinal for name in ("first_period", "last_period"))
        return Timeline(FREQUENCIES[self.record["frequency"]], first, last + 1, _year_starts(self.record))

    @cached_property
    def horizon(self) -> int:
        return int(self.forecast["period"].nunique())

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
        table = self.history[self.history["series"].isin(parts)].pivot(index="period", columns="series", values="value")
        begun, goes_on = table.ffill().notna(), table.bfill().notna() | table.columns.isin(self.forecast["series"])
        sums = table.where(begun & goes_on, 0).reindex(columns=parts).sum(axis="columns", skipna=False)
        return sums.iloc[:0] if self.is_rate else sums


Measures = dict[str, Run]
"""By name, the value first. Figures that are derived from others are left out."""


def lead_of(old: Run, new: Run) -> str | None:
    """The total if both runs have one, or else the largest series that both forecast."""
    if old.has_total and new.has_total:
        return TOTAL
    shared = new.series.isin(old.forecast["series"]) & new.series.isin(new.forecast["series"])
    return next(iter(new.series[shared]), None)


def check_comparable(old: StoredRun, new: StoredRun) -> None:
    for run in (old, new):
        if run.record["format_version"] not in range(1, FORMAT_VERSION + 1) or not run.record.keys() >= _NEEDED:
            _refuse(run.folder / RECORD, "unknown_run_format")
    traits = {what: (old.record[what], new.record[what]) for what in ("keys", "frequency")}
    if new.record["frequency"] == YEARLY.name:  # finer periods can be summed to the new run's years
        traits["year_starts"] = _year_starts(old.record), _year_starts(new.record)
    for what, (before, after) in traits.items():
        if before != after:
            _refuse(new.folder, "runs_differ", what=what, before=before, after=after)


def read_table(run: StoredRun, name: str) -> pd.DataFrame:
    file = run.folder / f"{name}.csv"
    if not file.is_file() or checksum(file) != run.files.get(file.name):
        _refuse(file, "run_file_changed")
    return read_csv(file, [*run.record["keys"], MEASURE, "period", "model", "basis"])


def read_run(run: StoredRun, lone: str) -> Measures:
    names = ["history", "forecast"] + ["forecast_yearly"] * ("forecast_yearly.csv" in run.files)
    return measures_of(run.record, {name: read_table(run, name) for name in names}, lone)


def measures_of(record: dict[str, Any], tables: Mapping[str, pd.DataFrame], lone: str) -> Measures:
    """A series with no keys goes by the name `lone`, since two files need not give its column the same one."""
    keys, further = record["keys"], record["spec"].get("measures", {})
    key_of: dict[str, Key] = {}

    def table(name: str, measure: str) -> pd.DataFrame:
        rows = tables[name][tables[name][MEASURE] == measure] if further else tables[name]
        labels = (
            rows[keys[0]].str.cat(rows[keys[1:]], sep=KEY_SEPARATOR) if keys[1:] else rows[keys[0]] if keys else lone
        )
        key_of.update({label_of(key): key for key in rows[keys].drop_duplicates().itertuples(index=False, name=None)})
        rows = rows.drop(columns=keys).assign(series=labels)
        return rows.replace({"series": {label_of((TOTAL,) * max(len(keys), 1)): TOTAL}})

    return {
        measure: Run(
            record,
            measure,
            table("history", measure),
            table("forecast", measure),
            table("forecast_yearly", measure) if "forecast_yearly" in tables else None,
            key_of,
        )
        for measure in (record["spec"]["series"]["value"], *further)
    }


def paired(old: Measures, new: Measures) -> list[tuple[Run, Run]]:
    """The measures that both runs have, the new run's value first. It may have had another name in the old run."""
    (old_value, *_), (new_value, *further) = old.values(), new.values()
    first = old.get(new_value.measure, old_value), new_value
    return [first, *((old[run.measure], run) for run in further if old.get(run.measure, first[0]) is not first[0])]


def _year_starts(record: Mapping[str, Any]) -> int:
    return int(record["spec"]["series"].get("year_starts", 1))


def _refuse(path: Path, kind: str, **parameters: Any) -> NoReturn:
    raise InputError(Problem.of(kind, place=Place(str(path)), **parameters))
