"""Run a Celery worker, which takes jobs from the broker at REDIS_URL."""

from argparse import ArgumentParser, Namespace

from warraq.startup import need_broker, start_django


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--concurrency", type=int, default=0, metavar="N", help="processes (default: one a core)")


def run(args: Namespace) -> int:
    start_django()
    need_broker()
    from warraq.celery import app

    app.worker_main(["--quiet", "worker", f"--concurrency={args.concurrency}", "--without-gossip", "--without-mingle"])
    return 0
