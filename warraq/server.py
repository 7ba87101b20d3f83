"""Serving the site, for `serve` and `demo`."""

import os
import signal
import sys
from collections.abc import Callable
from urllib.parse import urlsplit

from warraq import supervisor
from warraq.cli import CommandError

LOOPBACK = "127.0.0.1"
THREADS = 8


def default_workers() -> int:
    """One a core. They yield to the pages."""
    return min(os.process_cpu_count() or 1, 8)


def serve(host: str, port: int, workers: int, announce: Callable[[str], None]) -> int:
    """Until Ctrl-C or SIGTERM. `announce` gets the site's address once it is listening."""
    from django.conf import settings
    from waitress.server import create_server

    from warraq.wsgi import application

    try:
        server = create_server(
            application,
            host=host,
            port=port,
            threads=THREADS,
            max_request_body_size=settings.MAX_UPLOAD_BYTES,
            url_scheme=urlsplit(settings.PUBLIC_URL).scheme or "http",
            channel_timeout=600,  # a poor link stalls for minutes and then goes on
        )
    except (OSError, ValueError, OverflowError) as error:
        raise CommandError(f"cannot listen on {host} port {port}: {error}. Choose another with --port.") from error
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    announce(settings.PUBLIC_URL or f"http://{LOOPBACK}:{getattr(server, 'effective_port', port)}")
    sys.stdout.flush()
    if settings.REDIS_URL:
        server.run()
    else:
        with supervisor.workers(workers):
            server.run()
    return 0
