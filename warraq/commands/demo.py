"""Build a small sample campaign with simulated handwriting, and serve it.

It lives in WARRAQ_DATA if that is set, and otherwise in a folder of its own.
"""

import os
import sys
import webbrowser
from argparse import ArgumentParser, Namespace

from platformdirs import user_data_path

from warraq.cli import CommandError
from warraq.server import LOOPBACK, default_workers, serve
from warraq.startup import open_database, start_django


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8000, metavar="N")
    parser.add_argument("--no-serve", action="store_true", help="only build it")


def run(args: Namespace) -> int:
    if not os.environ.get("WARRAQ_DATA"):
        os.environ["WARRAQ_DATA"] = str(user_data_path("warraq-demo", appauthor=False))
        for name in ("DATABASE_URL", "REDIS_URL", "WARRAQ_URL"):  # these are a real installation's
            os.environ.pop(name, None)
    start_django()
    from django.conf import settings

    from warraq.oversight import demo

    open_database(migrate=True)
    if demo.holds_real_collection():
        raise CommandError(f"{settings.DATA} holds a real collection. Unset WARRAQ_DATA, or set it to an empty folder.")
    demo.build_once()
    settings.DEMO_LOGINS = [(name, demo.PASSWORD) for name in demo.LOGINS]
    print(f"The demo is in {settings.DATA}. Its password is {demo.PASSWORD}, for each of:")
    print("\n".join(f"  {name:12} {role.label}" for name, role in demo.LOGINS.items()))
    print(f"Simulated scans to upload are in {demo.samples_folder()}")
    return 0 if args.no_serve else serve(LOOPBACK, args.port, default_workers(), _announce)


def _announce(address: str) -> None:
    print(f"Open {address}/ (Ctrl-C stops it)")
    has_desktop = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if sys.stdout.isatty() and has_desktop:
        webbrowser.open(address)
