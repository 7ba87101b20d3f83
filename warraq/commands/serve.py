"""Bring the database up to date and serve the site. Without REDIS_URL, this also runs the workers."""

from argparse import ArgumentParser, Namespace

from warraq.server import LOOPBACK, default_workers, serve
from warraq.startup import open_database


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8000, metavar="N")
    parser.add_argument("--host", default=LOOPBACK, help="the address to listen on (default: this computer only)")
    parser.add_argument("--workers", type=int, default=default_workers(), metavar="N", help="worker processes")


def run(args: Namespace) -> int:
    open_database(migrate=True)
    return serve(args.host, args.port, args.workers, _announce)


def _announce(address: str) -> None:
    from django.conf import settings
    from django.urls import reverse

    from collection.core.accounts import needs_first_account, setup_key

    print(f"Warraq is at {address}/ with its data in {settings.DATA}")
    if needs_first_account():
        print(f"Make the first account at {address}{reverse('setup')}?key={setup_key()}")
