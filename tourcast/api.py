"""The steps of the command line, from Python."""

import os
import time
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from tourcast.core.memory import release_unused
from tourcast.core.problems import InputError
from tourcast.engine.cache import Cache
from tourcast.engine.runner import run_steps
from tourcast.planning import Plan
from tourcast.reading.formats.stored import Frame
from tourcast.results.results import Results
from tourcast.results.tables import history
from tourcast.runs.history import CACHE
from tourcast.runs.sources import source_record
from tourcast.spec.checks import check_alone
from tourcast.spec.layers import Overrides
from tourcast.spec.loading import SpecSource, draft_of
from tourcast.spec.model import Spec
from tourcast.spec.names import Names
from tourcast.sweeping import plan_with_sweep

Data = Frame | str | os.PathLike[str]


def load(source: SpecSource, *, overrides: Overrides = ()) -> Spec:
    """Read a spec from a YAML file or a mapping. Raises `InputError` with every fault.

    A model's name that the spec does not define is left for `plan`, which may be given that model.
    """
    draft = draft_of(source, overrides)
    names = Names(draft.spec, {})
    draft = draft.with_problems([*names.malformed(), *check_alone(draft.spec)])
    return draft.with_problems(names.unknown() if draft.problems else ()).finished()


def plan(
    spec: SpecSource, *, data: Data | None = None, models: Mapping[str, object] | None = None, overrides: Overrides = ()
) -> Plan:
    """Check a spec against its data, and work out the steps. Nothing is fitted.

    `data` replaces the spec's file. `models` are forecasters or learners of one's own, by the names that the
    spec uses for them. `overrides` change settings by their dotted keys, as in `{"forecast.horizon": 12}`.
    """
    return plan_with_sweep(
        draft_of(spec, overrides), Path(data) if isinstance(data, str | os.PathLike) else data, models or {}
    )


def apply(
    spec: SpecSource,
    *,
    data: Data | None = None,
    models: Mapping[str, object] | None = None,
    overrides: Overrides = (),
    out: str | os.PathLike[str] | None = None,
    label: str | None = None,
    jobs: int | None = None,
    cache: bool = True,
    cluster: str | None = None,
    progress: bool = False,
) -> Results:
    """Run a spec. With `out`, write the report and the tables there and cache the steps; without it, write
    nothing. `label` names the run in that folder. `jobs` is the most processes to use, by default one for each
    core; `cluster` is the address of a Dask scheduler to use instead."""
    started = time.perf_counter()
    planned = plan(spec, data=data, models=models, overrides=overrides)
    folder = None if out is None else Path(out)
    try:
        if folder:
            _check_folder(folder, planned.spec, label)
        release_unused(planned.panel.values.size)
        outcome = run_steps(
            planned.steps,
            cache=Cache(folder / CACHE) if folder and cache else None,
            jobs=jobs,
            cluster=cluster,
            progress=progress,
        )
        release_unused(planned.panel.values.size)
        results = Results(planned, outcome, time.perf_counter() - started)
        if folder:
            results.run |= {"label": label, **source_record(planned.spec, data, folder)}
            _write(results, folder)
    except InputError as error:
        raise planned.spec.origin.error(error.problems) from None
    return results


# The report's libraries are imported only when there is a report to write.


def _check_folder(folder: Path, spec: Spec, label: str | None) -> None:
    from tourcast.report.files import writers_for
    from tourcast.runs.publish import check_folder, check_label

    check_label(folder, label)
    check_folder(folder, [*writers_for(spec.report), "forecast.csv", "history.csv", "metrics.csv", "predictions.csv"])


def _write(results: Results, folder: Path) -> None:
    from tourcast.report.files import writers_for
    from tourcast.runs.csv_files import write_csv
    from tourcast.runs.publish import publish

    def write_table(name: str, file: Path) -> None:
        write_csv(history(results, coded=True) if name == "history" else getattr(results, name), file)

    writers = {f"{name}.csv": partial(write_table, name) for name in results.table_names}
    release_unused(results.panel.values.size)
    writers |= {name: partial(write, results) for name, write in writers_for(results.spec.report).items()}
    results.notices += tuple(publish(folder, writers, results.run))
    results.folder = folder
