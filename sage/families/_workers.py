"""Running a search's batches in this process, on this machine's cores or on a Dask cluster, and keeping their order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, ProcessPoolExecutor
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

from .._errors import CheckError, InputError

_CONNECT_SECONDS = 5
_WORKER_SECONDS = 60


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def ordered_map(
    function: Callable[[Any], Any], tasks: Iterable[Any], jobs: int, scheduler: str | None
) -> Generator[tuple[Any, Any], None, None]:
    """Each task with its result. Unlike ``Executor.map`` it runs only a little ahead, so the tasks may be endless."""
    if scheduler is None and jobs == 1:
        yield from ((task, function(task)) for task in tasks)
        return
    with _cluster(scheduler) if scheduler is not None else _processes(jobs) as (executor, width):
        pending: deque[Any] = deque()
        try:
            for task in tasks:
                pending.append((task, executor.submit(function, task)))
                while pending and (len(pending) > 2 * width() or pending[0][1].done()):
                    oldest, future = pending.popleft()
                    yield oldest, future.result()
            yield from ((task, future.result()) for task, future in pending)
        finally:
            for _, future in pending:
                future.cancel()


@contextmanager
def _processes(jobs: int) -> Iterator[tuple[Executor, Callable[[], int]]]:
    # Forked, as by Sage's own @parallel: a spawned worker would run the user's script again.
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), _serve_parent) as executor:
        try:
            yield executor, lambda: jobs
        except BrokenExecutor:
            raise CheckError("a worker process ended before its work was done, so the search is incomplete") from None


def _serve_parent() -> None:
    """Leave interrupts to the parent, and end with it, even if it is killed."""
    parent = multiprocessing.parent_process()

    def end_with_parent() -> None:
        if parent is not None:
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=end_with_parent, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, Callable[[], int]]]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a scheduler needs Dask: in pairforge's checkout, run `pip install '.[cluster]'`") from None

    if not address:
        raise InputError("the scheduler's address is empty")
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, AssertionError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address!r}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError:
            raise InputError(f"the Dask scheduler at {address} has had no worker for {_WORKER_SECONDS} s") from None
        for package in ("pairforge", "gmpy2"):
            if lacking := [worker for worker, found in client.run(find_spec, package).items() if found is None]:
                raise InputError(f"the Dask worker {lacking[0]} lacks {package}: install it on every worker")
        try:
            # Asked each time, since workers come and go.
            yield client.get_executor(pure=False), lambda: max(1, sum(client.nthreads().values()))
        except (OSError, CancelledError) as error:
            raise CheckError(f"the Dask cluster at {address} was lost, so the search is incomplete: {error}") from None
