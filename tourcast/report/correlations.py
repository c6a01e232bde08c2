"""How the learners' features move with each other and with the target."""

from typing import Any

import numpy as np

from tourcast.models.learners.base import as_learner
from tourcast.models.learners.encoding import training_table
from tourcast.results.results import Results


def correlations_view(results: Results) -> dict[str, Any] | None:
    """None if the spec has no learner. A constant column has no correlation, and is left out."""
    panel = results.panel
    parts = (part for model in results.plan.context.models.values() for part in model.walk() if part.is_learner)
    features = {own.columns(panel): own for part in parts for own in as_learner(part).table_features()}
    if not features:
        return None
    table = training_table([own.unscaled(panel) for own in features.values()], panel)
    columns = np.column_stack([table.y, table.x]).T
    varies = (columns != columns[:, :1]).any(axis=1)
    names = [name for name, kept in zip([panel.measure.name, *table.names], varies, strict=True) if kept]
    return {"names": names, "cells": np.corrcoef(columns[varies]).round(3)} if len(names) > 1 else None
