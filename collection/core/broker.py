"""Telling Celery's workers that a job waits. A message may be lost: the scheduler sends it again."""

import logging
from collections.abc import Iterable
from functools import cache
from typing import Any

from django.conf import settings

TASK = "warraq.run_job"
QUEUES = {False: "warraq", True: "warraq-slow"}  # by whether its jobs are slow
TIMEOUT = 2  # seconds: a broker that is down must not hold up an upload

log = logging.getLogger(__name__)


def send(job_ids: Iterable[int], *, slow: bool) -> None:
    from kombu.exceptions import OperationalError

    try:
        for job_id in job_ids:
            _sender().send_task(TASK, [job_id], queue=QUEUES[slow], retry=False, ignore_result=True)
    except OperationalError as error:
        log.warning("The broker could not be reached, so the job waits for the scheduler: %s", error)


def waiting(*, slow: bool) -> int | None:
    """How many messages no worker has taken yet; None if the broker is down."""
    import redis

    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_timeout=TIMEOUT) as client:
            return int(client.llen(QUEUES[slow]))
    except redis.RedisError:
        return None


@cache
def _sender() -> Any:
    from celery import Celery

    options = {"max_retries": 0, "socket_timeout": TIMEOUT, "socket_connect_timeout": TIMEOUT}
    return Celery(broker=settings.REDIS_URL, set_as_current=False, broker_transport_options=options)
