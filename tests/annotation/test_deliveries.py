import io
import json
import random
from collections import Counter
from zipfile import ZipFile

import cv2
import numpy as np
import pytest
from django.apps import apps
from django.conf import settings
from django.core.files.base import ContentFile
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from annotation.releases.models import Format
from annotation.releases.services import make_release
from annotation.releases.splits import coarsened, split_writers
from annotation.review.services import reopen, review
from annotation.truth import drafts
from collection.campaigns.texts import add_document
from collection.core.errors import Refused
from collection.core.models import StoredFile
from collection.intake.services import receive
from collection.scribes import consent
from handwriting.editing import operations as op
from handwriting.formats.inkml import inkml_bytes
from handwriting.ink.files import read_ink
from handwriting.simulate.sheet import simulated_ink
from tests.support.paper import ARABIC, ENGLISH, encoded
from tests.support.world import fresh
from warraq.oversight.erasure import erase


def released(world, **options):
    release = make_release(world.manager, campaign=world.campaign, **options)
    world.work()
    return fresh(release)


def fetched(world, release, format_="", **headers):
    return world.rest(world.manager).get(f"/api/v1/releases/{release.pk}/download/", {"as": format_}, headers=headers)


def files(world, release, format_=""):
    archive = ZipFile(io.BytesIO(fetched(world, release, format_).getvalue()))
    return {name.split("/", 1)[1]: archive.read(name) for name in archive.namelist()}


def test_every_format_is_built_for_a_scan_and_for_ink(world):
    first, second = world.assign()
    world.accepted(first)
    receive(world.manager, [ContentFile(inkml_bytes(simulated_ink(second.prompt, seed=2)), "a.inkml")], second)
    world.work()
    drafts.edit(world.reviewer, ink := second.captures.get(), op.CutCharacters("w1"))
    drafts.save(world.reviewer, ink)
    review(world.reviewer, ink, outcome="accept")
    release = released(world, formats=Format.values)
    own = {format_: files(world, release, format_) for format_ in Format.values}
    schema = etree.XMLSchema(etree.fromstring(own["madcat"]["docs/madcat.xsd"]))
    schema.assertValid(etree.fromstring(own["madcat"][f"data/madcat/{first}.madcat.xml"]))
    assert (
        f"data/images/{second}-ink.tif" in own["page"] and b"../images/" in own["page"][f"data/page/{first}.page.xml"]
    )
    for format_, suffix in (("inkml", "inkml"), ("unipen", "unp")):
        labels = read_ink(own[format_][f"data/train/{second}-ink.{suffix}"]).labels
        assert Counter(label.level for label in labels) == {"line": 2, "word": 10, "character": 2}
    rows = [json.loads(row) for row in own["lines"][f"data/train/{first}/metadata.jsonl"].splitlines()]
    assert [row["text"] for row in rows] == ARABIC.split("\n")[:4]
    crop = cv2.imdecode(np.frombuffer(own["lines"][f"data/train/{first}/{rows[0]['file_name']}"], np.uint8), 0)
    assert crop.shape[1] > 4 * crop.shape[0] and crop.min() < 120
    assert own["kraken"][f"data/train/{first}/{first}_z1.gt.txt"].decode() == rows[0]["text"]
    assert sum(name.endswith(".png") for name in own["words"]) == 30
    assert own["khatt"][f"data/train/text/lines/{first}_Para1_1.txt"].decode().split() == rows[0]["text"].split()
    assert not [name for name in own["khatt"] if "200dpi" in name]  # the scan has 150
    figures = json.loads(own["alto"]["docs/statistics.json"])["partitions"]["train"]
    assert (figures["pages"], figures["words"], figures["writers"], figures["distinct 2-grams"]) == (2, 30, 1, 28)
    assert b"<svg" in own["gedi"]["docs/datasheet.html"] and b"Test scribe" not in b"".join(
        b"".join(one.values()) for one in own.values()
    )


def test_a_download_is_the_same_each_time_and_resumes_anywhere(world):
    world.accepted(world.assign()[0])
    release = released(world)
    whole = fetched(world, release)
    data = whole.getvalue()
    assert len(data) == int(whole["Content-Length"]) and ZipFile(io.BytesIO(data)).testzip() is None
    for start in (0, 7, 200, len(data) // 2, len(data) - 300, len(data) - 1):
        part = fetched(world, release, Range=f"bytes={start}-", **{"If-Range": whole["ETag"]})
        assert (part.status_code, part.getvalue()) == (206, data[start:])
    assert fetched(world, release, Range="bytes=50-5000").getvalue() == data[50:5001]


def test_a_second_delivery_lists_its_changes_and_redoes_only_those(world):
    captures = [world.accepted(own) for scribe in (world.scribe, world.new_scribe()) for own in world.assign(scribe)]
    reopen(world.reviewer, captures[3])
    first = released(world)
    drafts.edit(world.reviewer, captures[1], op.Confirm(["w1"]))
    drafts.save(world.reviewer, captures[1])
    reopen(world.reviewer, captures[2])
    review(world.reviewer, captures[3], outcome="accept")
    second = released(world)
    changes = dict(row.split("\t") for row in files(world, second)["docs/changes.tsv"].decode().splitlines()[1:])
    assert changes == dict(zip(map(str, captures[1:]), ("changed", "withdrawn", "added"), strict=True))
    assert len({own.files.get(path=f"data/madcat/{captures[0]}.madcat.xml").stored_id for own in (first, second)}) == 1


def test_a_release_holds_only_consenting_scribes_and_can_hold_eval_back(world):
    other = world.new_scribe()
    consent.give(world.manager, scribe=other, form=world.campaign.consent_forms.get(), uses=["research", "commercial"])
    add_document(world.manager, world.campaign, text=ENGLISH, partition="eval")
    for scribe, partition in ((world.scribe, "train"), (other, "train"), (other, "eval")):
        world.accepted(world.assign(scribe, partition=partition, pages=1)[0])
    release = released(world, use="commercial", holds_back_eval=True)
    assert (release.page_count, release.left_out) == (1, {"consent": 1, "eval": 1})
    with pytest.raises(Refused, match="consent"):
        released(world, use="public")


def test_a_page_that_names_its_scribe_or_a_leak_across_splits_stops_a_release(world):
    capture = world.accepted(world.assign()[0])
    drafts.edit(world.reviewer, capture, op.Describe("w1", written="test Scribe"))
    drafts.save(world.reviewer, capture)
    release = released(world)
    assert (
        release.state == "failed"
        and "name is written" in release.reason["template"]
        and fetched(world, release).status_code == 409
    )
    world.scribe.exposure = "unexposed"
    world.scribe.save()
    with pytest.raises(Refused, match="unexposed"):
        released(world)


def test_a_writers_split_is_fixed_at_their_first_release(world):
    world.new_campaign("writers", ARABIC, split_by="writer", scribes_per_page=1, lines_per_page=2)
    world.accepted(world.assign(pages=1)[0])
    first = released(world).pages.get().metadata["partition"]
    world.accepted(world.assign(pages=1)[0])
    assert [page.metadata["partition"] for page in released(world).pages.all()] == [first] * 2


@given(st.integers(), st.integers(0, 150))
def test_writers_are_split_in_their_shares_and_balanced_over_traits(seed, earlier):
    chance, shares = random.Random(seed), {"train": 0.7, "dev": 0.15, "eval": 0.15}
    traits = {
        n: {"hand": chance.choices("rl", (9, 1))[0], "age": chance.choice("abcd"), "gender": chance.choice("fm")}
        for n in range(200)
    }
    fixed = split_writers(dict(list(traits.items())[:earlier]), {}, shares)
    split = split_writers(traits, fixed, shares, unexposed={199})
    assert split.items() >= fixed.items() and split[199] != "train"
    assert Counter(split.values()) == {"train": 140, "dev": 30, "eval": 30}
    for name, value in (("hand", "l"), ("age", "a"), ("gender", "f")):
        own = Counter(split[n] for n in traits if traits[n][name] == value)
        assert all(abs(own[partition] - share * own.total()) <= 3 for partition, share in shares.items())


@given(st.lists(st.tuples(*[st.sampled_from("ab")] * 5), max_size=60))
def test_no_published_combination_of_traits_is_rare(rows):
    names = ("gender", "handedness", "age", "education", "region")
    shown = coarsened({str(n): dict(zip(names, row, strict=True)) for n, row in enumerate(rows)})
    assert all(
        count >= 5 or not any(own) for own, count in Counter(tuple(own.values()) for own in shown.values()).items()
    )


def test_erasure_reaches_every_file_and_replaces_each_release(world, client):
    gone, kept = world.new_scribe(name="Secret name", contact="secret@example.org"), world.scribe
    theirs, other = world.assign(gone), world.assign(kept)
    late = world.written(theirs[1], hand=5)
    bundle = encoded([world.written(theirs[0], hand=5), world.written(other[0])], "TIFF")
    first, second = world.upload(ContentFile(bundle, "Secret name.tif"))
    for capture in (first, second):
        review(world.reviewer, capture, outcome="accept", reason="Secret name writes well." * (capture == first))
    release = released(world, formats=["madcat", "words"])
    fetched(world, release).getvalue()
    first = fresh(first)
    own = {first.original, first.preview, first.thumbnail, first.image, first.truth.surface}
    own |= {file.stored for file in release.files.exclude(page__assignment__scribe=kept)}
    erase(world.manager, gone, subject_id=str(gone).lower())
    (arrived,) = world.upload(late)
    assert not StoredFile.objects.filter(pk__in=[stored.pk for stored in own]).exists() and arrived.original is None
    assert not [stored for stored in own if (settings.MEDIA_ROOT / stored.path).exists()]
    everything = [model._base_manager.values() for model in apps.get_models()]
    assert "Secret" not in str([list(rows) for rows in everything]) and "secret@" not in str(
        [list(rows) for rows in everything]
    )
    successor = fresh(release).successor
    assert (fresh(release).state, successor.state, fetched(world, release).status_code) == ("withdrawn", "ready", 409)
    content = files(world, successor, "words")
    assert [name for name in content if str(gone) in name] == [] and f"{theirs[0]}\twithdrawn" in content[
        "docs/changes.tsv"
    ].decode()
    assert sum(name.endswith(".png") for name in content) == 20
    client.force_login(world.manager)
    assert [event.actor for event in client.get(release.get_absolute_url()).context["rows"]] == [world.manager]


def test_baselines_are_trained_and_shown_in_the_data_sheet(world, torch, settings):
    settings.BASELINE_STEPS = 5
    add_document(world.manager, world.campaign, text="نص للتقييم لا يتعلم منه أحد.", partition="dev")
    add_document(world.manager, world.campaign, text="ب ج ٣", kind="grid")
    for scribe, partition in ((world.scribe, "train"), (world.new_scribe(exposure="unexposed"), "dev")):
        for options in ({"partition": partition, "pages": 1}, {"kind": "grid"}):
            world.accepted(world.assign(scribe, **options)[0])
    content = files(world, released(world, with_baselines=True))
    baselines = json.loads(content["docs/statistics.json"])["baselines"]
    assert (baselines["scan: lines learned from"], baselines["scan: isolated characters right, %, by network"]) == (
        4,
        100,
    )
    assert b"CER with n-grams" in content["docs/datasheet.html"]
