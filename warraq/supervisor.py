"""Worker processes for an installation with no broker. One that dies is replaced, and the site never notices."""

import logging
import multiprocessing
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.process import BaseProcess

from warraq.startup import share_cores, start_django

POLL = 0.25  # seconds between a worker's looks for work
SWEEP = 2.0  # seconds between looks for dead workers and lapsed leases

log = logging.getLogger(__name__)


@contextmanager
def workers(count: int) -> Iterator[None]:
    stop = threading.Event()
    thread = threading.Thread(target=_supervise, args=(count, stop), name="supervisor")
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def _supervise(count: int, stop: threading.Event) -> None:
    from django.db import Error, close_old_connections
    from django.utils import timezone

    from collection.core import jobs

    children = [_spawn(index) for index in range(count + bool(count))]
    while not stop.wait(SWEEP):
        try:
            for index, child in enumerate(children):
                if not child.is_alive():
                    jobs.worker_died(child.pid)
                    children[index] = _spawn(index)
            jobs.sweep()
            jobs.start_day(timezone.localdate())
        except Error:
            log.exception("The database could not be reached.")
        close_old_connections()
    for child in children:
        child.terminate()
        child.join()
        jobs.worker_stopped(child.pid)


def _spawn(index: int) -> BaseProcess:
    """The first is one more than was asked for, and takes no slow job, so that a release holds up no page."""
    # A fork would share the web server's database connections and locks.
    child = multiprocessing.get_context("spawn").Process(target=_work, args=(index > 0,), daemon=True)
    child.start()
    return child


def _work(slow: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process; the parent ends this one
    share_cores()
    start_django()
    from django.db import close_old_connections

    from collection.core import jobs

    parent = multiprocessing.parent_process()
    while parent and parent.is_alive():
        if not jobs.run_next(slow=slow):
            time.sleep(POLL)
        close_old_connections()
