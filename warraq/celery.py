"""The Celery app. Its one task runs a job by id: the job's row, and not the message, is the record."""

import os

from celery import Celery

from collection.core.broker import QUEUES, TASK

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "warraq.settings")

app = Celery("warraq", broker=os.environ.get("REDIS_URL"))
app.conf.update(
    task_default_queue=QUEUES[False],
    task_ignore_result=True,
    worker_prefetch_multiplier=1,  # a page takes a second, so none should wait behind another
    worker_enable_remote_control=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    CELERY_DB_REUSE_MAX=1000,  # tasks; by default each would open a new connection
)


@app.task(name=TASK)
def run_job(job_id: int) -> None:
    from django.db import close_old_connections

    from collection.core.jobs import run

    close_old_connections()
    run(job_id)
