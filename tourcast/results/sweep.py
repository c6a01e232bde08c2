"""sweep.csv and sweep_forecast.csv: a table of each variant, behind a column for each swept setting."""

import json
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from tourcast.results.results import Results


def over_variants(results: "Results", table_of: Callable[["Results"], pd.DataFrame]) -> pd.DataFrame:
    if not results.variants:
        return pd.DataFrame()
    tables = [table_of(variant) for variant in results.variants]
    variant = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
    table = pd.concat([table for table in tables if len(table)] or tables, ignore_index=True)
    settings = {key: column.take(variant) for key, column in swept_columns(results).items()}
    return pd.DataFrame({**settings, **{str(name): column for name, column in table.items()}})


def swept_columns(results: "Results") -> dict[str, "pd.Index[Any]"]:
    """For each setting, its value in each variant."""
    return {key: _of_one_type([each.settings[key] for each in results.plan.variants]) for key in results.spec.sweep}


def _of_one_type(values: Sequence[Any]) -> "pd.Index[Any]":
    """Numbers stay numbers, with `null` empty. Lists, mappings and mixtures become text."""
    if all(isinstance(value, bool) for value in values):
        return pd.Index(values)
    if all(isinstance(value, int | float | None) and not isinstance(value, bool) for value in values):
        return pd.Index([np.nan if value is None else value for value in values])
    return pd.Index(
        [each if isinstance(each, str) else json.dumps(each, ensure_ascii=False, default=str) for each in values]
    )
