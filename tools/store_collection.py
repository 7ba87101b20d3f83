"""Store a small collection of this version, for later ones to open: python -m tools.store_collection"""

import os
import tarfile
import tempfile
from decimal import Decimal
from importlib.metadata import version
from pathlib import Path

from tests.support.tools import ROOT
from warraq.startup import open_database


def build() -> None:
    from django.db import connection

    from annotation.releases.services import make_release
    from annotation.review.audit import draw
    from annotation.truth import drafts
    from collection.core.accounts import set_rate
    from collection.pay.services import run_pay
    from handwriting.editing.operations import Confirm
    from tests.support.world import World

    world = World()
    set_rate(world.manager, world.site, page_rate=Decimal("0.375"), currency="JOD")
    first, second = world.assign()
    capture, (waiting,) = world.accepted(first), world.upload(world.written(second))
    for page in (capture, waiting):
        drafts.edit(world.reviewer, page, Confirm(["w1"]))
    drafts.save(world.reviewer, capture)
    make_release(world.manager, campaign=world.campaign)
    world.work()
    draw(world.manager, world.campaign, count=2)
    run_pay(world.manager, site=world.site)
    make_release(world.manager, campaign=world.campaign)  # its jobs are left for the next version to do
    connection.close()


with tempfile.TemporaryDirectory() as folder:
    os.environ.update(WARRAQ_DATA=folder, DATABASE_URL="", REDIS_URL="", WARRAQ_SECRET_KEY="stored")
    open_database(migrate=True)
    build()
    with tarfile.open(ROOT / "tests" / "stored" / f"{version('warraq')}.tar.xz", "w:xz") as tar:
        for path in sorted(Path(folder).iterdir()):
            tar.add(path, path.name, filter=lambda entry: entry.replace(uid=0, gid=0, uname="", gname="", deep=False))
