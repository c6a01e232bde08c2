"""The facts of the summary, and the tables of the forecast."""

from typing import Any

import numpy as np

from tourcast.core.arrays import Array, median, ratio, shifted
from tourcast.effects.shocks.settings import inside_any
from tourcast.report.outlook import Outlook
from tourcast.report.overlays import Overlaid
from tourcast.scenarios.base import ScenarioResult

View = dict[str, Any]

LARGEST = 20
"""How many series are compared by growth: a tiny one can grow at any rate."""
_ACTUAL_YEARS = 3


def lead_view(outlook: Outlook) -> View:
    results, lead, bands = outlook.results, outlook.lead, outlook.bands
    base_period, base_ordinal, base = (column[lead] for column in outlook.base)
    labels, _, past = outlook.past
    peak = int(np.nan_to_num(past[lead]).argmax()) if base_period else None
    before_base_ends = base_ordinal - results.panel.ordinals[shocked_periods(outlook)]
    base_length = outlook.per_year if outlook.by_year else 1
    return {
        "name": outlook.names[lead],
        "is_total": outlook.has_total,
        "has_gaps": np.isnan(results.actuals[lead]).any(),
        "period": outlook.future[-1],
        "forecast": bands.point[lead, -1],
        "lower": bands.lower[:, lead, -1],
        "upper": bands.upper[:, lead, -1],
        "base_period": base_period,
        "base": base,
        "base_in_shock": ((before_base_ends >= 0) & (before_base_ends < base_length)).any(),
        "change": ratio(bands.point[lead, -1], base) - 1,
        "growth": outlook.growth(bands)[lead],
        "peak": None if peak is None else {"period": labels[peak], "value": past[lead, peak]},
    }


def shocked_periods(outlook: Outlook) -> Array:
    """The periods of the past in which most of the lead's series were inside a shock."""
    results, panel = outlook.results, outlook.results.panel
    inside = inside_any(tuple(results.spec.shocks.values()), panel)
    for shock in results.past_shocks:
        if shock.detected:
            inside[~np.isnan(shock.half_life), shock.first - panel.start : shock.last + 1 - panel.start] = True
    return inside.mean(axis=0) > 0.5 if outlook.has_total else inside[outlook.lead - outlook.n_totals]


def lead_table(outlook: Outlook, overlays: list[Overlaid]) -> list[View]:
    """The latest actuals, then the forecast by year, or by period if it completes no year."""
    results, panel, lead, bands = outlook.results, outlook.results.panel, outlook.lead, outlook.bands
    timeline = results.years if outlook.by_year else panel.timeline
    past = (outlook.annual if outlook.by_year else results.actuals)[lead]
    first = results.years.start if outlook.by_year else panel.stop
    line = np.concatenate([past, bands.point[lead]])
    before = shifted(line, timeline.per_year)
    change = line - before if panel.measure.is_rate else ratio(line, before) - 1
    tracks = [item.years if outlook.by_year else item.periods or item.years for item in overlays]
    rows = []
    for position in range(max(len(past) - _ACTUAL_YEARS, 0), len(line)):
        ahead = position - len(past)
        ordinal = first + ahead
        row = {"period": timeline.name(ordinal), "value": line[position], "change": change[position]}
        row["overlays"] = [
            track.values[lead, ordinal - track.first] if 0 <= ordinal - track.first < track.values.shape[1] else None
            for track in tracks
        ]
        if ahead >= 0:
            rows.append(row | _forecast_row(outlook, ahead))
        elif not np.isnan(line[position]):
            rows.append(row | {"basis": "actual"})
    return rows


def _forecast_row(outlook: Outlook, ahead: int) -> View:
    results, lead = outlook.results, outlook.lead
    steps = outlook.last_periods[ahead] + 1 - results.panel.stop
    return {
        "basis": outlook.basis[lead, ahead] if outlook.by_year else "forecast",
        "tested": steps <= results.tested_horizon,
        "lower": outlook.bands.lower[:, lead, ahead],
        "upper": outlook.bands.upper[:, lead, ahead],
        "models": [outlook.bands_of(made.projection).point[lead, ahead] for made in results.models.values()],
        "unadjusted": results.unadjusted and outlook.bands_of(results.unadjusted).point[lead, ahead],
    }


def growth_view(outlook: Outlook) -> View:
    """The largest series by growth, the fastest first, and how many of all series rise."""
    results = outlook.results
    growth, gain = outlook.growth(outlook.bands), outlook.bands.point[:, -1] - outlook.base[2]
    largest = outlook.series_by_size[:LARGEST]
    largest = largest[np.isfinite(growth[largest])]
    largest = largest[np.argsort(-growth[largest], kind="stable")]
    moves = ratio(gain, outlook.base[2], otherwise=0)[outlook.n_totals :]
    return {
        "names": [outlook.names[node] for node in largest],
        "gain": gain[largest],
        "by_model": [
            {"model": name, "growth": outlook.growth(outlook.bands_of(made.projection))[largest]}
            for name, made in results.models.items()
        ],
        "rising": (moves >= 0.005).sum(),
        "falling": (moves <= -0.005).sum(),
    }


def series_table(outlook: Outlook, shown: Array) -> View:
    """Columns, with a row for each node shown."""
    bands, skill = outlook.bands, np.concatenate([np.full(outlook.n_totals, np.nan), _against_benchmark(outlook)])
    verdict = np.select([skill < 0, skill > 0, skill == 0], ["yes", "no", "tie"], "not scored")
    return {
        "name": [outlook.names[node] for node in shown],
        "base_period": outlook.base[0][shown],
        "base": outlook.base[2][shown],
        "forecast": bands.point[shown, -1],
        "lower": bands.lower[0, shown, -1],
        "upper": bands.upper[0, shown, -1],
        "growth": outlook.growth(bands)[shown],
        "beat": np.where(shown < outlook.n_totals, "–", verdict[shown]),
        "error_change": skill[shown],
        "totals": np.flatnonzero(shown < outlook.n_totals),
    }


def trust_view(outlook: Outlook) -> View:
    results, trust, skill = outlook.results, outlook.results.trust, _against_benchmark(outlook)
    scenario = trust.scenario if trust else next(iter(results.tests_of_headline()), None)
    untested = results.tested_horizon < results.horizon
    return {
        "scenario": scenario,
        "median_miss": None if scenario is None else _median_miss(results.scenarios[scenario][1], results.headline),
        "benchmark": trust and trust.benchmark,
        "beaten": (skill < 0).sum(),
        "scored": (~np.isnan(skill)).sum(),
        "untested_from": results.panel.period(results.panel.stop + results.tested_horizon) if untested else None,
    }


def _median_miss(result: ScenarioResult, model: str) -> Array:
    """As a share of the actual. The mean, MAPE, is ruled by the few periods in which a series was near zero."""
    rows = result.predictions
    scored = ((rows["model"] == model) & ~rows["in_shock"]).to_numpy()
    actual, forecast = rows["actual"].to_numpy()[scored], rows["forecast"].to_numpy()[scored]
    return median(ratio(np.abs(forecast - actual), actual))


def _against_benchmark(outlook: Outlook) -> Array:
    """For each series, the headline's error over the benchmark's, less one; infinite if only the latter is zero."""
    if not (trust := outlook.results.trust):
        return np.full(outlook.results.panel.n_series, np.nan)
    with np.errstate(divide="ignore", invalid="ignore"):
        relative = trust.headline_mae / trust.benchmark_mae - 1
    return np.where(np.isclose(trust.headline_mae, trust.benchmark_mae, rtol=1e-9, atol=0), 0, relative)
