"""Hashes of content: for step keys, for seeds and for the version of the data."""

import dataclasses
import hashlib
from collections.abc import Mapping
from weakref import WeakKeyDictionary

import numpy as np
from pydantic import BaseModel

from tourcast.core.panel import Panel

# Most steps of a plan share a few large panels.
_PANELS: WeakKeyDictionary[Panel, str] = WeakKeyDictionary()


def fingerprint(value: object) -> str:
    """A hash that is equal for equal content, in any process."""
    if isinstance(value, Panel):
        if value not in _PANELS:
            fields = _fields(value) | {"keys": repr(value.keys)}
            _PANELS[value] = fingerprint(fields)
        return _PANELS[value]
    digest = hashlib.sha256()
    if isinstance(value, np.ndarray):
        digest.update(f"{value.dtype}{value.shape}".encode())
        digest.update(repr(value.tolist()).encode() if value.dtype == object else value.tobytes())
    elif isinstance(value, BaseModel) or dataclasses.is_dataclass(value):
        digest.update(f"{type(value).__qualname__}{fingerprint(_fields(value))}".encode())
    elif isinstance(value, Mapping):
        digest.update(f"map{fingerprint(list(value.items()))}".encode())
    elif isinstance(value, list | tuple):
        digest.update(f"list{''.join(map(fingerprint, value))}".encode())
    elif isinstance(value, np.generic):
        return fingerprint(value.item())
    elif isinstance(value, float):
        digest.update(float.__repr__(value).encode())
    elif value is None or isinstance(value, str | int):
        digest.update(repr(value).encode())
    else:
        raise TypeError(f"cannot fingerprint a {type(value).__name__}")
    return digest.hexdigest()


def derive_seed(seed: int, *purpose: str | int) -> int:
    """A seed for one use. Name the purpose with constants, never with a user's label."""
    return int(fingerprint([seed, *purpose])[:7], 16)


def _fields(value: object) -> dict[str, object]:
    if isinstance(value, BaseModel):
        return dict(iter(value))  # a setting may be named `keys`
    assert dataclasses.is_dataclass(value)
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value) if field.compare}
