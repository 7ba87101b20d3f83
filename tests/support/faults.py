"""Pages flow in while every process is killed in turn. benchmarks/faults.py runs the long form."""

import itertools
import signal
import threading
import time
from collections import Counter
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

import httpx

from handwriting.simulate.wear import scanned
from tests.support import servers
from tests.support.paper import ARABIC, encoded, printed_sheets, written_on
from tests.support.rest import Client, first_manager
from tests.support.tools import WARRAQ, environment, eventually, free_port

ROWS = ARABIC.split("\n")


def persistently(request):
    def answered():
        with suppress(httpx.TransportError):
            response = request()
            return response.status_code < 500 and response

    return eventually(answered, 300)


def fill_disk(folder, seconds=8):
    with suppress(OSError), (filler := Path(folder, "filler")).open("wb", buffering=0) as file:
        while True:
            file.write(bytes(1 << 20))
    time.sleep(seconds)
    filler.unlink()


def flow(folder, pages, *, celery, pause=3.0, own_disk=False):
    """What is found afterwards, and how many faults there were. With `own_disk`, the folder's is filled too."""
    with ExitStack() as stack:
        env, port, faults = environment(folder), free_port(), []
        healthy = partial(httpx.get, f"http://127.0.0.1:{port}/healthz", trust_env=False)
        faults += [partial(fill_disk, folder)] * own_disk
        if celery:
            (env["DATABASE_URL"], database), (env["REDIS_URL"], broker) = map(
                stack.enter_context, (servers.postgres(), servers.redis())
            )
            faults += [lambda: database.restart(signal.SIGQUIT), broker.restart]
        for command in (["serve", "--port", port], *([["worker"], ["scheduler", "--every", 1]] if celery else [])):
            stack.callback((process := servers.Process([*WARRAQ, *command], env=env, **servers.QUIET)).kill)
            faults.append(process.restart)
            persistently(healthy)
        first_manager(env)
        manager = Client(f"http://127.0.0.1:{port}", "manager")
        scans, stop, count = _scans(manager, pages), threading.Event(), itertools.count()

        def break_things():
            for fault in itertools.cycle(faults):
                fault()
                persistently(healthy)
                if (next(count) >= len(faults) - 1) & stop.wait(pause):
                    return

        (thread := threading.Thread(target=break_things)).start()
        try:
            for scan in scans:  # a client that had no answer sends it again
                send = partial(manager.http.post, "uploads/", files={"files": ("scan.jpg", scan)})
                assert persistently(send).status_code == 201
                _accept(manager)
                time.sleep(0.3)
        finally:
            stop.set()
            thread.join()

        def settled():
            idle = _count(manager, "jobs/", "state").keys() <= {"done", "failed"}
            return not _accept(manager) and idle

        eventually(settled, 150 + 2 * pages)
        found = {
            name: _count(manager, f"{name}/", key)
            for name, key in (("assignments", "state"), ("ledger", "kind"), ("jobs", "state"))
        }
        return found | {"captures": _count(manager, "captures/", "state"), "faults": next(count)}


def _scans(manager, pages):
    site = manager.post("sites/", name="Here")
    manager.post(f"sites/{site['id']}/set-rate/", page_rate="1", currency="EGP")
    campaign = manager.post("campaigns/", name="N", slug="n", lines_per_page=1, scribes_per_page=1000)
    manager.consent_form(campaign)
    manager.post("documents/", campaign=campaign["id"], text=ARABIC)
    scans = []
    while len(scans) < pages:
        kit = manager.assign(
            campaign, manager.post("scribes/", site=site["id"], name="Test scribe"), pages=min(pages - len(scans), 6)
        )
        sheets = printed_sheets(manager.http.get(f"kits/{kit['id']}/pdf/").content, 150)
        for sheet, assignment in zip(sheets, manager.all("assignments/", kit=kit["id"]), strict=True):
            row = ROWS[assignment["prompt_page"] - 1]
            scans.append(encoded(scanned(written_on(sheet, [row], 150, 2), dpi=150, seed=len(scans)).grey, "JPEG"))
    return scans


def _rows(manager, path, **query):
    for page in itertools.count(1):
        answer = persistently(lambda: manager.http.get(path, params={"page_size": 500, "page": page, **query})).json()  # noqa: B023
        yield from answer.get("results", [])
        if not answer.get("next"):
            return


def _count(manager, path, key):
    return dict(Counter(row[key] for row in _rows(manager, path)))


def _accept(manager):
    for capture in (ready := list(_rows(manager, "captures/", state="ready"))):
        persistently(lambda: manager.http.post("reviews/", json={"capture": capture["id"], "outcome": "accept"}))  # noqa: B023
    return ready
