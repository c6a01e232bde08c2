"""The headline's elasticities, what it assumed of each driver, and the parts of its growth."""

from typing import Any

import numpy as np

from tourcast.core.arrays import mean, ratio
from tourcast.report.outlook import Outlook

View = dict[str, Any]

_SPREADS_IN_80 = 1.2816


def drivers_view(outlook: Outlook) -> View | None:
    results = outlook.results
    prediction = results.models[results.headline].prediction
    if "elasticities" not in prediction.details:
        return None
    parts = {name: values[outlook.lead] for name, values in results.growth_parts.items()}
    shown = {name: values for name, values in parts.items() if np.nan_to_num(values).any()}
    return {
        "elasticities": [
            each
            | {
                "low": each["value"] - _SPREADS_IN_80 * each["spread"],
                "high": each["value"] + _SPREADS_IN_80 * each["spread"],
                "count": each["series"].sum(),
                "assumed": _assumed(outlook, each["driver"]),
                "series": None,
            }
            for each in prediction.details["elasticities"]
        ],
        "periods": outlook.future,
        "parts": [
            {"name": name.removeprefix("driver."), "is_driver": "." in name, "y": values}
            for name, values in shown.items()
        ]
        if outlook.by_year or outlook.per_year == 1
        else [],
        "growth": sum(parts.values()),
    }


def _assumed(outlook: Outlook, name: str) -> float:
    """Its yearly change over the forecast, with the series weighted by their size."""
    results, year = outlook.results, outlook.per_year
    prediction = results.models[results.headline].prediction
    line = np.hstack([results.panel.drivers[name], prediction.drivers[name]])
    change = ratio(mean(line[:, -year:]), mean(results.panel.drivers[name][:, -year:]))
    sizes = np.where(change > 0, np.nan_to_num(mean(prediction.points)), 0)
    return float(np.expm1(ratio(sizes @ np.log(np.where(change > 0, change, 1)), sizes.sum()) * year / results.horizon))
