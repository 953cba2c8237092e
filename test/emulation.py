"""Emulated devices that run on a thread, for tests of the real drivers."""

import threading
import time
from contextlib import contextmanager


def wait_for(condition, timeout=30.0):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return result


@contextmanager
def polled(poll):
    """Call `poll` with the seconds since the start, 100 times a second."""
    done, start = threading.Event(), time.monotonic()

    def run():
        while not done.wait(0.01):
            poll(time.monotonic() - start)

    thread = threading.Thread(target=run)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
