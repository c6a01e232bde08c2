"""The year under way: against last year, against what was expected of it, and against the targets."""

from typing import Any

import numpy as np

from tourcast.core.arrays import Array, any_in_row, padded, ratio
from tourcast.core.measure import over_axis
from tourcast.core.messages import Message
from tourcast.core.timeline import YEARLY
from tourcast.report.numbers import LEAST_SHARE
from tourcast.report.outlook import Outlook
from tourcast.report.overlays import Overlaid, Track

View = dict[str, Any]

_ROWS, _SURPRISES = 100, 3
_SURPRISING = 0.05


def so_far_view(outlook: Outlook, overlays: list[Overlaid], targets: list[View]) -> View | None:
    """None if the data ends with a year, or the leading series lacks part of this one."""
    timeline = outlook.results.panel.timeline
    if not 0 <= timeline.span(timeline.year(timeline.year_of(timeline.stop))).start < len(timeline):
        return None
    year = _YearUnderWay(outlook)
    if np.isnan(year.so_far[outlook.lead]):
        return None
    due = [each for each in targets if each["settings"].period == year.period and each["rows"][0]["status"] == "open"]
    standing = year.standing(overlays)
    on_track = [year.on_track(each) for each in due]
    return {
        "year": str(year.period),
        "title": Message("report.so_far.title", year=str(year.period)),
        "in_brief": standing + [sentences[0] for sentences in on_track],
        "paragraphs": list(
            filter(None, [standing, year.rest(), *on_track, *map(year.pace, targets), year.surprises()])
        ),
        "chart": year.chart(),
        "table": year.table(),
    }


class _YearUnderWay:
    """Arrays are over nodes."""

    def __init__(self, outlook: Outlook) -> None:
        self.outlook, self.results, self.panel = outlook, outlook.results, outlook.results.panel
        timeline, now = self.panel.timeline, self.panel.n_periods
        self.period = timeline.year(timeline.year_of(timeline.stop))
        self.whole, self.last_year = timeline.span(self.period), timeline.span(self.period.years_before(1))
        self.done, self.to_come = slice(self.whole.start, now), slice(now, self.whole.stop)
        same_day = self.last_year.start + now - self.whole.start
        self.done_before, self.to_come_before = (
            slice(self.last_year.start, same_day),
            slice(same_day, self.last_year.stop),
        )
        self.line = Track(self.panel.start, outlook.line)
        first, made = self.panel.start + self.whole.start, self.results.year_start
        self.at_start = Track(first, self.results.over_nodes(made.points, first) if made else outlook.line[:, :0])
        self.so_far, self.expected = self._over(self.line, self.done), self._over(self.at_start, self.done)
        self.is_estimated = ~self.results.hierarchy.wholly_in(~any_in_row(self.results.roster.late[:, self.done]))

    def _cut(self, track: Track, span: slice) -> Array:
        positions = np.arange(span.start, span.stop) + self.panel.start - track.first
        return padded(track.values, after=1)[:, np.where(positions < track.values.shape[1], positions, -1).clip(-1)]

    def _over(self, track: Track, span: slice) -> Array:
        """NaN unless the track has all of the span."""
        weights = self.results.weights
        if weights is not None:
            weights = self._cut(Track(self.panel.start, self.results.hierarchy.with_totals(weights)), span)
        return over_axis(self._cut(track, span), weights, axis=1)

    def _change(self, value: Array, other: Array) -> Array:
        return value - other if self.panel.measure.is_rate else ratio(value, other) - 1

    def _against(self, kind: str, others: Array, name: str = "") -> list[Message]:
        change = float(self._change(self.so_far, others)[self.outlook.lead])
        if np.isnan(change):
            return []
        side = "level" if abs(change) < LEAST_SHARE else "above" if change > 0 else "below"
        return [Message(f"report.so_far.{kind}.{side}", gap=self.outlook.gap(change), name=name)]

    def standing(self, overlays: list[Overlaid]) -> list[Message]:
        lead, (first, *_, last) = self.outlook.lead, 2 * self.panel.periods[self.done]
        amount = self.outlook.unit.amount(self.so_far[lead])
        sentences = [
            Message(
                "report.so_far.one" if first == last else "report.so_far.many", first=first, last=last, amount=amount
            ),
            *self._against("last_year", self._over(self.line, self.done_before)),
            *self._against("expected", self.expected),
        ]
        for each in overlays:
            sentences += self._against("other", self._over(each.periods, self.done), each.name) if each.periods else []
        return sentences + [Message("report.so_far.estimated")] * bool(self.is_estimated[lead])

    def rest(self) -> list[Message]:
        outlook, lead = self.outlook, self.outlook.lead
        whole, rest, before = (
            self._over(self.line, span)[lead] for span in (self.whole, self.to_come, self.to_come_before)
        )
        if np.isnan(whole):
            return []
        sentences = [Message("report.so_far.forecast", year=str(self.period), amount=outlook.unit.amount(whole))]
        return sentences + ([] if self.panel.measure.is_rate else self._must("for_forecast", rest, before))

    def _must(self, kind: str, rest: float, before: float) -> list[Message]:
        change = float(ratio(rest, before)) - 1
        side = "report.so_far.more" if change >= 0 else "report.so_far.less"
        must = Message(f"report.so_far.{kind}", amount=self.outlook.unit.amount(rest))
        return [must] + [Message(side, share=abs(change))] * bool(np.isfinite(change))

    def _of_target(self, target: View, span: slice) -> float:
        """NaN unless the target is about a sum of the value."""
        settings, roster = target["settings"], self.results.roster
        if self.panel.measure.is_rate or settings.measure not in (None, self.panel.measure.name):
            return np.nan
        series = Track(self.panel.start, roster.counted(self.line.values[self.outlook.n_totals :]))
        return float(self._cut(series, span)[roster.picked(settings.where)].sum())

    def on_track(self, target: View) -> list[Message]:
        settings, row = target["settings"], target["rows"][0]
        is_cap = settings.at_least is None
        meets = row["expected"] <= settings.level if is_cap else row["expected"] >= settings.level
        kind = "report.so_far.on_track" if meets else "report.so_far.off_track"
        verdict = [Message(kind, goal=target["goal"], chance=row["chance"])]
        rest = settings.level - self._of_target(target, self.done)
        if np.isnan(rest):
            return verdict
        if rest < 0 or (rest == 0 and not is_cap):
            return [Message("report.so_far.passed" if is_cap else "report.so_far.reached", goal=target["goal"])]
        return verdict + self._must(
            "for_cap" if is_cap else "for_target", rest, self._of_target(target, self.to_come_before)
        )

    def pace(self, target: View) -> list[Message]:
        """A later year's target, as the level to which steady growth toward it would bring this year."""
        settings = target["settings"]
        years = settings.period.ordinal - self.period.ordinal + 1
        if settings.period.frequency != YEARLY or years < 2 or settings.at_least is None:
            return []
        before, forecast = self._of_target(target, self.last_year), self._of_target(target, self.whole)
        if not (before > 0 and forecast > 0) or self.outlook.shocked[self.outlook.lead, self.last_year].any():
            return []
        due, unit = before * (settings.level / before) ** (1 / years), self.outlook.unit
        kind = "report.so_far.ahead_of_pace" if forecast >= due else "report.so_far.behind_pace"
        return [Message(kind, goal=target["goal"], due=unit.bare(due), forecast=unit.bare(forecast)), target["verdict"]]

    def surprises(self) -> list[Message]:
        """The series that are furthest from what was expected, in the data's units."""
        series = self.outlook.notable[~self.is_estimated[self.outlook.notable]]
        gap, share = self.so_far - self.expected, ratio(self.so_far, self.expected) - 1
        if len(series) < 2 or np.isnan(gap[series]).all():
            return []
        series, sentences = series[np.abs(share[series]) >= _SURPRISING], []
        for kind, sign in ("report.so_far.furthest_above", 1), ("report.so_far.furthest_below", -1):
            furthest = sorted(series[sign * gap[series] > 0], key=lambda node: -sign * gap[node])[:_SURPRISES]
            items = [
                Message("report.so_far.surprise", name=self.outlook.names[node], change=share[node])
                for node in furthest
            ]
            sentences += [Message(kind, series=items)] * bool(items)
        return sentences or [Message("report.so_far.no_surprise", share=_SURPRISING)]

    def chart(self) -> View:
        outlook, count = self.outlook, self.done.stop - self.done.start
        periods = self.panel.timeline.between(
            self.panel.start + self.whole.start, self.panel.start + self.whole.stop
        ).names
        before = slice(self.last_year.start, self.last_year.start + len(periods))
        now, last_year, expected = (
            self._cut(track, span)[outlook.lead] * outlook.unit.times
            for track, span in ((self.line, self.whole), (self.line, before), (self.at_start, self.done))
        )
        join = {"x": periods[count - 1], "y": now[count - 1]}
        layers: list[View] = [
            {"name": Message("report.layer.year_before"), "x": periods, "y": last_year, "colour": "grey"},
            {
                "name": Message("report.layer.expected"),
                "x": periods[:count],
                "y": expected,
                "colour": 1,
                "dash": "dash",
            },
            {
                "name": Message("report.layer.actual"),
                "x": periods[:count],
                "y": now[:count],
                "colour": "ink",
                "markers": True,
            },
            {
                "name": Message("report.layer.forecast"),
                "x": periods[count:],
                "y": now[count:],
                "colour": 0,
                "join": join,
            },
        ]
        return {
            "title": Message("report.so_far.chart", name=outlook.names[outlook.lead], year=str(self.period)),
            "mark": "line",
            "x_type": "period",
            "x_title": Message("report.heading.period"),
            "y_title": outlook.unit.name,
            "layers": [layer for layer in layers if np.isfinite(layer["y"]).any()],
        }

    def table(self) -> View:
        outlook, before = self.outlook, self._over(self.line, self.done_before)
        change, rest = "signed" if self.panel.measure.is_rate else "change", self._over(self.line, self.to_come)
        columns = [
            ("so_far", "number", self.so_far),
            ("year_before", "number", before),
            ("on_year_before", change, self._change(self.so_far, before)),
            ("expected", "rounded", self.expected),
            ("on_expected", change, self._change(self.so_far, self.expected)),
            ("rest_of_year", change, self._change(rest, self._over(self.line, self.to_come_before))),
            ("whole_year", "rounded", self._over(self.line, self.whole)),
        ]
        columns = [each for each in columns if np.isfinite(each[2]).any()]
        nodes = outlook.order[~np.isnan(self.so_far[outlook.order])][:_ROWS]
        names = [
            Message("report.so_far.partly_estimated", name=outlook.names[node])
            if self.is_estimated[node]
            else outlook.names[node]
            for node in nodes
        ]
        return {
            "columns": [(Message("report.heading.series"), "text")]
            + [(Message(f"report.heading.{name}"), style) for name, style, _ in columns],
            "rows": [[name, *(each[2][node] for each in columns)] for name, node in zip(names, nodes, strict=True)],
            "totals": np.flatnonzero(outlook.is_sum[nodes]),
        }
