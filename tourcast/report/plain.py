"""Plain data for templates. Nothing in it has a method that could touch a file."""

import dataclasses
import json
import math
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup
from pydantic import BaseModel

from tourcast.core.messages import Message


def plain(value: Any, words: Callable[[Message], str] = str) -> Any:
    """Dicts, lists, text, numbers and None, which stands for NaN too. A DataFrame becomes a list of dicts, and a
    message is put into `words`."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, Message):
        return words(value)
    inner = partial(plain, words=words)
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.kind == "f" and not np.isfinite(value).all():
            return np.where(np.isfinite(value), value, np.array(None)).tolist()
        return value.tolist() if value.dtype.kind in "biufU" else inner(value.tolist())
    if isinstance(value, Mapping):
        return {plain(key) if np.isscalar(key) else str(key): inner(item) for key, item in value.items()}
    if isinstance(value, pd.DataFrame):
        return inner(value.to_dict("records"))
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", by_alias=True)
    if dataclasses.is_dataclass(value):
        return {field.name: inner(getattr(value, field.name)) for field in dataclasses.fields(value)}
    return [inner(item) for item in value] if isinstance(value, Iterable) else str(value)


def as_json(value: Any) -> Markup:
    """JSON that no text inside it can break out of its `<script>` element."""
    return Markup(json.dumps(plain(value), separators=(",", ":")).replace("<", "\\u003c"))
