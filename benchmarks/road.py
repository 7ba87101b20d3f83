"""Time each step from a text to a release, through the services, in a temporary SQLite database.

python benchmarks/road.py TEXT [--pages 20] [--dpi 600]
"""

import argparse
import io
import os
import resource
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from PIL import Image

from warraq.startup import open_database, share_cores

SPENT: defaultdict[str, float] = defaultdict(float)  # CPU ms a page
DECODE, ALIGN = "For comparison: decode a scan, and no more", "Match, straighten and align"


@contextmanager
def timed(step: str, pages: int) -> Iterator[None]:
    start = time.process_time()
    yield
    SPENT[step] += 1000 * (time.process_time() - start) / pages


def road(text: Path, pages: int, dpi: int) -> None:
    from django.core.files.base import ContentFile
    from django.http import HttpRequest
    from django.utils.module_loading import autodiscover_modules

    from annotation.releases.archive import download
    from annotation.releases.services import make_release
    from annotation.review.services import review
    from collection.campaigns.services import create_campaign
    from collection.campaigns.texts import add_document
    from collection.core import accounts, jobs
    from collection.intake.models import Capture
    from collection.intake.services import receive
    from collection.kits import printing
    from collection.kits.assigning import assign_kit
    from collection.scribes import consent
    from collection.scribes.services import register
    from handwriting.simulate.sheet import fill_sheet
    from handwriting.simulate.wear import scanned

    def work() -> None:
        while jobs.run_next():
            pass

    autodiscover_modules("tasks")  # as a worker does, once
    user = accounts.create_manager(username="manager", password="reed-and-ink")
    scribe = register(user, site=accounts.create_site(user, name="Site"), name="Simulated scribe", age=30)
    campaign = create_campaign(user, name="Benchmark", slug="benchmark")
    form = consent.write_form(user, campaign, **consent.draft_for(campaign))
    consent.give(user, scribe=scribe, form=form, uses=["research"])
    start = time.process_time()
    document = add_document(user, campaign, file=ContentFile(text.read_bytes(), text.name))
    SPENT["Text to prompt pages"] = 1000 * (time.process_time() - start) / document.pages.count()
    with timed("Assign and print", pages):
        kit = assign_kit(user, campaign=campaign, scribe=scribe, due=date.max, pages=pages)
        printing.download(user, kit)
    files = []
    for assignment in kit.assignments.all():
        grey = scanned(fill_sheet(printing.kit_page(assignment), seed=1, dpi=dpi).grey, dpi=dpi, seed=1).grey
        Image.fromarray(grey).save(file := io.BytesIO(), "TIFF", compression="tiff_lzw")
        files.append(ContentFile(file.getvalue(), "scan.tif"))
    for scan in files:  # by turns, so that a machine whose speed drifts gives a true ratio
        with timed(DECODE, pages):
            Image.open(io.BytesIO(b"".join(scan.chunks()))).load()
        with timed("Store an upload", pages):
            receive(user, [scan])
        with timed(ALIGN, pages):
            work()
    with timed("Accept, and make the released image", pages):
        for capture in Capture.objects.all():
            review(user, capture, outcome="accept")
        work()
    with timed("Build and zip a release", pages):
        release = make_release(user, campaign=campaign)
        work()
        release.refresh_from_db()
        download(HttpRequest(), user, release).getvalue()  # type: ignore[attr-defined]
    print("| step | CPU ms a page |\n|---|---|", *(f"| {step} | {ms:.1f} |" for step, ms in SPENT.items()), sep="\n")
    print(f"\nMatching and aligning take {SPENT[ALIGN] / SPENT[DECODE]:.1f} times the decoding.")
    print(f"Peak memory, the simulator's included: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("text", type=Path)
    parser.add_argument("--pages", type=int, default=20)
    parser.add_argument("--dpi", type=int, default=600)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(WARRAQ_DATA=folder, DATABASE_URL="", REDIS_URL="", OPENBLAS_NUM_THREADS="1")
        share_cores()
        open_database(migrate=True)
        road(args.text, args.pages, args.dpi)
