"""Running independent jobs on every core, with a progress bar."""

import multiprocessing
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")


def worker_count(wanted: int | None, jobs: int) -> int:
    return min(wanted or len(os.sched_getaffinity(0)), jobs)


def run_all(
    work: Callable[[Job], Result], jobs: Sequence[Job], title: str, workers: int | None = None
) -> list[Result]:
    """Return the results in the order of the jobs. `work` and the jobs must be picklable."""
    from tqdm import tqdm  # replay, which shows no bar, would wait for it

    workers = worker_count(workers, len(jobs))
    if workers <= 1:
        return [work(job) for job in tqdm(jobs, title, leave=False, disable=None)]
    # Forking would copy the locks of torch's and onnxruntime's threads.
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        results = pool.map(work, jobs, chunksize=max(1, len(jobs) // (20 * workers)))
        return list(tqdm(results, title, len(jobs), leave=False, disable=None))
