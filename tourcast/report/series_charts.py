"""The charts that any series can be shown in, described once for the page, its downloads and the slides.

A description is a chart as `templates/macros/charts.html` has it, but that each line is a `Track` over all the nodes.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from tourcast.aggregate.projection import Bands, Projection
from tourcast.core.arrays import Array
from tourcast.core.messages import Message
from tourcast.core.timeline import Timeline
from tourcast.report.outlook import Outlook
from tourcast.report.overlays import Overlaid, Track
from tourcast.report.units import spaced
from tourcast.results.parts import ShockResult

View = dict[str, Any]

LINES = ("y", "lower", "upper")
"""The parts of a layer that can be tracks."""
_YEARS_ON_A_SLIDE = 15
_MOST_FITTED = 50_000  # a large panel gives the page's room to more series instead


def series_charts(outlook: Outlook, overlays: list[Overlaid]) -> dict[str, View]:
    """For each scale, `period` and `year`: its periods' names, the actuals, and the layers of each choice."""
    results, panel = outlook.results, outlook.results.panel
    periods = _Scale(outlook, panel.timeline, lambda projection: projection.periods, panel.stop)
    scales = {
        "period": periods.described(
            Track(panel.start, results.actuals),
            [Track(shock.first, shock.without) for shock in results.past_shocks],
            [(each.name, each.periods) for each in overlays if each.periods],
        )
    }
    for at, (name, made) in enumerate(results.models.items()):
        fitted = made.prediction.fitted if panel.values.size <= _MOST_FITTED else None
        layers = [
            {"name": Message("report.layer.estimated"), "colour": 1, "dash": "dot"}
            | {"y": Track(panel.start, results.over_nodes(each, panel.start))}
            for each in [fitted]
            if each is not None
        ]
        scales["period"]["shows"][f"fitted:{at}"] = {
            "label": Message("report.choice.fitted", name=name),
            "layers": [*layers, periods.line(Message("report.layer.forecast"), made.projection, colour=0)],
            "from": panel.start,
        }
    if panel.per_year > 1:
        years = _Scale(outlook, panel.timeline.years, lambda projection: projection.years, results.years.start)
        scales["year"] = years.described(
            Track(outlook.first_year, outlook.annual),
            [_years_without(outlook, shock) for shock in results.past_shocks],
            [(each.name, each.years) for each in overlays],
        )
    return scales


def _years_without(outlook: Outlook, shock: ShockResult) -> Track:
    """The year in which the shock came is made whole with its actuals from before."""
    timeline = outlook.results.panel.timeline
    year = timeline.year_of(shock.first)
    begun = max(timeline.span(timeline.year(year)).start, 0)
    path = np.hstack([outlook.results.actuals[:, begun : shock.first - timeline.start], shock.without])
    return Track(year, outlook.years_of(path, timeline.start + begun))


class _Scale:
    def __init__(
        self, outlook: Outlook, timeline: Timeline, bands_of: Callable[[Projection], Bands], first: int
    ) -> None:
        self.results, self.timeline, self.bands_of, self.first = outlook.results, timeline, bands_of, first

    def line(self, name: Message | str, projection: Projection, **style: Any) -> View:
        return {"name": name, "y": Track(self.first, self.bands_of(projection).point), "joined": True, **style}

    def fan(self, name: Message, projection: Projection, colour: int, levels: tuple[float, ...]) -> list[View]:
        """A small chart has room for only the first of the ranges."""
        bands = self.bands_of(projection)
        return [self.line(name, projection, colour=colour)] + [
            {"name": Message("report.layer.range", level=level / 100), "mark": "band", "colour": colour, "joined": True}
            | {"lower": Track(self.first, lower), "upper": Track(self.first, upper)}
            | {"depth": len(levels) - at, "is_detail": at > 0}
            for at, (level, lower, upper) in enumerate(zip(levels, bands.lower, bands.upper, strict=False))
        ]

    def described(self, actual: Track, without: list[Track], overlays: list[tuple[str, Track]]) -> View:
        results, per_year = self.results, self.timeline.per_year
        others = [
            {"name": name, "y": track, "colour": 2 + at, "dash": "dot", "markers": True, "symbol": "diamond"}
            for at, (name, track) in enumerate(overlays)
        ]
        shows = {key: show | {"layers": show["layers"] + others} for key, show in self._futures().items()}
        headline = self.line(Message("report.layer.forecast"), results.models[results.headline].projection, colour=0)
        for at, (shock, track) in enumerate(zip(results.past_shocks, without, strict=True)):
            path = {"name": Message("report.layer.without"), "y": track, "joined": True, "colour": 1, "dash": "dash"}
            shows[f"shock:{at}"] = {
                "label": Message("report.choice.shock", name=spaced(shock.name)),
                "layers": [headline, path],
                "from": track.first - 2 * per_year,
            }
        tracks = [actual, headline["y"], *without, *(track for _, track in overlays)]
        first, stop = min(each.first for each in tracks) - 1, max(each.first + each.values.shape[1] for each in tracks)
        return {
            "per_year": per_year,
            "first": first,
            "periods": self.timeline.between(first, stop).names,
            # Decades of history would squeeze the forecast into a corner.
            "recent": max(3 * headline["y"].values.shape[1], 20 if per_year == 1 else min(6 * per_year, 120)),
            "actual": {"name": Message("report.layer.actual"), "y": actual, "colour": "ink"},
            "shows": shows,
        }

    def _futures(self) -> dict[str, View]:
        results, panel, shows = self.results, self.results.panel, dict[str, View]()
        for at, (name, made) in enumerate(results.models.items()):
            title = Message(
                "report.layer.forecast_of" if len(results.models) > 1 else "report.layer.forecast", name=name
            )
            layers, reach = self.fan(title, made.projection, 0, results.levels), results.reach_of(name)
            if name == results.headline and results.unadjusted:
                layers.append(
                    self.line(Message("report.layer.unadjusted"), results.unadjusted, colour="grey", dash="dash")
                )
            untested = panel.period(panel.stop + reach) if reach < results.horizon else None
            shows[f"model:{at}"] = {"label": name, "layers": layers, "untested": untested, "model": at}
        shows["models"] = {
            "label": Message("report.choice.all_models"),
            "layers": [
                self.line(name, made.projection, colour=at) for at, (name, made) in enumerate(results.models.items())
            ],
        }
        for at, (name, what_if) in enumerate(results.what_ifs.items()):
            shows[f"what_if:{at}"] = {
                "label": Message("report.choice.what_if", name=spaced(name)),
                "layers": [
                    self.line(Message("report.layer.baseline"), what_if.baseline, colour=0, dash="dash"),
                    *self.fan(Message("report.layer.what_if"), what_if.projection, 1, results.levels[:1]),
                ],
            }
        return shows


def chart_of(outlook: Outlook, scale: View, show: str, node: int) -> View:
    """One node's chart, over as much of its history as a slide has room for."""
    most = _YEARS_ON_A_SLIDE * scale["per_year"]
    start = scale["actual"]["y"].first + scale["actual"]["y"].values.shape[1] - min(scale["recent"], most)

    def cut(track: Track) -> Array:
        return track.values[node, max(start - track.first, 0) :] * outlook.unit.times

    actual, layers = scale["actual"]["y"], []
    for layer in (scale["actual"], *scale["shows"][show]["layers"]):
        track = layer.get("y") or layer["lower"]
        x = scale["periods"][max(track.first, start) - scale["first"] :][: len(cut(track))]
        before = actual.values[node, max(track.first - 1 - actual.first, 0) :][:1] * outlook.unit.times
        is_joined = layer.get("joined") and track.first > actual.first and np.isfinite(before).any()
        join = {"x": scale["periods"][track.first - 1 - scale["first"]], "y": before[0]} if is_joined else None
        if np.isfinite(cut(track)).any():
            layers.append(layer | {name: cut(layer[name]) for name in LINES if name in layer} | {"x": x, "join": join})
    return {"mark": "line", "x_type": "period", "y_title": outlook.unit.name, "layers": layers}
