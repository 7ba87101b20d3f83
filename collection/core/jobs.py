"""Durable jobs. The row is the record: it is written with the change that needs it, and leased to one worker at a time.

A job may be run twice, so each checks the state of its subject before it changes anything.
"""

import errno
import logging
import os
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache

from django.conf import settings
from django.db import Error, InterfaceError, OperationalError, connection, transaction
from django.db.models import F, Model, QuerySet
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules
from django.utils.translation import gettext as _

from collection.core import broker
from collection.core.access import Role, require
from collection.core.audit import record
from collection.core.errors import Refused
from collection.core.models import Job, JobState, User

LEASE = timedelta(seconds=40)  # longer than SQLite's wait for its lock; a live worker renews it
RENEWAL = 8.0  # seconds
ATTEMPTS = 3
BACKOFF = timedelta(seconds=5)  # for each attempt so far
RESEND_BATCH = 500

log = logging.getLogger(__name__)

Work = Callable[[int], None]


@dataclass(frozen=True)
class _Kind:
    work: Work
    given_up: Work | None
    minutes: float


_kinds: dict[str, _Kind] = {}
_following: list[int] = []


def job(kind: str, *, given_up: Work | None = None, minutes: float = 10) -> Callable[[Work], Work]:
    """Register a function in an app's `tasks`. `given_up` marks its subject after the last attempt has failed."""

    def register(work: Work) -> Work:
        _kinds[kind] = _Kind(work, given_up, minutes)
        return work

    return register


def enqueue(kind: str, subject: Model, *, follows: bool = False) -> None:
    """A job that `follows` the running one is done next by the same worker, which still has the page in memory."""
    queued = Job.objects.create(
        kind=kind, subject_id=subject.pk, site_id=getattr(subject, "site_id", None), slow=kind in settings.SLOW_JOBS
    )
    _following.append(queued.pk) if follows else _announce(queued)


def run_next(*, slow: bool = True) -> bool:
    """Run the quick job that has waited longest, or else if `slow`, such a slow one. False if none is due."""
    due = _due().values_list("pk", flat=True)
    job_id = due.filter(slow=False).first() or (due.first() if slow else None)
    if job_id is not None:
        run(job_id)
    return job_id is not None


def run(job_id: int) -> None:
    """Does nothing if another worker has the job, or has done it."""
    claim = {"state": JobState.RUNNING, "worker": _worker(os.getpid()), "due": timezone.now() + LEASE}
    if not _due().filter(pk=job_id).update(attempts=F("attempts") + 1, **claim):
        return
    claimed = Job.objects.get(pk=job_id)
    mine = Job.objects.filter(pk=job_id, state=JobState.RUNNING, attempts=claimed.attempts)
    try:
        kind = _registered()[claimed.kind]
        with _renewing(mine, kind.minutes):
            kind.work(claimed.subject_id)
    except Exception as error:
        log.exception("Job %s (%s) failed.", job_id, claimed)
        if _passes(error):  # the job is not to blame, so it waits for as long as it takes
            mine.update(
                state=JobState.QUEUED,
                due=timezone.now() + BACKOFF,
                attempts=F("attempts") - 1,
                error=type(error).__name__,
            )
        else:
            _fail(mine, type(error).__name__)
    else:
        mine.update(state=JobState.DONE, finished=timezone.now(), error="")
    while _following:
        run(_following.pop())


def sweep() -> None:
    """Take back the jobs whose workers have gone silent."""
    _fail(Job.objects.filter(state=JobState.RUNNING, due__lt=timezone.now()), "WorkerLost")


@cache
def start_day(day: date) -> None:
    """Queue the day's chores, unless that is done."""
    with transaction.atomic():
        for kind in settings.DAILY_JOBS:
            chore, new = Job.objects.get_or_create(
                kind=kind, subject_id=day.toordinal(), slow=kind in settings.SLOW_JOBS
            )
            if new:
                _announce(chore)


def resend() -> None:
    """If the broker is empty while jobs are due, it lost them, or they were waiting to be tried again."""
    for slow in (False, True):
        if broker.waiting(slow=slow) == 0:
            broker.send(_due().filter(slow=slow).values_list("pk", flat=True)[:RESEND_BATCH], slow=slow)


def worker_died(pid: int | None) -> None:
    _fail(Job.objects.filter(state=JobState.RUNNING, worker=_worker(pid)), "WorkerLost")


def worker_stopped(pid: int | None) -> None:
    """It was asked to stop, so its job is not to blame."""
    held = Job.objects.filter(state=JobState.RUNNING, worker=_worker(pid))
    held.update(state=JobState.QUEUED, due=timezone.now(), attempts=F("attempts") - 1)


@transaction.atomic
def retry(user: User, failed: Job) -> Job:
    require(user, Role.COORDINATOR)
    failed = Job.objects.all().locked_for(user, failed)
    if failed.state != JobState.FAILED:
        raise Refused(_("Only a failed job can be tried again."))
    failed.state, failed.attempts, failed.due, failed.finished = JobState.QUEUED, 0, timezone.now(), None
    failed.save()
    record(user, "job.retried", failed)
    _announce(failed)
    return failed


def _passes(error: Exception) -> bool:
    """A full disk, or a database that is away."""
    return isinstance(error, OperationalError | InterfaceError) or getattr(error, "errno", None) in (
        errno.ENOSPC,
        errno.EDQUOT,
    )


def _announce(queued: Job) -> None:
    if settings.REDIS_URL:
        transaction.on_commit(lambda: broker.send([queued.pk], slow=queued.slow))


def _due() -> QuerySet[Job]:
    return Job.objects.filter(state=JobState.QUEUED, due__lte=timezone.now()).order_by("due")


def _fail(running: QuerySet[Job], error: str) -> None:
    if not running.exists():  # on SQLite a transaction takes the write lock
        return
    with transaction.atomic():
        for failed in running.select_for_update():
            failed.error = error
            if failed.attempts < ATTEMPTS:
                failed.state, failed.due = JobState.QUEUED, timezone.now() + BACKOFF * failed.attempts
            else:
                failed.state, failed.finished = JobState.FAILED, timezone.now()
                record(None, "job.failed", failed)
                if (kind := _registered().get(failed.kind)) and kind.given_up:
                    kind.given_up(failed.subject_id)
            failed.save()


@contextmanager
def _renewing(mine: QuerySet[Job], minutes: float) -> Iterator[None]:
    done, deadline = threading.Event(), time.monotonic() + 60 * minutes

    def renew() -> None:
        while not done.wait(RENEWAL):
            if time.monotonic() > deadline:
                log.error("A job ran past its limit of %s minutes, so its worker stops.", minutes)
                os._exit(1)  # nothing gentler ends a decoder that is stuck in a loop
            try:
                mine.update(due=timezone.now() + LEASE)
            except Error:
                log.warning("A job's lease could not be renewed.")
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        done.set()


@cache
def _registered() -> dict[str, _Kind]:
    """Only workers load the tasks, and with them the imaging libraries."""
    autodiscover_modules("tasks")
    return _kinds


def _worker(pid: int | None) -> str:
    return f"{socket.gethostname()}:{pid}"
