"""Plans and results as plain text."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from tourcast.core.messages import Message, entry
from tourcast.core.notices import Notice
from tourcast.core.panel import Panel
from tourcast.engine.cache import Cache
from tourcast.pipeline.member import removed_for
from tourcast.planning import Plan
from tourcast.results.quality import describe
from tourcast.results.results import Results

_SERIES_LISTED = 40


def notice_lines(notices: Iterable[Notice]) -> Iterator[str]:
    return (str(Message("terminal.notice", notice=notice)) for notice in notices)


def valid_lines(plan: Plan, spec: Path) -> Iterator[str]:
    yield from notice_lines(plan.notices)
    yield str(Message("terminal.valid", spec=spec, data=_data(plan.panel)))


def plan_lines(plan: Plan, cache: Cache) -> Iterator[str]:
    panel, headline = plan.panel, plan.context.models[plan.spec.headline]
    removals = (removed_for(part, panel, plan.context.setup) for part, _ in headline.shares())
    quality = describe(panel, (each for removal in removals for each in removal.replaced))
    yield str(Message("terminal.planned_data", data=_data(panel)))
    if len(quality) > _SERIES_LISTED:
        yield str(Message("terminal.most_flawed", count=_SERIES_LISTED))
        quality = quality.iloc[np.argsort(-(quality["gaps"] + quality["outliers"]), kind="stable")[:_SERIES_LISTED]]
    yield from _table([[name.replace("_", " ") for name in quality.columns], *quality.astype(str).to_numpy().tolist()])
    first, last = panel.period(panel.stop), panel.period(panel.stop + plan.context.horizon - 1)
    yield from ("", str(Message("terminal.planned_forecast", first=first, last=last)), "")
    to_run = [step for step in plan.steps if cache.get(step) is None]
    rows = [
        [step.label, f"{step.fits:,}", entry("terminal.step_to_run" if step in to_run else "terminal.step_cached")]
        for step in plan.steps
    ]
    yield from _table([list(entry("terminal.step_headings").values()), *rows])
    fits = sum(step.fits for step in to_run)
    count, cached = len(plan.steps), len(plan.steps) - len(to_run)
    yield from ("", str(Message("terminal.planned_steps", count=count, cached=cached, to_run=len(to_run), fits=fits)))
    yield from notice_lines(plan.notices)


def result_lines(results: Results) -> Iterator[str]:
    yield from notice_lines(results.notices)
    steps = results.run["timings"]["steps"]
    yield str(
        Message("terminal.forecast_made", data=_data(results.panel), horizon=results.horizon, model=results.headline)
    )
    yield str(Message("terminal.steps_run", count=len(steps), cached=sum(step["cached"] for step in steps)))
    if results.folder:
        yield str(Message("terminal.report", file=results.folder / "report.html"))


def _data(panel: Panel) -> Message:
    return Message(
        "terminal.data",
        count=panel.n_series,
        frequency=panel.timeline.frequency.name,
        name=panel.measure.name,
        first=panel.period(panel.start),
        last=panel.period(panel.stop - 1),
    )


def _table(rows: Sequence[Sequence[str]]) -> list[str]:
    from tourcast.report.text_tables import table_lines  # only `plan` waits for Rich

    return table_lines(rows, indent=2)
