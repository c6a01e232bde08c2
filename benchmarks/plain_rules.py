"""Rules of a few lines, which `auto` has to beat. Each gives series × horizon."""

import numpy as np
from real_cuts import Cut
from real_panels import by_year


def last_year(cut: Cut) -> np.ndarray:
    values = cut.past.T.interpolate(limit_direction="both").T.to_numpy()
    return values[:, -cut.per_year :][:, np.arange(cut.horizon) % cut.per_year]


def fading_change(cut: Cut) -> np.ndarray:
    """Last year, times the last three months' change on a year before (60% own, 40% the panel's median). The change
    fades toward 3% by 8% a month, or by up to 25% where it was already falling."""
    values = cut.past.T.interpolate(limit_direction="both").T.to_numpy()[:, -18:]
    logs = np.log(values + 0.01 * values[:, -12:].mean(axis=1, keepdims=True) + 1e-9)
    changes = logs[:, 12:] - logs[:, :6]
    earlier, latest = (0.6 * own + 0.4 * np.median(own) - 0.03 for own in changes.reshape(-1, 2, 3).mean(axis=2).T)
    with np.errstate(divide="ignore", invalid="ignore"):
        kept = np.where(earlier * latest > 0, np.abs(latest / earlier) ** (1 / 3), 1).clip(0.75, 0.92)
    return values[:, -12:] * np.exp(0.03 + latest[:, None] * kept[:, None] ** np.arange(2, 14))


def four_percent(cut: Cut) -> np.ndarray:
    return last_year(cut) * 1.04 ** (np.arange(cut.horizon) // cut.per_year + 1)


def shrunk_growth(cut: Cut) -> np.ndarray:
    """Growth of 0.7 × 4% + 0.3 × the panel's median, fading by 7% a year, plus the part of each series' own
    distance from that which its last 30 years support."""
    years = by_year(cut.past) if cut.per_year > 1 else cut.past
    changes = np.log(years.where(years > 0).iloc[:, -31:]).diff(axis=1)
    own, variance = changes.mean(axis=1).to_numpy(), (changes.var(axis=1) / changes.count(axis=1)).to_numpy()
    base = 0.7 * 0.04 + 0.3 * np.median(own)
    growth = base + (own - base) * 1e-4 / (1e-4 + variance)
    return last_year(cut) * np.exp(growth[:, None] * np.cumsum(0.93 ** np.arange(10)).repeat(cut.per_year))
