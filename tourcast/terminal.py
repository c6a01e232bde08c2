"""Plans and results as plain text."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from tourcast.core.notices import Notice
from tourcast.core.panel import Panel
from tourcast.engine.cache import Cache
from tourcast.pipeline.member import removed_for
from tourcast.planning import Plan
from tourcast.results.quality import describe
from tourcast.results.results import Results

_SERIES_LISTED = 40


def data_line(panel: Panel) -> str:
    span = f"{panel.period(panel.start)} to {panel.period(panel.stop - 1)}"
    return f"{panel.n_series:,} {panel.timeline.frequency.name} series of {panel.measure.name}, {span}"


def notice_lines(notices: Iterable[Notice]) -> Iterator[str]:
    return (f"notice: {notice}" for notice in notices)


def plan_lines(plan: Plan, cache: Cache) -> Iterator[str]:
    panel, headline = plan.panel, plan.context.models[plan.spec.headline]
    removals = (removed_for(part, panel, plan.context.setup) for part, _ in headline.shares())
    quality = describe(panel, (each for removal in removals for each in removal.replaced))
    yield f"Data: {data_line(panel)}"
    if len(quality) > _SERIES_LISTED:
        yield f"The {_SERIES_LISTED} series with the most gaps and outliers:"
        quality = quality.iloc[np.argsort(-(quality["gaps"] + quality["outliers"]), kind="stable")[:_SERIES_LISTED]]
    yield from _table([[name.replace("_", " ") for name in quality.columns], *quality.astype(str).to_numpy().tolist()])
    yield f"\nForecast: {panel.period(panel.stop)} to {panel.period(panel.stop + plan.context.horizon - 1)}\n"
    to_run = [step for step in plan.steps if cache.get(step) is None]
    rows = [[step.label, f"{step.fits:,}", "to run" if step in to_run else "cached"] for step in plan.steps]
    yield from _table([["step", "fits", "state"], *rows])
    fits = sum(step.fits for step in to_run)
    yield f"\n{len(plan.steps)} steps: {len(plan.steps) - len(to_run)} cached, {len(to_run)} to run with {fits:,} fits."
    yield from notice_lines(plan.notices)


def result_lines(results: Results) -> Iterator[str]:
    yield from notice_lines(results.notices)
    steps = results.run["timings"]["steps"]
    yield f"Forecast {data_line(results.panel)}, {results.horizon} periods ahead, with {results.headline}."
    yield f"{len(steps)} steps, {sum(step['cached'] for step in steps)} of them cached."
    if results.folder:
        yield f"Report: {results.folder / 'report.html'}"


def _table(rows: Sequence[Sequence[str]]) -> list[str]:
    from tourcast.report.text_tables import table_lines  # only `plan` waits for Rich

    return table_lines(rows, indent=2)
