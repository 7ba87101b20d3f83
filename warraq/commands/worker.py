"""Run a Celery worker, which takes jobs from the broker at REDIS_URL."""

from argparse import ArgumentParser, Namespace

from warraq.startup import need_broker, share_cores, start_django


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--concurrency", type=int, default=0, metavar="N", help="processes (default: one a core)")
    parser.add_argument(
        "--queue",
        choices=["quick", "slow"],
        help="slow is imports, spreadsheets, training and releases (default: both)",
    )


def run(args: Namespace) -> int:
    share_cores()
    start_django()
    need_broker()
    from collection.core.broker import QUEUES
    from warraq.celery import app

    queues = ",".join(name for slow, name in QUEUES.items() if args.queue in (None, "slow" if slow else "quick"))
    app.worker_main(
        [
            "--quiet",
            "worker",
            f"--concurrency={args.concurrency}",
            f"--queues={queues}",
            "--without-gossip",
            "--without-mingle",
        ]
    )
    return 0
