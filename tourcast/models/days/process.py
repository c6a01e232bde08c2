"""Conditioning a Gaussian process on many series at once, with a guard against stray values.

With the covariance factorised as `L Lᵀ`, the surprises `z = L⁻¹ y` are the errors of forecasts one period ahead. The
forecast from any earlier origin is `L z` with the later surprises left out, so replays cost next to nothing and see
only their own past.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np

from tourcast.core.arrays import Array, ratio

_SCALE_KEPT = 0.7  # of the usual size of a surprise, from one block to the next
_BLOCKS_TO_START = 2
_LEAST_SHIFT = 0.15  # of the logarithm. Less may be a spell of weather.
_ERROR_MEMORY = 20  # the half-life, in blocks, of an error's weight in judging a variant
_SHARPNESS = 12  # a variant's weight is its error to the minus this
_LEAST_SCALE = 0.05  # so that a series which has not moved at all still can


def one_thread() -> AbstractContextManager[object]:
    """So that sums are taken in one order on any machine. The engine's limit misses what is loaded inside a step."""
    return _libraries().limit(limits=1)


@cache
def _libraries() -> Any:
    """Looking for them takes as long as a small fit."""
    import scipy.linalg  # noqa: F401
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def factorised(covariances: Array) -> Array:
    """Each matrix's lower Cholesky factor, in its place."""
    from scipy.linalg import cholesky

    for matrix in covariances:  # its transpose is the same matrix, in the order that LAPACK takes without a copy
        matrix[:] = cholesky(matrix.T, overwrite_a=True, check_finite=False).T
    return covariances


def extrapolated(factors: Array, covariances: Array, values: Array) -> Array:
    """Variant × unknown × column: the plain forecast of each column of `values`, with no caps."""
    from scipy.linalg import solve_triangular

    surprises = [solve_triangular(factor.T, values, trans="T", check_finite=False) for factor in factors]
    return _from_surprises(factors, covariances, np.array(surprises))


def _from_surprises(factors: Array, covariances: Array, surprises: Array) -> Array:
    from scipy.linalg import solve_triangular

    return np.array(
        [
            between @ solve_triangular(factor.T, own, check_finite=False)
            for between, factor, own in zip(covariances, factors, surprises, strict=True)
        ]
    )


@dataclass(frozen=True)
class Conditioned:
    """Several variants of a covariance, weighted for each series by how well they have forecast it."""

    logs: Array
    """Period × series."""
    factors: Array
    """Variant × period × period: each `L`."""
    surprises: Array
    """Variant × period × series, capped."""
    cleaned: Array
    """The same shape: the values that the capped surprises add up to."""
    errors: Array
    """Block × variant × series: of the forecasts one block ahead, before each block and after the last."""
    block: int
    sway: Callable[[int], Array]
    """For a series, how far a holiday may have moved each period."""

    @classmethod
    def on(cls, factors: Array, logs: Array, caps: Array, block: int, sway: Callable[[int], Array]) -> Self:
        """`logs` is period × series, centred. A surprise counts for no more than `caps` times its series' usual one,
        and a missing value is no surprise."""
        shape = (len(factors), *logs.shape)
        surprises, cleaned = np.zeros((2, *shape), dtype=np.float32)
        seen, filled, errors = ~np.isnan(logs), np.nan_to_num(logs), [np.zeros(shape[::2])]
        scale, blocks_seen = np.zeros(shape[::2], dtype=np.float32), np.zeros(logs.shape[1])
        for start in range(0, len(logs), block):
            now = slice(start, start + block)
            expected, own = factors[:, now, :start] @ surprises[:, :start], factors[:, now, now]
            spread = np.diagonal(own, axis1=1, axis2=2)[..., None]
            misses, steps, found = (filled[now] - expected) / spread, own / spread, surprises[:, now]
            is_under_way = blocks_seen >= _BLOCKS_TO_START
            most = np.where(is_under_way, caps * np.maximum(scale, _LEAST_SCALE), np.inf).astype(np.float32)
            most = np.where(seen[now], most[:, None], 0)
            least = -most
            for at in range(misses.shape[1]):
                surprise = misses[:, at] - (steps[:, at : at + 1, :at] @ found[:, :at])[:, 0]
                np.maximum(np.minimum(surprise, most[:, at]), least[:, at], out=found[:, at])
            cleaned[:, now] = expected + own @ found
            share = seen[now].sum(axis=0) / block
            renewed = share * np.where(blocks_seen > 0, 1 - _SCALE_KEPT, 1 / np.maximum(share, 1e-9))
            size = ratio(np.abs(found).sum(axis=1), share * block, otherwise=0)
            scale, blocks_seen = scale + renewed * (size - scale), blocks_seen + share
            missed = np.einsum("vps,ps->vs", np.abs(np.exp(filled[now]) - np.exp(expected)), seen[now])
            errors.append(errors[-1] * 0.5 ** (share / _ERROR_MEMORY) + missed * is_under_way)
        return cls(logs, factors, surprises, cleaned, np.array(errors), block, sway)

    def replay(self, origin: int, horizon: int) -> Array:
        """Series × the periods that follow the first `origin`, as far as there are any."""
        ahead = slice(origin, origin + horizon)
        made = self.cleaned[:, ahead] - self.factors[:, ahead, ahead] @ self.surprises[:, ahead]
        return self._joined(made + self._shift(origin), origin // self.block)

    def forecast(self, covariances: Array, drift: Array) -> Array:
        """Series × unknown, from variant × unknown × period. The first unknowns are the periods ahead, to which
        `drift` (variant × horizon × series) is added."""
        made = _from_surprises(self.factors, covariances, self.surprises)
        made[:, : drift.shape[1]] += drift + self._shift(len(self.logs))
        return self._joined(made, len(self.errors) - 1)

    def stand_ins(self) -> Array:
        """Series × period: the capped value where it is far from the given one, unless that begins a new level."""
        used = self._joined(self.cleaned, len(self.errors) - 1)
        is_stray = np.abs(used - self.logs.T) > _LEAST_SHIFT
        is_stray[self._shift(len(self.logs)).any(axis=(0, 1)), self._latest(len(self.logs))] = False
        return np.where(is_stray, used, np.nan)

    def _latest(self, origin: int) -> slice:
        return slice(max(origin - max(self.block // 4, 3), 0), origin)

    def _shift(self, origin: int) -> Array:
        """Variant × 1 × series: what the caps held back in most of the latest periods and in the very last ones too.
        That is no stray value but a new level, as when a border shuts, unless a holiday can account for it."""
        latest = self._latest(origin)
        held_back = self.logs[latest] - self.cleaned[:, latest]
        held_back[np.isnan(held_back)] = 0
        shift = np.zeros_like(held_back[:, :1])
        # The middle value is far only if about half of them are, which is rare.
        far = (2 * (np.abs(held_back) > _LEAST_SHIFT).sum(axis=1) >= held_back.shape[1]).any(axis=0)
        if far.any():
            sways = np.transpose([self.sway(series)[latest] for series in np.flatnonzero(far).tolist()])
            held_back[..., far] *= np.abs(held_back[..., far]) > sways
            longer, shorter = (
                np.sort(each[..., far], axis=1)[:, [each.shape[1] // 2]]
                for each in (held_back, held_back[:, -max(self.block // 9, 1) :])
            )
            shift[..., far] = np.where((longer * shorter > 0) & (np.abs(longer) > _LEAST_SHIFT), shorter, 0)
        return shift

    def _joined(self, made: Array, block: int) -> Array:
        errors = self.errors[block] + 1e-9
        weights = (errors / errors.min(axis=0)) ** -_SHARPNESS
        return np.einsum("vps,vs->ps", made, (weights / weights.sum(axis=0)).astype(made.dtype)).T
