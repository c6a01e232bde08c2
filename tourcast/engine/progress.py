"""Progress, on standard error."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from tourcast.core.steps import Step

_LINES_IN_A_LOG = 10


@contextmanager
def progress_of(steps: Sequence[Step], shown: bool) -> Iterator[Callable[[Step], None]]:
    """Gives the function to call as each step ends. A terminal gets a bar, and a log a few lines."""
    if not shown or not steps:
        yield lambda step: None
    elif sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

        columns = (
            BarColumn(),
            TaskProgressColumn(),
            TimeElapsedColumn(),
            TextColumn("{task.description}", markup=False),
        )
        with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task(steps[0].label, total=sum(map(_weight, steps)))
            yield lambda step: bar.update(task, advance=_weight(step), description=step.label)
    else:
        done = 0

        def log(step: Step) -> None:
            nonlocal done
            done += 1
            if done * _LINES_IN_A_LOG % len(steps) < _LINES_IN_A_LOG:
                print(f"[{done}/{len(steps)}] {step.label}", file=sys.stderr, flush=True)

        yield log


def _weight(step: Step) -> float:
    return step.seconds + 0.01
