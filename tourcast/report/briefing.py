"""What the page and the slides both tell."""

from pathlib import PureWindowsPath
from typing import Any

import numpy as np

from tourcast.core.messages import Message
from tourcast.report import forecast, summary
from tourcast.report.audit import alert_views
from tourcast.report.days import days_view
from tourcast.report.drivers import drivers_view
from tourcast.report.league import league_view
from tourcast.report.measures import measure_views
from tourcast.report.outlook import Outlook
from tourcast.report.overlays import Overlaid
from tourcast.report.scenarios import scenario_views
from tourcast.report.so_far import so_far_view
from tourcast.report.targets import target_views
from tourcast.report.trust import trust_view
from tourcast.report.units import spaced, stated_unit
from tourcast.report.years import year_views
from tourcast.results.results import Results


def title_of(results: Results) -> Message | str:
    spec = results.spec
    subject = spaced(PureWindowsPath(spec.data.path).stem if spec.data.path else stated_unit(results))
    return spec.title or (Message("report.title", subject=subject) if subject else Message("report.layer.forecast"))


def briefing_of(outlook: Outlook, overlays: list[Overlaid]) -> dict[str, Any]:
    results = outlook.results
    scenarios, targets = scenario_views(results, outlook), target_views(outlook)
    enough_years = min(len(results.years), int((~np.isnan(outlook.annual[outlook.lead])).sum())) >= 3
    only_by_year = any(item.periods is None for item in overlays)
    found: dict[str, Any] = {
        "scale": "year" if outlook.by_year and (enough_years or only_by_year) else "period",
        "lead": forecast.lead_view(outlook),
        "lead_rows": forecast.lead_table(outlook, overlays),
        "so_far": so_far_view(outlook, overlays, targets),
        "days": days_view(outlook),
        "years": year_views(outlook),
        "growth": forecast.growth_view(outlook),
        "measures": measure_views(outlook),
        "drivers": drivers_view(outlook),
        "targets": targets,
        "scenarios": scenarios,
        "league": league_view(scenarios, results.headline),
        "trust": trust_view(outlook),
        "alerts": alert_views(outlook),
    }
    return found | {"answer": summary.answer(outlook, found["lead"]), "points": summary.points(outlook, found)}
