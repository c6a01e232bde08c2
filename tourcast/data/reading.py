"""From a data file, or a DataFrame, to a Panel."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from tourcast.core.notices import Notice
from tourcast.core.panel import Array, Panel
from tourcast.core.periods import Period
from tourcast.core.problems import InputError, Problem, suggest
from tourcast.data.settings import KNOWN, DataSettings, SeriesSettings


@dataclass(frozen=True)
class Reading:
    panel: Panel
    notices: tuple[Notice, ...]


def read_panel(source: Path | pd.DataFrame, data: DataSettings, series: SeriesSettings) -> Reading:
    if isinstance(source, Path):
        if not source.is_file():
            raise InputError(Problem(f"There is no file {source}.", "Check the path.", ("data", "path")))
        source = pd.read_csv(source, dtype=str, keep_default_na=False)
    table = source.rename(columns=str)
    if series.value not in table and len(series.keys) == 1 and series.keys[0] not in table:
        table = table.melt(list(series.period), var_name=series.keys[0], value_name=series.value)
    measures = [series.value, *series.drivers, *([series.weight] if series.weight else [])]
    named = {"period": series.period, "keys": series.keys, "value": measures}
    problems = [
        Problem(f"The data has no column {name!r}.", suggest(name, table.columns), ("series", field))
        for field, names in named.items()
        for name in names
        if name not in table
    ]
    if problems:
        raise InputError(*problems)
    texts = table[series.period[0]].astype(str)
    for part in series.period[1:]:
        texts = texts + ("-Q" if "quarter" in part else "-") + table[part].astype(str)
    codes, distinct = pd.factorize(texts)
    periods = [Period.parse(text[:10]) for text in distinct]
    per_year = periods[0].per_year
    ordinals = np.array([period.ordinal for period in periods])[codes]
    groups = table.groupby(list(series.keys) or np.zeros(len(table)))
    rows = groups.ngroup().to_numpy()
    keys = table[list(series.keys)].to_numpy(str)[np.unique(rows, return_index=True)[1]].tolist()
    origin = int(ordinals.min())
    arrays: dict[str, Array] = {}
    for name in measures:
        arrays[name] = np.full((len(keys), ordinals.max() - origin + 1), np.nan)
        arrays[name][rows, ordinals - origin] = table[name].replace("", np.nan).astype(float)
    seen = np.flatnonzero(~np.isnan(arrays[series.value]).all(0))
    if series.from_:
        seen = seen[seen + origin >= series.from_.first(per_year)]
    if series.to:
        seen = seen[seen + origin <= series.to.last(per_year)]
    span = slice(seen[0], seen[-1] + 1)
    values, is_rate = arrays[series.value][:, span], series.kind == "rate"
    known = [name for name, driver in series.drivers.items() if driver.future == KNOWN]
    panel = Panel(
        values,
        origin + int(seen[0]),
        per_year,
        series.keys,
        tuple(map(tuple, keys)),
        drivers={name: arrays[name][:, span] for name in series.drivers},
        ahead={name: arrays[name][:, span.stop :] for name in known},
        is_rate=is_rate,
        maximum=(series.maximum or (1.0 if np.nanmax(values) <= 1 else 100.0)) if is_rate else None,
        weights=arrays[series.weight][:, span] if series.weight else None,
        name=series.value,
    )
    return Reading(panel, ())
