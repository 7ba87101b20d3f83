import os
from datetime import timedelta

import pytest
from django.utils import timezone

from collection.core import jobs
from collection.core.models import Job
from tests.support.tools import free_port
from tests.support.world import fresh


@pytest.fixture
def calls(world):
    calls = []

    @jobs.job("test.works")
    def works(subject):
        calls.append("worked")

    @jobs.job("test.fails", given_up=lambda subject: calls.append("gave up"))
    def fails(subject):
        calls.append("failed")
        raise ValueError("a scribe's name")

    return calls


def queued(kind, world, **values):
    jobs.enqueue(kind, world.scribe)
    Job.objects.update(**values)
    return Job.objects.get()


def test_a_job_that_is_announced_twice_runs_once(world, calls):
    job = queued("test.works", world)
    jobs.run(job.pk)
    jobs.run(job.pk)
    assert (calls, fresh(job).state) == (["worked"], "done")


def test_a_failing_job_waits_is_tried_three_times_and_can_be_retried(world, calls):
    job = queued("test.fails", world)
    world.work()
    assert calls == ["failed"]
    for _ in range(5):
        Job.objects.update(due=timezone.now())
        world.work()
    assert calls == ["failed"] * 3 + ["gave up"]
    assert (fresh(job).state, fresh(job).error) == ("failed", "ValueError")
    assert jobs.retry(world.coordinator, job).state == "queued"


@pytest.mark.parametrize(("lease", "state"), [(-1, "queued"), (20, "running")])
def test_only_a_lapsed_lease_is_taken_back(world, calls, lease, state):
    job = queued("test.works", world, state="running", attempts=1, due=timezone.now() + timedelta(seconds=lease))
    jobs.sweep()
    assert fresh(job).state == state


def test_a_job_that_keeps_killing_its_worker_fails_visibly(world, calls):
    job = queued("test.fails", world, state="running", attempts=3, worker=jobs._worker(os.getpid()))
    jobs.worker_died(os.getpid())
    assert (fresh(job).state, calls) == ("failed", ["gave up"])


def test_a_broker_that_is_down_loses_no_job(world, calls, settings, django_capture_on_commit_callbacks):
    settings.REDIS_URL = f"redis://127.0.0.1:{free_port()}"
    with django_capture_on_commit_callbacks(execute=True):
        job = queued("test.works", world)
    jobs.resend()
    assert fresh(job).state == "queued"
