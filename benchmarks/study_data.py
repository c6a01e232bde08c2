"""What the benchmarks of the Saudi study share: its data, its training table and a stopwatch."""

import time
from collections.abc import Callable
from typing import TypeVar

from harness import ROOT, SHARED

import tourcast
from tourcast.models.learners.base import TableModel, as_learner
from tourcast.models.learners.table import FeatureTable

T = TypeVar("T")

SAUDI_SPEC = ROOT / "specs" / "saudi_cities.yaml"
SAUDI_DATA = SHARED / "data" / "tidy" / "saudi_provinces_2021_2023.csv"


def model_and_training_rows(name: str) -> tuple[TableModel, FeatureTable]:
    """A model of the Saudi spec, and scenario A's training rows: the real ones if they are there."""
    real = SAUDI_DATA.is_file()
    print("Data: the ministry's table." if real else "Data: the synthetic stand-in, as ../shared/data is absent.")
    plan = tourcast.plan(SAUDI_SPEC, data=SAUDI_DATA if real else None)
    model = as_learner(plan.context.models[name])
    return model, plan.spec.scenarios["A"].split(plan.context).tables(model.table_features())[0]


def cpu_timed(work: Callable[[], T], repeats: int = 1) -> tuple[T, float]:
    """The result, and the least CPU seconds that it took."""
    seconds = []
    for _ in range(repeats):
        started = time.process_time()
        result = work()
        seconds.append(time.process_time() - started)
    return result, min(seconds)
