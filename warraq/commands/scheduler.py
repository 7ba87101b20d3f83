"""Hand back to the Celery workers each job that a worker or the broker lost, and start each day's chores."""

import logging
import signal
import sys
import time
from argparse import ArgumentParser, Namespace

from warraq.startup import need_broker, start_django


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--every", type=float, default=5, metavar="SECONDS")


def run(args: Namespace) -> int:
    start_django()
    need_broker()
    from django.db import Error, close_old_connections
    from django.utils import timezone

    from collection.core import jobs

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    while True:
        try:
            jobs.sweep()
            jobs.start_day(timezone.localdate())
            jobs.resend()
        except Error as error:
            logging.warning("The database could not be reached: %s", error)
        close_old_connections()
        time.sleep(args.every)
