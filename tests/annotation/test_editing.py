from datetime import timedelta

import numpy as np
import pytest
from django.core.files.base import ContentFile
from django.utils import timezone
from PIL import Image

from annotation.review import audit, galleries, queues
from annotation.review.models import Claim
from annotation.review.reports import quality_of
from annotation.review.services import review
from annotation.truth import adapting, drafts, services, verification
from annotation.truth.actions import start_adapting
from annotation.truth.corpus import import_corpus
from collection.campaigns.services import change_campaign
from collection.campaigns.texts import add_document
from collection.core.errors import Refused
from collection.intake import services as intake
from collection.intake.models import Capture
from handwriting.editing import operations as op
from handwriting.formats.truth import WRITERS
from handwriting.formats.writing import Document
from handwriting.page import Status
from tests.support.paper import ENGLISH, encoded
from tests.support.world import fresh


def unclear(user, capture, word):
    drafts.edit(user, capture, op.Describe(word, Status.UNCLEAR))


def marked(version):
    return [word.id for word in version.page.words if word.status is Status.UNCLEAR]


def accepted(world, assignment, **options):
    capture = world.accepted(assignment, **options)
    world.work()
    return capture


def test_the_queue_hands_two_people_different_pages_until_a_claim_lapses(world):
    first, second = world.upload(*map(world.written, world.assign()))
    people = [world.reviewer, world.manager, world.account("reviewer", world.site)]
    assert [queues.take_next(own, queues.to_review(own)) for own in people] == [first, second, None]
    Claim.objects.filter(capture=first).update(until=timezone.now() - timedelta(seconds=1))
    assert queues.take_next(people[2], queues.to_review(people[2])) == first


def test_the_scribe_reads_the_reason_in_their_language_and_what_was_observed_is_kept(world, client):
    first, second = world.upload(*map(world.written, world.assign()))
    review(world.reviewer, first, outcome="rewrite", faults=["line_breaks"])
    review(world.reviewer, second, outcome="accept", implement="pencil", paper="unlined", legibility="challenging")
    client.force_login(world.scribe.account)
    assert "الأسطر لا تطابق" in client.get("/", headers={"Accept-Language": "ar"}).text
    assert (fresh(second.assignment).implement, fresh(second.assignment).observed) == ("pen", {"implement": "pencil"})


def test_a_contact_sheet_ticks_only_the_clean_pages(world, client):
    change_campaign(world.manager, world.campaign, least_dpi=100)
    first, second = world.assign()
    clean, _ = world.upload(world.written(first), world.written(second, skipping=(2,)))
    client.force_login(world.reviewer)
    assert [row["clean"] for row in client.get(f"/pages/{clean.pk}/kit/").context["rows"]] == [True, False]
    client.post(f"/pages/{clean.pk}/kit/", {"captures": [clean.pk]})
    assert [own.state for own in Capture.objects.all()] == ["accepted", "ready"]


def test_an_operation_that_is_sent_twice_is_done_once(world):
    capture, rest = world.accepted(world.assign()[0]), world.rest(world.reviewer)
    sent = {"operation": {"op": "move", "id": "z1", "by": 1}, "step": 1}
    answers = [rest.post(f"/api/v1/captures/{capture.pk}/draft/", sent, format="json").json() for _ in range(2)]
    assert (answers[0]["patch"]["regions"][0]["lines"][:2], answers[1]["code"]) == (["z2", "z1"], "out_of_step")
    assert rest.post(f"/api/v1/captures/{capture.pk}/save/").json()["number"] == 2


def test_a_conflict_loses_neither_side_and_history_restores(world):
    capture = world.accepted(world.assign()[0])
    people = [world.reviewer, world.manager, world.account("annotator")]
    for person, word in zip(people, ("w1", "w7", "w2"), strict=True):
        unclear(person, capture, word)
    assert [marked(drafts.save(person, capture)) for person in people[:2]] == [["w1"], ["w1", "w7"]]
    with pytest.raises(drafts.Conflict):
        drafts.save(people[2], capture)
    assert marked(drafts.save(people[2], capture, prefer="theirs")) == ["w1", "w7"]
    assert marked(services.restore(people[2], capture.versions.get(origin="set_aside"))) == ["w2"]


def test_the_machine_never_overwrites_a_person(world):
    assignment = world.assign()[0]
    (capture,) = world.upload(world.written(assignment))
    unclear(world.reviewer, capture, "w1")
    drafts.save(world.reviewer, capture)
    intake.attach(world.manager, intake.detach(world.manager, capture), assignment=assignment)
    world.work()
    assert fresh(capture).state == "ready" and marked(capture.versions.last()) == ["w1"]


def test_two_passes_need_two_people_and_a_verified_page_is_read_only_until_reopened(world):
    change_campaign(world.manager, world.campaign, verification="double")
    capture, second = world.accepted(world.assign()[0]), world.account("annotator")
    assert verification.verify(world.reviewer, capture, seconds=40).state == "second"
    assert (list(queues.to_verify(world.reviewer)), list(queues.to_verify(second))) == ([], [capture])
    with pytest.raises(Refused, match="someone else"):
        verification.verify(world.reviewer, capture)
    unclear(second, capture, "w3")
    assert verification.verify(second, capture).state == "verified"
    assert {word.vouched_by for word in capture.versions.last().page.words} == {"person"}
    editors = {row["account"]: row for row in quality_of(world.campaign)["editors"]}
    assert (editors[str(world.reviewer)]["agreement"], editors[str(world.reviewer)]["seconds_a_page"]) == (95, 40)
    assert editors[str(second)]["corrections_per_100_words"] == 5
    with pytest.raises(Refused, match="Reopen"):
        unclear(second, capture, "w1")
    verification.unverify(second, capture)
    unclear(second, capture, "w1")


@pytest.mark.parametrize(
    ("policy", "share", "state"), [("none", 100, "open"), ("sample", 100, "waiting"), ("sample", 0, "open")]
)
def test_the_campaign_chooses_what_is_verified(world, policy, share, state):
    change_campaign(world.manager, world.campaign, verification=policy, sample_share=share)
    assert world.accepted(world.assign()[0]).truth.state == state


def test_where_only_doubtful_words_are_verified_the_rest_stay_the_machines(world):
    change_campaign(world.manager, world.campaign, verification="doubtful")
    (capture,) = world.upload(world.written(world.assign()[0]))
    page = capture.versions.get().page
    page.lines[0].words[0].confidence = 0.1
    services.add_version(capture, page, None, algorithm="test")
    review(world.reviewer, capture, outcome="accept")
    with pytest.raises(Refused, match="Doubtful words"):
        verification.verify(world.reviewer, capture)
    doubtful = [word.id for word in page.words if word.doubtful]
    drafts.edit(world.reviewer, capture, op.Confirm(doubtful))
    verification.verify(world.reviewer, capture)
    assert [word.id for word in capture.versions.last().page.words if word.vouched_by == "person"] == doubtful


def test_a_gallery_puts_the_odd_sample_first_and_retags_in_bulk(world):
    captures = [accepted(world, world.assign(world.new_scribe(), pages=2)[0], seed=seed) for seed in range(4)]
    drafts.edit(world.reviewer, captures[1], op.Describe("w3", written="الوراق"))
    drafts.save(world.reviewer, captures[1])
    world.work()

    def shown(**asked):
        return galleries.gallery(world.reviewer, campaign=world.campaign, **asked)[0]

    words = shown(word="الوراق")
    assert len(words) == 5 and words[0].key == f"{captures[1].pk}/w3"
    assert len(shown(prompt_page=captures[0].assignment.prompt_page_id, row=1)) == 4
    letters = shown(character="ج", position="initial")
    assert galleries.retag(world.reviewer, keys=[item.key for item in letters], text="ح") == (4, 0)
    world.work()
    assert letters and shown(character="ج", position="initial") == []


def test_the_audit_gives_a_rate_with_its_interval(world):
    accepted(world, world.assign()[0])
    audit.draw(world.manager, world.campaign, count=10)
    for number, spot in enumerate(world.campaign.spots.all()):
        audit.judge(world.reviewer, spot, right=number > 0)
    assert audit.error_rate(world.campaign) == (10, 1, 10.0, 1.79, 40.42)


@pytest.mark.parametrize("better", [False, True])
def test_a_model_learns_only_from_training_pages_and_is_used_only_if_it_is_better(
    world, torch, settings, monkeypatch, better
):
    settings.ADAPTATION_STEPS = 8
    for partition, text in (("dev", ENGLISH), ("eval", "نص للتقييم لا يتعلم منه أحد.")):
        add_document(world.manager, world.campaign, text=text, partition=partition)
    train, dev, _ = (accepted(world, world.assign(partition=own, pages=1)[0]) for own in ("train", "dev", "eval"))
    if better:  # the model in use is made to fail
        scores = iter([0, 1])
        monkeypatch.setattr(adapting, "_overlaps", lambda *_: [next(scores)])
    verification.verify(world.reviewer, dev)
    shipped, adaptation = services.model_of(world.campaign.pk), start_adapting(world.manager, world.campaign)
    world.work()
    assert (fresh(adaptation).state, list(adaptation.learned.all())) == ("in_use" if better else "no_better", [train])
    assert (services.model_of(world.campaign.pk) is not shipped) == better


def test_a_corpus_from_elsewhere_comes_in_with_its_own_truth(world):
    capture = accepted(world, world.assign()[0])
    page = capture.versions.get().page
    picture = np.array(Image.open(fresh(capture).image.open()))
    picture[:150], picture[-190:] = 245, 245  # its codes
    files = [
        ContentFile(encoded(picture, "PNG"), "p1.png"),
        ContentFile(WRITERS["alto"](page, Document("p1", "p1.tif")), "p1.alto.xml"),
    ]
    upload = import_corpus(world.manager, world.new_campaign("brought"), site=world.site, files=files)
    world.work()
    version = Capture.objects.get(file__upload=upload, state="ready").versions.last()
    assert version.origin == "imported"
    assert [(word.outline, word.token) for word in version.page.words] == [
        (word.outline, word.token) for word in page.words
    ]
