"""Time every page and endpoint that answers GET, as a manager and as a coordinator, on a large collection.

python -m benchmarks.screens [--pages 40000] [--sqlite]

It starts a PostgreSQL of its own. The addresses come from the URL map. Each time is by the clock: the median
of three, or of as many as fit in two seconds.
"""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from tests.support import servers
from warraq.startup import open_database

FAST = 200  # ms
QUERIES = [
    "kits/?only=overdue",
    "pages/?state=accepted&page=90",
    "pages/?campaign=1",
    "scribes/?search=scribe",
    "audit/?subject=S0001",
    "audit/?action=kit",
    "campaigns/1/?site=1",
    "galleries/?campaign=1&word=في",
    "galleries/?campaign=1&character=ب",
    "api/v1/samples/?campaign=1&word=في",
    "api/v1/captures/?state=accepted&page=90",
]
LISTS = {"pages": "captures", "texts": "documents"}


@contextmanager
def filled(pages: int, *, sqlite: bool = False) -> Iterator[None]:
    with ExitStack() as stack:
        url = "" if sqlite else stack.enter_context(servers.postgres())[0]
        os.environ.update(WARRAQ_DATA=stack.enter_context(tempfile.TemporaryDirectory()), DATABASE_URL=url)
        open_database(migrate=True)
        from benchmarks.filling import fill

        fill(pages)
        yield


def addresses(user: Any) -> Iterator[str]:
    """Each with the newest row that the user may see, but for downloads that take as long as they are."""
    from tests.support.routes import PUBLIC, collection_of, routes
    from warraq.urls import ENDPOINTS

    for route in routes():
        if route in PUBLIC or route.endswith("/download/"):
            continue
        rows = getattr(ENDPOINTS.get(LISTS.get(name := collection_of(route), name)), "queryset", None)
        if "<" not in route:
            yield f"/{route}"
        elif rows is not None and (row := rows.model.objects.visible_to(user).order_by("pk").last()):
            yield "/" + route.replace("<int:pk>", str(row.pk))
    yield from (f"/{query}" for query in QUERIES)


def measure(shown: int = 20) -> None:
    from django.test import Client

    from collection.core.models import User

    timings = []
    for name in ("manager", "coordinator"):
        client, user = Client(headers={"Host": "localhost"}), User.objects.get(username=name)
        client.force_login(user)
        for address in addresses(user):
            seconds = []
            while len(seconds) < 3 and sum(seconds) < 2:
                start = time.perf_counter()
                (response := client.get(address, follow=True)).getvalue()
                seconds.append(time.perf_counter() - start)
            if response.status_code == 200:
                timings.append((1000 * statistics.median(seconds), address, name))
    print("| address | account | ms |\n|---|---|---|")
    for milliseconds, address, name in sorted(timings, reverse=True)[:shown]:
        print(f"| {address} | {name} | {milliseconds:.0f} |")
    times = sorted(row[0] for row in timings)
    print(
        f"\nOf {len(times)}, {sum(own <= FAST for own in times) / len(times):.1%} are within {FAST} ms. The median is "
        f"{statistics.median(times):.0f} ms, and the 95th centile {times[int(0.95 * len(times))]:.0f} ms."
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pages", type=int, default=40_000)
    parser.add_argument("--sqlite", action="store_true")
    args = parser.parse_args()
    with filled(args.pages, sqlite=args.sqlite):
        measure()
