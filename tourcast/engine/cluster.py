"""A Dask cluster. Dask waits for ever for what is missing, so the cluster is watched while the steps run."""

import logging
import pkgutil
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

from tourcast.core.problems import InputError, Problem
from tourcast.engine.workers import Workers

PATIENCE = 10
"""The seconds to wait for the scheduler to answer, or for a worker to join or restart."""

_PROBE = pkgutil.resolve_name, "tourcast:__version__"  # a call that can be unpickled where tourcast is absent


@contextmanager
def dask_cluster(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError(Problem.of("no_dask", ("--cluster",))) from None
    with _unlogged():
        try:
            client = Client(address, timeout=PATIENCE, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(Problem.of("no_cluster", ("--cluster",), address=address, error=error)) from None
        with client:
            check = partial(_check, client, address, set())
            try:
                client.run_on_scheduler(*_PROBE)
            except ImportError:
                raise InputError(Problem.of("cluster_lacks_tourcast", ("--cluster",), machine=address)) from None
            check()
            try:
                yield Workers(client.get_executor(pure=False), check)
            except KilledWorker:
                raise InputError(Problem.of("cluster_workers_died", ("--cluster",), address=address)) from None
            except ImportError:
                check()  # a worker that joined later may lack tourcast
                raise
            except CancelledError:
                raise InputError(Problem.of("cluster_lost", ("--cluster",), address=address)) from None


def _check(client: Any, address: str, probed: set[str]) -> None:
    from distributed.exceptions import WorkerStartTimeoutError

    if client.status != "running":
        raise InputError(Problem.of("cluster_lost", ("--cluster",), address=address))
    try:
        client.wait_for_workers(1, timeout=PATIENCE)
        new = client.nthreads(callback_timeout=PATIENCE).keys() - probed
        answers = client.run(*_PROBE, workers=list(new), on_error="return") if new else {}
    except WorkerStartTimeoutError:
        raise InputError(
            Problem.of("cluster_without_workers", ("--cluster",), address=address, seconds=PATIENCE)
        ) from None
    except (OSError, RuntimeError, CancelledError):
        raise InputError(Problem.of("cluster_lost", ("--cluster",), address=address)) from None
    for worker in sorted(worker for worker, answer in answers.items() if isinstance(answer, ImportError)):
        raise InputError(Problem.of("cluster_lacks_tourcast", ("--cluster",), machine=worker))
    probed |= new


@contextmanager
def _unlogged() -> Iterator[None]:
    """Dask logs a traceback for each fault that is reported here in a line."""
    logger = logging.getLogger("distributed")
    level = logger.level
    logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        logger.setLevel(level)
