"""Finding a collapse that the spec does not declare."""

import json

import numpy as np

from tourcast.core.arrays import Array, carry_forward, mean, median, ratio, shifted, trailing_mean
from tourcast.core.notices import Notice
from tourcast.core.panel import Panel
from tourcast.core.zeros import patchiness
from tourcast.effects.outliers import find_outliers
from tourcast.effects.shocks.settings import Shock

_DEEP = {1: 0.35, 4: 0.25, 12: 0.25}
"""A series on its own has collapsed below this share of the years before."""
_DOWN = {1: 0.7, 4: 0.6, 12: 0.6}
"""This is enough when most series fall together."""
_DOWN_IN_PANDEMIC = 0.75
_BACK = 0.75
_UNUSUAL, _UNUSUAL_IN_PANDEMIC = 8, 2.5  # times the series' median yearly change
_PANDEMIC = (2020, 2021)
_FEWEST_TOGETHER = 5
_YEARS_FOLLOWED = 4
_YEARS_OF_PATIENCE, _YEARS_OF_PATIENCE_ALONE = 3, 1
"""After this long with no sign of a return, a fall is a lasting change."""
_MOST_COLLAPSES = 6


def find_collapses(panel: Panel, declared: Array | None = None) -> list[Shock]:
    """The latest few collapses, leaving aside what starts in or next to the `declared` periods."""
    year, values = panel.per_year, panel.values
    alive = ~np.isnan(values)
    # Against the lower of two years, so that the end of a boom is no collapse.
    before = np.fmin(shifted(values, year), shifted(values, 2 * year))
    share = ratio(values, np.where(before > 0.1 * shifted(trailing_mean(values, year), year), before, np.nan))
    if year > 1:  # two periods running, since one may be a stray value or a moving feast
        share = np.maximum(share, shifted(carry_forward(share[:, ::-1])[:, ::-1], -1))
    share[patchiness(values, year)[:, 0] > 0] = np.nan
    if declared is not None:
        just_before = shifted(1.0 * declared, -(year // 4)) > 0
        share[trailing_mean(1.0 * (declared | just_before), 2 * year) > 0] = np.nan
    pandemic = np.isin(panel.ordinals // year, _PANDEMIC)
    down = share < np.where(pandemic, _DOWN_IN_PANDEMIC, _DOWN[year])
    if not down.any():
        return []
    usual = median(np.abs(np.log(ratio(values, shifted(values, year)).clip(0.01, 100))))[:, None]
    depth = ratio(-np.log(share.clip(0.1)), usual, otherwise=np.inf)
    count = np.maximum((alive & ~np.isnan(share)).sum(axis=0), 1)
    together = (down.sum(axis=0) >= np.maximum(count / 2, _FEWEST_TOGETHER)) & (count >= alive.sum(axis=0) / 2)
    together |= pandemic & ((down & (depth > _UNUSUAL_IN_PANDEMIC)).sum(axis=0) >= count / 3)
    alone = (share < _DEEP[year]) & (depth > _UNUSUAL)
    if year == 1:  # one low year with nothing after it could as well be a lasting change, or a new survey
        alone &= ~np.isnan(shifted(values, -1)) & ~find_outliers(values, year)

    found: list[Shock] = []
    free_from = np.zeros(panel.n_series, dtype=int)
    for onset in np.flatnonzero(together | alone.any(axis=0)).tolist():
        soon = slice(onset, onset + max(year // 2, 1))
        free = free_from <= onset
        if together[soon].any() and free.mean() > 0.5:
            struck, patience = np.ones(panel.n_series, dtype=bool), _YEARS_OF_PATIENCE
        elif (alone[:, onset] & free).any():
            struck, patience = alone[:, soon].any(axis=1) & free, _YEARS_OF_PATIENCE_ALONE
        else:
            continue
        first, last = _extent(values[struck], onset, year, patience)
        free_from[struck] = max(last or 0, onset) + year + 1
        if last is not None:
            found += _shocks(panel, struck, first, last)
    return found[-_MOST_COLLAPSES:]


def already_down(values: Array, first: int, year: int) -> Array:
    """Series × period: where a series fell in the quarter before a shock's window, as China did in February 2020."""
    down = np.zeros(values.shape, dtype=bool)
    lead = slice(max(first - year // 4, 0), first)
    fallen = ratio(values, shifted(values, year))[:, lead] < _DOWN[year]
    down[:, lead] = np.minimum.accumulate(fallen[:, ::-1], axis=1)[:, ::-1]
    return down


def _extent(values: Array, onset: int, year: int, patience: int) -> tuple[int, int | None]:
    """The first and last period of a collapse. No last one means that it is a lasting change, not a shock."""
    first = onset
    earlier = ratio(values, shifted(values, year))
    while (
        year > 1
        and first > onset - 3
        and mean(np.where(np.isnan(earlier[:, first - 1]), np.nan, earlier[:, first - 1] < _BACK)) > 0.3
    ):
        first -= 1
    after = values[:, first : first + _YEARS_FOLLOWED * year]
    usual = values[:, first - year : first][:, np.arange(after.shape[1]) % year]
    course = carry_forward(median(ratio(after, usual).T)[None])
    course = trailing_mean(course, max(year // 4, 1))[0]
    if len(course) > patience * year and not mean(course[-max(year // 2, 1) :]) > 1.3 * median(course[:year]) + 0.02:
        return first, None
    settled = min(float(mean(course[-year:])), 1) if len(course) == _YEARS_FOLLOWED * year else 1
    low = np.flatnonzero(course < _BACK * settled)
    return first, first + int(low[-1]) if low.size and settled > 0.1 else None


def _shocks(panel: Panel, struck: Array, first: int, last: int) -> list[Shock]:
    """A `where` picks every combination of its values, so scattered series of crossed keys take several shocks."""
    whole = _shock(panel, struck, first, last)
    groups = dict.fromkeys(panel.keys[row][:-1] for row in np.flatnonzero(struck))
    if (panel.matching(whole.where) == struck).all() or len(groups) > _MOST_COLLAPSES:
        return [whole]
    return [_shock(panel, struck & [key[:-1] == group for key in panel.keys], first, last) for group in groups]


def _shock(panel: Panel, struck: Array, first: int, last: int) -> Shock:
    where = {}
    for position, name in enumerate(panel.key_names):
        chosen = sorted({panel.keys[row][position] for row in np.flatnonzero(struck)})
        if len(chosen) < len({key[position] for key in panel.keys}):
            where[name] = chosen
    return Shock.model_validate(
        {"from": panel.period(panel.start + first), "to": panel.period(panel.start + last), "where": where}
    )


def as_spec_lines(collapses: list[Shock], panel: Panel) -> str:
    """The `shocks` section that declares them."""
    lines = ["shocks:"]
    for name, shock in zip(collapse_names([str(shock.from_) for shock in collapses]), collapses, strict=True):
        where = f", where: {json.dumps(shock.where, ensure_ascii=False)}" if shock.where else ""
        lines.append(f"  {name}: {{from: {shock.from_}, to: {shock.to}{where}}}")
    return "\n".join(lines)


def collapse_names(first_periods: list[str]) -> list[str]:
    names = [f"collapse_{period.replace('-', '_').lower()}" for period in first_periods]
    return [name + (f"_part_{n + 1}" if (n := names[:i].count(name)) else "") for i, name in enumerate(names)]


def detection_notice(collapses: list[Shock], panel: Panel) -> Notice:
    spans = ", ".join(dict.fromkeys(f"{shock.from_} to {shock.to}" for shock in collapses))
    struck = np.any([panel.matching(shock.where) for shock in collapses], axis=0)
    return Notice.of(
        "shock_detected",
        series=() if struck.all() else tuple(panel.labels[row] for row in np.flatnonzero(struck)),
        snippet=as_spec_lines(collapses, panel),
        spans=spans,
    )
