"""Eurostat's bulk files pack every key into the first column, under a name such as `unit,geo\\TIME_PERIOD`."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pyarrow as pa

from tourcast.reading.cells.grid import Grid, column_name
from tourcast.reading.cells.labels import matching

_PACKED = re.compile(r"(\w+(?:,\w+)*)\\time(?:_period)?", re.I)


def with_keys_unpacked(grid: Grid, named: Iterable[str] = ()) -> Grid:
    """With a column for each key, unless the packed column is among those that a spec has `named`."""
    if not grid.codes.size or not (packed := _PACKED.fullmatch(grid.row(0)[0])):
        return grid
    if any(matching(name, [packed[0], column_name(0)]) for name in named):
        return grid
    names, first = packed[1].split(","), grid.cells(range(grid.height), [0])
    split = [names if label == packed[0] else label.split(",", len(names) - 1) for label in first.labels]
    texts, inverse = np.unique([keys + [""] * (len(names) - len(keys)) for keys in split], return_inverse=True)
    codes = inverse.reshape(len(split), -1)[first.codes[:, 0]].astype(np.int32) + len(grid.texts)
    return replace(
        grid,
        codes=np.hstack([codes, grid.codes[:, 1:]]),
        texts=pa.concat_arrays([grid.texts, pa.array(texts.tolist(), pa.string())]),
        typed=np.append(grid.typed, np.zeros(len(texts), dtype=bool)),
        lengths=None if grid.lengths is None else grid.lengths + len(names) - 1,
        packed=len(names),
    )
