"""Time every page and REST list on a collection of MADCAT's size, in a temporary SQLite database.

python benchmarks/screens.py [--pages 40000]

The rows are copies of the demo's, and share its images.
"""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Iterable, Iterator
from copy import copy
from typing import Any

from warraq.startup import open_database

PER_SCRIBE, PER_KIT, COPIES = 100, 10, 5


def cloned(row: Any, changes: Iterable[dict[str, Any]]) -> list[Any]:
    rows = []
    for change in changes:
        rows.append(clone := copy(row))
        for name, value in {"pk": None, **change}.items():
            setattr(clone, name, value)
    return list(type(row).objects.bulk_create(rows, batch_size=500))


def fill(pages: int) -> None:
    from collection.core.models import AuditEvent, Job
    from collection.intake.models import Capture

    capture = Capture.objects.filter(state="ready").earliest("pk")
    sheet, assignment, version = capture.sheet, capture.assignment, capture.versions.get()
    scribes = cloned(
        assignment.scribe, ({"subject_id": f"S9{n:04d}", "account": None} for n in range(pages // PER_SCRIBE))
    )
    cloned(assignment.scribe.identity, ({"scribe": scribe} for scribe in scribes))
    prompts = cloned(assignment.prompt_page, ({"number": 100 + n} for n in range(pages // COPIES)))
    kits = cloned(assignment.kit, ({"scribe": scribes[n * PER_KIT // PER_SCRIBE]} for n in range(pages // PER_KIT)))
    done = [n % 10 > 0 for n in range(pages)]
    assignments = cloned(
        assignment,
        (
            {"kit": kits[n // PER_KIT], "scribe": scribes[n // PER_SCRIBE], "prompt_page": prompts[n % len(prompts)]}
            | {"state": "accepted" if done[n] else "submitted"}
            for n in range(pages)
        ),
    )
    sheets = cloned(sheet, ({"assignment": row, "serial": f"B{row.pk}"} for row in assignments))
    uploads = cloned(capture.file.upload, [{}] * (pages // PER_SCRIBE))
    files = cloned(capture.file, ({"upload": uploads[n // PER_SCRIBE]} for n in range(pages)))
    captures = cloned(
        capture,
        (
            {
                "file": files[n],
                "sheet": sheets[n],
                "assignment": assignments[n],
                "state": "accepted" if done[n] else "ready",
            }
            for n in range(pages)
        ),
    )
    cloned(version, ({"capture": row} for row in captures))
    cloned(Job.objects.earliest("pk"), [{}] * (4 * pages))
    cloned(AuditEvent.objects.earliest("pk"), [{}] * (8 * pages))


def addresses() -> Iterator[str]:
    from collection.intake.models import Capture
    from warraq.urls import router

    last, unmatched = Capture.objects.latest("pk"), Capture.objects.get(state="unmatched")
    yield from (f"/{name}" for name in ["", "campaigns/", "campaigns/1/", "texts/1/", "scribes/", "kits/", "kits/new/"])
    yield from (f"/{name}" for name in ["kits/?only=overdue", "uploads/", "pages/", "pages/?state=accepted&page=900"])
    yield from (f"/{name}" for name in ["pages/?campaign=1", "review/", "releases/", "sites/", "jobs/", "audit/"])
    yield from (f"/pages/{last.pk}/", f"/pages/{unmatched.pk}/triage/", f"/uploads/{last.file.upload_id}/")
    yield from (f"/kits/{last.assignment.kit_id}/{rest}" for rest in ("", "pdf/"))
    yield from (f"/api/v1/{prefix}/" for prefix, _, _ in router.registry)


def measure() -> None:
    from django.test import Client

    from collection.core.models import User

    print("| address | account | ms |\n|---|---|---|")
    timings = []
    for name in ("manager", "coordinator"):
        client = Client(headers={"Host": "localhost"})
        client.force_login(User.objects.get(username=name))
        for address in addresses():
            seconds = []
            for _ in range(3):
                start = time.process_time()
                status = client.get(address, follow=True).status_code
                seconds.append(time.process_time() - start)
            if status != 403:
                assert status == 200, address
                timings.append((1000 * statistics.median(seconds), address, name))
    for milliseconds, address, name in sorted(timings, reverse=True)[:10]:
        print(f"| {address} | {name} | {milliseconds:.0f} |")
    print(f"\nThe median of all {len(timings)} is {statistics.median(row[0] for row in timings):.0f} ms.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pages", type=int, default=40_000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(WARRAQ_DATA=folder, DATABASE_URL="", REDIS_URL="")
        open_database(migrate=True)
        from warraq.oversight import demo

        demo.build_once()
        fill(args.pages)
        measure()
