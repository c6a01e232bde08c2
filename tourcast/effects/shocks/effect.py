"""The past as it would have been without its shocks, and the recovery that is still to come."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from tourcast.core.arrays import Array, has_values
from tourcast.core.notices import notice_for
from tourcast.core.panel import Panel
from tourcast.effects.base import MeasuredShock, Removal, Replaced
from tourcast.effects.calendar import LearnedCalendar
from tourcast.effects.closures import ClosedMarkets
from tourcast.effects.shocks.course import fit_course
from tourcast.effects.shocks.detection import MOST_REPORTED, detection_notice, episodes_of
from tourcast.effects.shocks.episodes import Episode
from tourcast.effects.shocks.recovery import Recovered, path_without
from tourcast.effects.shocks.settings import Shock

_HIDDEN_DEPTH = 0.4  # deeper than this a value is replaced, and not just rescaled, even outside the window


@dataclass(frozen=True)
class Shocks:
    declared: tuple[Shock, ...]
    detect: bool
    calendar: LearnedCalendar = field(default_factory=lambda: LearnedCalendar({}))
    spared: Array | None = None
    """The series that are left as they are."""

    def episodes(self, past: Panel) -> list[Episode]:
        return episodes_of(past, self.declared, self.detect)

    def remove(self, past: Panel, horizon: int) -> Removal:
        episodes = self.episodes(past)
        if not (self.detect or episodes):
            return Removal.of(past, horizon)
        closures = ClosedMarkets(_hoped_for(episodes, past)).remove(past, horizon)
        is_open = closures.factor[:, -1] > 0
        episodes = [each for each in episodes if each.declared is not None or (each.series & is_open).any()]
        usable = has_values(closures.usual.values) & (True if self.spared is None else ~self.spared)
        rows = np.flatnonzero(usable & np.any([episode.series for episode in episodes], axis=0))
        return closures.followed_by(self._removed(closures.usual, horizon, episodes, rows)) if rows.size else closures

    def _removed(self, past: Panel, horizon: int, everywhere: list[Episode], rows: Array) -> Removal:
        """The model is fitted to the `rows` that were struck, and its findings are put back among all the series."""
        year, now = past.per_year, past.n_periods
        everywhere = [each for each in everywhere if each.series[rows].any()]
        episodes = [replace(each, series=each.series[rows]) for each in everywhere]

        def widened(values: Array, rest: float = np.nan) -> Array:
            full = np.full((past.n_series, *values.shape[1:]), rest, dtype=values.dtype)
            full[rows] = values
            return full

        window = np.zeros((len(rows), now), dtype=bool)
        for episode in episodes:
            window[episode.series, episode.first : episode.stop] = True
        # A moving feast would otherwise be read as a swing in the recovery.
        calm = past.with_values(np.where(window, np.nan, past.values[rows]))
        feasts = self.calendar.select(rows).remove(calm, horizon).factor
        values = past.values[rows] / feasts[:, :now]
        course = fit_course(values, episodes, year, past.measure)
        seen = np.cumsum(~np.isnan(values), axis=1)
        has_past = (seen * ~np.maximum.accumulate(course.unsettled, axis=1)).max(axis=1) >= year
        recovered = Recovered.of(course, episodes, has_past, horizon, year)

        lost = (window | (course.depth > _HIDDEN_DEPTH)) & (course.depth > 0) & course.unsettled & (seen > 0)
        disturbed, factor = widened(lost, False), widened(recovered.share, 1)
        usual = np.where(
            disturbed, widened(recovered.usual_path(course) * feasts[:, :now]), past.values / factor[:, :now]
        )
        found = [each for each in everywhere if each.declared is None][-MOST_REPORTED:]
        unused = ~has_past & np.any([each.series & bool(each.recovery.ceiling) for each in episodes], axis=0)
        measured = []
        for whole, episode in zip(everywhere, episodes, strict=True):
            if whole.declared is not None or whole in found:
                without = path_without(course, episode, episodes, now + horizon, year)
                without *= feasts[:, episode.first :][:, : without.shape[1]]
                is_measured = np.where(episode.series & has_past, 1, np.nan)
                measured.append(
                    MeasuredShock(
                        episode.declared,
                        past.start + episode.first,
                        past.start + episode.stop - 1,
                        without=widened(without * is_measured[:, None]),
                        ceiling=widened(recovered.settles_at(episode, episodes, year) * is_measured),
                        half_life=widened(np.where(episode.series, recovered.half_life, np.nan)),
                        whole_panel=bool((whole.series | ~has_values(past.values)).all()),
                    )
                )
        return Removal(
            replace(past, values=usual, estimated=widened(course.unsettled & (recovered.growth[:, -1:] == 0), False)),
            factor,
            disturbed,
            widened(recovered.doubt, 0),
            Replaced.where("shock", disturbed & ~np.isnan(past.values), usual),
            tuple(measured),
            notices=((detection_notice(found, past),) if found else ())
            + notice_for(past, widened(unused, False), "ceiling_unused"),
            parts={"recovery": np.log(factor)},
            alternative=widened(recovered.alternative),
        )


def _hoped_for(episodes: Sequence[Episode], past: Panel) -> Array:
    hoped = np.zeros(past.n_series, dtype=bool)
    for episode in episodes:
        hoped |= episode.series & (episode.hope_ends >= past.n_periods or episode.recovery.ceiling is not None)
    return hoped
