"""The site at work, on a PostgreSQL and a Redis of its own, with Celery workers.

python -m benchmarks.load crowd     # 50 people at once on 40,000 pages, while workers segment
python -m benchmarks.load bundle    # one file of many 600 dpi pages
python -m benchmarks.load workers   # the same work by one worker and by two
python -m benchmarks.load editor    # opening and editing full 600 dpi pages in Chromium, among 40,000
python -m benchmarks.load release   # MADCAT XML of 10,000 pages, and then a second release
"""

import argparse
import os
import random
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import httpx
import numpy as np
import psutil
from PIL import Image, TiffImagePlugin
from playwright.sync_api import sync_playwright

from benchmarks.screens import addresses, filled
from handwriting.simulate.sheet import blank_sheet, fill_sheet
from handwriting.simulate.wear import scanned
from tests.support import servers
from tests.support.browser import QUIET, send
from tests.support.rest import Client
from tests.support.tools import WARRAQ, eventually, program, running, serving

PEOPLE, SECONDS, PAUSE = 50, 60, 3.0  # each waits about PAUSE seconds between requests


class Site:
    def __init__(self, address: str) -> None:
        self.manager, self.peak = Client(address, "manager", "warraq-demo"), 0

    @contextmanager
    def workers(self, count: int) -> Iterator[None]:
        """Once they have started. `peak` is then the most memory that one has held."""
        done = threading.Event()

        def watch(children: list[psutil.Process]) -> None:
            while not done.wait(0.2):
                self.peak = max([self.peak, *(own.memory_info().rss for own in children)])

        with running([*WARRAQ, "worker", "--concurrency", count]) as process:
            parent = psutil.Process(process.pid)
            eventually(lambda: len(parent.children()) >= count)
            (thread := threading.Thread(target=watch, args=[parent.children()])).start()
            try:
                yield
            finally:
                done.set()
                thread.join()

    def bundle(self, folder: str, pages: int, dpi: int) -> Path:
        """One TIFF of the full pages of a new campaign, in a simulated hand."""
        from collection.kits.models import Assignment
        from collection.kits.printing import kit_page

        slug, words = f"c{time.time_ns()}", Path("warraq/oversight/texts/market.txt").read_text().split()
        campaign = self.manager.post("campaigns/", name=slug, slug=slug, scribes_per_page=pages)
        self.manager.consent_form(campaign)
        self.manager.post("documents/", campaign=campaign["id"], text=" ".join(words[:120]).replace(".", ""))
        writing = None
        with (path := Path(folder, f"{slug}.tif")).open("w+b") as opened:
            file = TiffImagePlugin.AppendingTiffWriter(opened)
            for scribe in self.manager.all("scribes/", page_size=500)[-pages:]:
                kit = self.manager.assign(campaign, scribe, pages=1)
                page = kit_page(Assignment.objects.get(kit=kit["id"]))
                if writing is None:
                    sheet = fill_sheet(page, seed=1, dpi=dpi).grey
                    writing = np.where(sheet < blank_sheet(page, dpi), sheet, np.uint8(255))
                grey = scanned(np.minimum(blank_sheet(page, dpi), writing), dpi=dpi, seed=kit["id"]).grey
                Image.fromarray(grey).save(file, "TIFF", compression="jpeg", quality=85)
                file.newFrame()
            del file  # it writes once more as it goes
        return path

    def send(self, path: Path) -> int:
        with path.open("rb") as file:
            return int(self.manager.http.post("uploads/", files={"files": file}).raise_for_status().json()["id"])

    def ready(self, upload: int) -> int:
        return int(self.manager.get("captures/", upload=upload, state="ready", page_size=1)["count"])


@contextmanager
def site_of(pages: int) -> Iterator[Site]:
    with ExitStack() as stack:
        stack.enter_context(filled(pages))
        os.environ["REDIS_URL"] = stack.enter_context(servers.redis())[0]
        yield Site(stack.enter_context(serving([*WARRAQ, "serve"], stdout=sys.stderr))[0])


def crowd(site: Site, folder: str, pages: int) -> None:
    from django.test import Client as Browser

    from collection.core.models import User

    visits = []
    for user in User.objects.filter(username__in=["manager", "coordinator", "reviewer", "annotator", "S0001"]):
        (browser := Browser(headers={"Host": "localhost"})).force_login(user)
        own = [address for address in addresses(user) if browser.get(address, follow=True).status_code == 200]
        visits.append(({"sessionid": browser.cookies["sessionid"].value}, own))

    def person(number: int) -> list[tuple[int, float]]:
        (cookies, own), chance, answers = visits[number % len(visits)], random.Random(number), []
        with httpx.Client(base_url=site.manager.address, cookies=cookies, timeout=60, trust_env=False) as http:
            while time.monotonic() < end:
                time.sleep(chance.expovariate(1 / PAUSE))
                start = time.perf_counter()
                answers.append(
                    (http.get(chance.choice(own), follow_redirects=True).status_code, time.perf_counter() - start)
                )
        return answers

    upload = site.send(site.bundle(folder, pages, 300))
    with site.workers(2), ThreadPoolExecutor(PEOPLE) as pool:
        end = time.monotonic() + SECONDS
        statuses, seconds = zip(*(own for answers in pool.map(person, range(PEOPLE)) for own in answers), strict=True)
        median, slow = 1000 * np.percentile(seconds, [50, 95])
        print(
            f"Answers by status: {dict(Counter(statuses))}; {median:.0f} ms at the median, "
            f"{slow:.0f} at the 95th centile."
        )
        print(f"Workers meanwhile segmented {site.ready(upload)} of {pages} pages.")


def pace(site: Site, folder: str, pages: int, count: int = 2) -> float:
    path = site.bundle(folder, pages, 600)
    os.sync()  # or the workers would share their cores with the writing of what was just simulated
    with site.workers(count):
        upload, start = site.send(path), time.monotonic()
        eventually(lambda: site.ready(upload))
        first = time.monotonic()
        while (ready := site.ready(upload)) < pages and site.manager.get(f"uploads/{upload}/")["busy"]:
            time.sleep(0.1 + (pages - ready) / 10)  # asking takes from the workers' cores
        ready = site.ready(upload)
        rate = 60 * ready / (time.monotonic() - start)
    print(
        f"Workers: {count}. {ready} of {pages} pages ({path.stat().st_size / 1e6:.0f} MB), {rate:.1f} a minute. "
        f"The first was ready after {first - start:.1f} s. A worker held at most {site.peak / 1e6:.0f} MB."
    )
    return rate


def workers(site: Site, folder: str, pages: int) -> None:
    """In turns, since a shared machine's speed drifts."""
    rates = {1: 0.0, 2: 0.0}
    for count in (2, 1, 1, 2):
        rates[count] += pace(site, folder, pages // 2, count)
    print(f"Two workers give {rates[2] / rates[1]:.2f} times one.")


def editor(site: Site, folder: str, pages: int) -> None:
    with site.workers(2):
        upload = site.send(site.bundle(folder, 8, 600))
        eventually(lambda: site.ready(upload) == 8)
    figures = []
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=program("chromium"), args=QUIET).new_page()
        tab.goto(f"{site.manager.address}/login/")
        send(tab, "Sign in", {"Username": "annotator", "Password": "warraq-demo"})
        for capture in site.manager.all("captures/", upload=upload):
            tab.goto(f"{site.manager.address}/pages/{capture['id']}/edit/", wait_until="networkidle")
            figures.append(tab.evaluate(Path(__file__).with_name("editor.js").read_text()))
    for name, first in figures[0].items():
        print(f"{name}: {first:.0f} on the first page, and then {np.median([own[name] for own in figures[1:]]):.0f}")


def release(site: Site, folder: str, pages: int) -> None:
    with site.workers(2):
        for which in ("first", "second"):
            start, made = time.monotonic(), site.manager.post("releases/", campaign=1)
            while (now := site.manager.get(f"releases/{made['id']}/"))["state"] == "building":
                time.sleep(1)
            print(
                f"The {which} release, of {now['page_count']} pages, was {now['state']} after "
                f"{time.monotonic() - start:.0f} s. A worker held at most {site.peak / 1e6:.0f} MB."
            )


if __name__ == "__main__":
    runs: dict[str, Any] = {
        "crowd": (crowd, 40_000),
        "bundle": (pace, 4000),
        "workers": (workers, 4000),
        "editor": (editor, 40_000),
        "release": (release, 11_200),
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("which", choices=list(runs))
    parser.add_argument("--pages", type=int, default=200, help="up to 400")
    args = parser.parse_args()
    run, size = runs[args.which]
    with site_of(size) as site, tempfile.TemporaryDirectory() as temporary:
        run(site, temporary, args.pages)
