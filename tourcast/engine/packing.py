"""A step's output as bytes: arrays and JSON in a NumPy archive, never a pickle."""

import dataclasses
import io
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from tourcast.core.steps import Output

_ARRAY = "\0array"


def pack(output: Output) -> bytes:
    arrays: dict[str, Any] = {}

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            if value.dtype.hasobject:
                return value.tolist()
            arrays[name := f"a{len(arrays)}"] = value
            return {_ARRAY: name}
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, Mapping):
            return dict(value)
        if dataclasses.is_dataclass(value):
            return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        raise TypeError(f"a step cannot return a {type(value).__name__}")

    tree = json.dumps(output, default=plain).encode()
    archive = io.BytesIO()
    np.savez(archive, tree=np.frombuffer(tree, dtype=np.uint8), **arrays)
    return archive.getvalue()


def unpack(packed: bytes) -> Output:
    with np.load(io.BytesIO(packed), allow_pickle=False) as archive:
        return json.loads(
            archive["tree"].tobytes(),
            object_hook=lambda item: archive[item[_ARRAY]] if _ARRAY in item else item,
        )
