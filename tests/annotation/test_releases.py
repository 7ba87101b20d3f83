import hashlib
import io
import zipfile

import pytest
from django.utils import timezone

from annotation.releases import services, tasks
from annotation.releases.models import Release
from annotation.review.services import reopen
from collection.campaigns.texts import add_document
from collection.core.errors import Refused
from collection.core.models import Job
from collection.intake.services import attach, detach
from tests.support import kaldi
from tests.support.world import fresh


def unzipped(world, release, folder):
    response = world.rest(world.manager).get(f"/api/v1/releases/{release.pk}/download/")
    data = response.getvalue()
    assert len(data) == int(response["Content-Length"])
    zipfile.ZipFile(io.BytesIO(data)).extractall(folder)
    return folder / str(release)


def test_a_release_holds_the_accepted_pages_in_their_splits_with_no_name(world, tmp_path):
    add_document(world.manager, world.campaign, text="تعود القوارب إلى الميناء قبل الغروب بقليل.", partition="eval")
    first, waiting = world.assign(partition="train", speed="careful")
    unexposed = world.new_scribe(exposure="unexposed")
    world.accepted(first, skipping=[1])
    world.accepted(world.assign(unexposed, implement="pencil", paper="lined", speed="fast")[0])
    world.upload(world.written(waiting))
    release = services.make_release(world.manager, campaign=world.campaign)
    world.work()
    folder = unzipped(world, release, tmp_path)
    pages = kaldi.read_release(folder)
    assert pages == {
        f"news-0001_1_{world.scribe}": {
            "split": "train",
            "conditions": "IUC",
            "writer": str(world.scribe),
            "lines": [
                "جلس في دكانه ينسخ",
                "كتابا قديما عن النجوم والبحار.",
                "وكان تلميذه يرتب الأقلام ويصب",
                "الحبر في الدواة كل صباح.",
            ],
        },
        f"news-0002_1_{unexposed}": {
            "split": "test",
            "conditions": "PLF",
            "writer": str(unexposed),
            "lines": ["تعود القوارب إلى الميناء قبل", "الغروب بقليل."],
        },
    }
    sums = [row.split("  ") for row in (folder / "docs/SHA256SUMS").read_text().splitlines()]
    assert len(sums) == 14
    for digest, path in sums:
        data = (folder / path).read_bytes()
        assert hashlib.sha256(data).hexdigest() == digest and b"Test scribe" not in data


def test_a_release_is_frozen_when_it_is_asked_for(world, tmp_path):
    first, second = world.assign()
    capture = world.accepted(first)
    release = services.make_release(world.manager, campaign=world.campaign)
    attach(world.manager, detach(world.manager, reopen(world.manager, capture)), assignment=second)
    world.work()
    (page,) = kaldi.read_release(unzipped(world, release, tmp_path)).items()
    assert (page[0], page[1]["lines"][0]) == (str(first), "جلس الوراق في دكانه ينسخ")


def test_a_build_that_is_cut_off_or_repeated_gives_the_same_bytes(world):
    for scribe in (world.scribe, world.new_scribe()):
        world.accepted(world.assign(scribe)[0])
    release = services.make_release(world.manager, campaign=world.campaign)
    tasks.build_pages(release.pages.first().pk)
    assert world.rest(world.manager).get(f"/api/v1/releases/{release.pk}/download/").status_code == 409
    world.work()
    built = list(release.files.values_list("path", "sha256"))
    release.files.all().delete()
    release.pages.update(summary=None)
    Release.objects.update(state="building", pages_built=0)
    Job.objects.filter(kind="releases.pages").update(state="queued", due=timezone.now())
    world.work()
    assert (fresh(release).state, list(release.files.values_list("path", "sha256"))) == ("ready", built)


def test_with_nothing_accepted_there_is_no_release(world):
    with pytest.raises(Refused, match="nothing to release"):
        services.make_release(world.manager, campaign=world.campaign)
    assert not Release.objects.exists()
