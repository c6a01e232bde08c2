"""What a move in the periods still to come is owed to: the data, or the spec.

Where both changed, only a third forecast can tell them apart: that of the old spec on the new data.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

import pandas as pd

from tourcast.core.figures import MEASURE
from tourcast.core.problems import InputError
from tourcast.engine.runner import run_steps
from tourcast.engine.versions import library_versions
from tourcast.planning import Plan, make_plan
from tourcast.results.record import data_hash
from tourcast.results.results import Results
from tourcast.runs.compare.runs import Measures, measures_of, read_run, read_table
from tourcast.runs.compare.settings import SpecChanges, spec_changes
from tourcast.runs.history import StoredRun
from tourcast.runs.sources import spec_folder
from tourcast.spec.loading import draft_of
from tourcast.spec.origin import beside

_NO_PART_OF_THE_FORECAST = ("data", "scenarios", "what_ifs", "targets", "sweep", "report")
_DONE_BY_READING = ("period", "value", "groups", "top", "not_totals", "from", "to", "drivers")
_OF_A_DRIVERS_FILE = ("period", "keys", "value", "as")


class Cause(Enum):
    DATA = auto()
    SPEC = auto()
    BOTH = auto()


@dataclass(frozen=True)
class Causes:
    cause: Cause
    between: Measures | None = None
    """With `BOTH`, the old spec on the new data, if that can be had."""


def find_causes(old: StoredRun, new: StoredRun, changes: SpecChanges, others: Sequence[StoredRun], lone: str) -> Causes:
    """`others` are kept runs, of which one may be the third forecast."""
    versions = new.record["versions"]
    if changes.acting and old.record["versions"] == versions and _had_same_input(old, new):
        return Causes(Cause.SPEC)
    if not changes.of_forecasting:
        return Causes(Cause.DATA)
    for run in reversed(others):
        is_alike = run.data_version == new.data_version and run.record.get("versions") == versions
        if is_alike and not spec_changes(old.record, run.record).of_forecasting:
            return Causes(Cause.BOTH, read_run(run, lone))
    if library_versions() == versions:  # or else what a new version does would pass for the spec's doing
        with suppress(InputError):  # such as a column of drivers, which a run does not keep, or a model of one's own
            return Causes(Cause.BOTH, _forecast_again(old, new, lone))
    return Causes(Cause.BOTH)


def _had_same_input(old: StoredRun, new: StoredRun) -> bool:
    """The same data, or one and the same file that was read to the same period in another way."""
    before, after = old.record, new.record
    same_file = before.get("source_hash", "") == after.get("source_hash") and "spec_folder" not in before | after
    return old.data_version == new.data_version or (same_file and before["last_period"] == after["last_period"])


def _forecast_again(old: StoredRun, new: StoredRun, lone: str) -> Measures | None:
    table = _as_data(new)
    if drivers := old.record["spec"]["series"]["drivers"]:
        # The drivers' files are not kept, so they must still be those that the new run read.
        if drivers.keys() - new.record["spec"]["series"]["drivers"].keys():
            return None
        if data_hash(_planned(new.record["spec"], new, table).panel) != new.record["data_hash"]:
            return None
    plan = _planned(old.record["spec"], new, table)
    headline = plan.spec.headline
    plan = replace(plan, forecasts={headline: plan.forecasts[headline]}, unadjusted=None, scenarios={})
    results = Results(plan, run_steps(plan.steps, cache=None), 0)
    tables = {"history": results.history, "forecast": results.forecast}
    if results.forecast_yearly is not None and len(results.forecast_yearly):
        tables["forecast_yearly"] = results.forecast_yearly
    return measures_of(results.run, tables, lone)


def _as_data(run: StoredRun) -> pd.DataFrame:
    """Its history as a data file would hold it."""
    history, spec = read_table(run, "history"), run.record["spec"]
    if not spec.get("measures"):
        return history.rename(columns={"value": spec["series"]["value"]})
    return history.pivot(index=[*run.record["keys"], "period"], columns=MEASURE, values="value").reset_index()


def _planned(spec: Mapping[str, Any], run: StoredRun, table: pd.DataFrame) -> Plan:
    """The way of forecasting of `spec`, on what `run` read."""
    read = run.record["spec"]["series"]
    series = {name: value for name, value in spec["series"].items() if name not in _DONE_BY_READING}
    drivers = {name: driver | _file_of(name, run) for name, driver in spec["series"]["drivers"].items()}
    measures = {name: each | {"multiply": None} for name, each in spec.get("measures", {}).items() if name in table}
    kept = {name: section for name, section in spec.items() if name not in _NO_PART_OF_THE_FORECAST}
    own = {"series": series | {"value": read["value"], "drivers": drivers}, "measures": measures}
    return make_plan(draft_of(kept | own), table, {})


def _file_of(driver: str, run: StoredRun) -> dict[str, Any]:
    series = run.record["spec"]["series"]
    settings = series["drivers"][driver]
    if not settings.get("data"):
        return {}
    data = settings["data"] | {"path": str(beside(spec_folder(run), settings["data"]["path"]))}
    own = {name: settings[name] for name in _OF_A_DRIVERS_FILE}
    return own | {"data": data, "period": own["period"] or series["period"]}
