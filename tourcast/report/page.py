"""report.html: the results as plain data, through the templates."""

import base64
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from tourcast.core.arrays import Array
from tourcast.report import audit, forecast, futures
from tourcast.report.chart_data import chart_data
from tourcast.report.correlations import correlations_view
from tourcast.report.drivers import drivers_view
from tourcast.report.history import history_view
from tourcast.report.locale.words import Words
from tourcast.report.measures import measure_rows, measure_views
from tourcast.report.outlook import Outlook
from tourcast.report.overlays import Overlaid, read_overlays
from tourcast.report.scenarios import driver_pairs, scenario_views
from tourcast.report.sweep import sweep_view
from tourcast.report.templating import write_page
from tourcast.results.results import Results
from tourcast.spec.origin import beside
from tourcast.spec.report import LOGO_TYPES


def write_report(results: Results, file: Path) -> None:
    settings, outlook = results.spec.report, Outlook(results)
    overlays = read_overlays(outlook)
    shown, data = chart_data(outlook, overlays)
    context = _about(results) | _findings(outlook, shown, overlays)
    # A frame of the user's own need not have headings for sections that its spec does not use.
    context["sections"] = [name for name in context["sections"] if name not in ("measures", "drivers") or context[name]]
    write_page(
        "report.html",
        context,
        file,
        words=Words(settings.language, settings.locale),
        overrides=None if settings.templates is None else beside(results.spec.origin.folder, settings.templates),
        chart_data=data,
    )


def title_of(results: Results) -> str:
    spec = results.spec
    subject = PureWindowsPath(spec.data.path).stem if spec.data.path else unit_of(results)
    return spec.title or f"Forecast: {subject}".replace("_", " ").removesuffix(": ")


def unit_of(results: Results) -> str:
    """The spec's unit, or else the name of a count's column if that says anything."""
    series = results.spec.series
    return series.unit or (
        "" if series.value == "value" or results.panel.measure.is_rate else series.value.replace("_", " ")
    )


def _about(results: Results) -> dict[str, Any]:
    spec, panel, run = results.spec, results.panel, results.run
    resolved = audit.mailable_spec(results)
    return {
        "title": title_of(results),
        "logo": spec.report.logo and _embedded(beside(spec.origin.folder, spec.report.logo)),
        "sections": dict.fromkeys(spec.report.sections).keys(),
        "notes": [part for note in spec.report.notes for part in note.split("\n\n") if part.strip()],
        "synthetic": spec.data.synthetic,
        "source": spec.data.source,
        "unit": unit_of(results),
        "is_rate": panel.measure.is_rate,
        "noun": panel.timeline.frequency.noun,
        "keys": panel.key_names,
        "series_names": panel.labels,
        "headline": results.headline,
        "forecast_models": results.models.keys(),
        "horizon": results.horizon,
        "levels": results.levels,
        "coverages": [f"coverage_{level:g}" for level in results.levels],
        "spec": resolved,
        "spec_text": audit.as_yaml(resolved),
        "run": {key: run[key] for key in ("created", "frequency", "first_period", "last_period", "data_hash")}
        | {"versions": run["versions"], "tables": results.tables.keys()},
    }


def _findings(outlook: Outlook, shown: Array, overlays: list[Overlaid]) -> dict[str, Any]:
    results = outlook.results
    scenarios = scenario_views(results, outlook)
    enough_years = min(len(results.years), int((~np.isnan(outlook.annual[outlook.lead])).sum())) >= 3
    only_by_year = any(item.periods is None for item in overlays)
    return {
        "by_year": outlook.by_year,
        "scale": "year" if outlook.by_year and (enough_years or only_by_year) else "period",
        "n_nodes": len(results.nodes),
        "has_totals": outlook.n_totals > 0,
        "lead": forecast.lead_view(outlook),
        "lead_rows": forecast.lead_table(outlook, overlays),
        "overlays": [item.name for item in overlays],
        "growth": forecast.growth_view(outlook),
        "measures": measure_views(outlook),
        "measure_rows": measure_rows(outlook),
        "drivers": drivers_view(outlook),
        "trust": forecast.trust_view(outlook),
        "series": forecast.series_table(outlook, shown),
        "history": history_view(outlook),
        "targets": futures.target_views(outlook),
        "what_ifs": futures.what_if_views(outlook, shown),
        "shocks": futures.shock_views(outlook, shown),
        "scenarios": scenarios,
        "driver_pairs": driver_pairs(scenarios),
        "sweep": sweep_view(outlook),
        "models": audit.model_views(outlook, shown),
        "correlations": correlations_view(results),
        "quality": audit.quality_view(results),
        "alerts": audit.alert_views(results),
        "notices": audit.notice_views(results),
    }


def _embedded(image: Path) -> str:
    return f"data:{LOGO_TYPES[image.suffix.lower()]};base64,{base64.b64encode(image.read_bytes()).decode()}"
