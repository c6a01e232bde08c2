"""report.html: the results as plain data, through the templates."""

import base64
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from tourcast.core.arrays import Array
from tourcast.core.messages import Message
from tourcast.report import audit, forecast
from tourcast.report.briefing import briefing_of, title_of
from tourcast.report.chart_data import chart_data
from tourcast.report.correlations import correlations_view
from tourcast.report.futures import what_if_views
from tourcast.report.history import history_view
from tourcast.report.measures import measure_rows
from tourcast.report.outlook import Outlook
from tourcast.report.overlays import Overlaid, read_overlays
from tourcast.report.scenarios import driver_pairs
from tourcast.report.shocks import shock_views, stated_shocks
from tourcast.report.sweep import sweep_view
from tourcast.report.targets import picked
from tourcast.report.templating import write_page
from tourcast.report.units import amount_of, stated_unit
from tourcast.results.results import Results
from tourcast.spec.origin import beside
from tourcast.spec.report import LOGO_TYPES

_OPTIONAL_SECTIONS = ("so_far", "days", "years", "measures", "drivers")


def write_report(results: Results, file: Path) -> None:
    settings, outlook = results.spec.report, Outlook(results)
    overlays = read_overlays(outlook)
    shown, data = chart_data(outlook, overlays)
    context = _about(outlook) | briefing_of(outlook, overlays) | _details(outlook, shown, overlays)
    context["driver_pairs"] = driver_pairs(context["scenarios"])
    overrides = None if settings.templates is None else beside(results.spec.origin.folder, settings.templates)
    if overrides and (frame := overrides / "report.html").is_file():
        # A frame of the user's own need not have a heading for every section.
        source = frame.read_text(encoding="utf-8-sig")
        lacking = [name for name in _OPTIONAL_SECTIONS if name not in source and "tourcast/report.html" not in source]
        context["sections"] = [name for name in context["sections"] if name not in lacking]
    noun = results.panel.timeline.frequency.noun
    phrases: dict[str, Callable[..., Message]] = {
        "amount": partial(amount_of, results),
        "bare": outlook.unit.bare,
        "gap": outlook.unit.gap,
        "picked": picked,
        "duration": lambda count: Message(f"report.duration.{noun}", count=count),
    }
    write_page("report.html", context, file, words=outlook.words, phrases=phrases, overrides=overrides, chart_data=data)


def _about(outlook: Outlook) -> dict[str, Any]:
    results = outlook.results
    spec, panel, run = results.spec, results.panel, results.run
    resolved = audit.mailable_spec(results)
    return {
        "title": title_of(results),
        "logo": spec.report.logo and _embedded(beside(spec.origin.folder, spec.report.logo)),
        "sections": dict.fromkeys(spec.report.sections).keys(),
        "notes": [part for note in spec.report.notes for part in note.split("\n\n") if part.strip()],
        "synthetic": spec.data.synthetic,
        "source": spec.data.source,
        "unit": stated_unit(results),
        "plain_unit": outlook.unit.name,
        "is_rate": panel.measure.is_rate,
        "noun": panel.timeline.frequency.noun,
        "keys": panel.key_names,
        "series_names": panel.labels,
        "headline": results.headline,
        "forecast_models": results.models.keys(),
        "adjustments": outlook.adjustments,
        "horizon": results.horizon,
        "levels": results.levels,
        "coverages": [f"coverage_{level:g}" for level in results.levels],
        "spec": resolved,
        "spec_text": audit.as_yaml(resolved),
        "run": {key: run[key] for key in ("created", "frequency", "first_period", "last_period", "data_hash")}
        | {"versions": run["versions"], "tables": results.table_names},
    }


def _details(outlook: Outlook, shown: Array, overlays: list[Overlaid]) -> dict[str, Any]:
    results = outlook.results
    return {
        "by_year": outlook.by_year,
        "step": outlook.steps.frequency.noun,
        "n_nodes": len(results.nodes),
        "has_totals": outlook.n_totals > 0,
        "overlays": [item.name for item in overlays],
        "measure_rows": measure_rows(outlook),
        "series": forecast.series_table(outlook, shown),
        "history": history_view(outlook),
        "what_ifs": what_if_views(outlook, shown),
        "shocks": shock_views(outlook, shown),
        "coming_shocks": [each for each in stated_shocks(results.spec.shocks, results.panel) if not each["begun"]],
        "sweep": sweep_view(outlook),
        "models": audit.model_views(outlook, shown),
        "correlations": correlations_view(results),
        "quality": audit.quality_view(results),
        "notices": audit.notice_views(outlook),
    }


def _embedded(image: Path) -> str:
    return f"data:{LOGO_TYPES[image.suffix.lower()]};base64,{base64.b64encode(image.read_bytes()).decode()}"
