"""Student's t with whole degrees of freedom. Importing SciPy for it would add a tenth to a small run."""

import math
from functools import cache

_HALVINGS = 60


def t_beyond(t: float, degrees: int) -> float:
    """The chance of a value further from zero than `t`, on either side (Abramowitz and Stegun, 26.7.3 and 26.7.4)."""
    return _beyond_angle(math.atan(abs(t) / math.sqrt(degrees)), degrees)


@cache
def t_quantile(share: float, degrees: int) -> float:
    low, high = 0.0, math.pi / 2
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (middle, high) if _beyond_angle(middle, degrees) > 2 * min(share, 1 - share) else (low, middle)
    return math.copysign(math.sqrt(degrees) * math.tan(low), share - 0.5)


def _beyond_angle(angle: float, degrees: int) -> float:
    cosine, is_odd = math.cos(angle), degrees % 2
    term, series = cosine if is_odd else 1.0, 0.0
    for power in range(is_odd, degrees - 1, 2):
        series += term
        term *= cosine**2 * (power + 1) / (power + 2)
    within = math.sin(angle) * series
    return max(1 - (2 / math.pi * (angle + within) if is_odd else within), 0.0)
