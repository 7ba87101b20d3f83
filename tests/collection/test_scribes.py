from datetime import date, timedelta
from decimal import Decimal

import pytest
from django.core.files.base import ContentFile

from annotation.review.services import review
from collection.campaigns.services import change_campaign
from collection.campaigns.texts import add_document, change_sentence
from collection.core import jobs
from collection.core.errors import Refused
from collection.core.models import AuditEvent
from collection.kits import printing
from collection.kits import services as kits
from collection.scribes import consent, services
from collection.scribes.models import Identity
from collection.scribes.traits import traits_of
from tests.support.world import PASSWORD, fresh
from warraq.oversight.actions import transfer

ROSTER = (
    "قائمة الكتاب\n\nالاسم;العمر;الجنس;Writing Hand;Phone;Country\n"
    "كاتب أول;٢٥;أنثى;L;٠١٠٠١٢٣٤٥٦٧;مصر\n;;;;;\nSecond sample;41;M;right;;KSA\n"
)


def roster(world, text, encoding="utf-8"):
    sent = {"site": world.site.pk, "file": ContentFile(text.encode(encoding), "a.csv")}
    return world.rest(world.coordinator).post("/api/v1/scribes/import-roster/", sent).json()


def test_no_kit_without_consent_to_the_present_form_or_a_minors_guardian(world):
    form = consent.write_form(world.manager, world.campaign, text="New terms.", uses=["research"])
    with pytest.raises(Refused, match="consent form"):
        world.assign()
    with pytest.raises(Refused, match="guardian"):
        consent.give(world.scribe.account, scribe=world.scribe, form=form, uses=["research"], age=15)
    assert consent.give(
        world.coordinator, scribe=world.scribe, form=form, uses=["research"], age=15, guardian="A guardian"
    ).by_guardian
    assert world.assign()


def test_a_roster_is_read_as_people_type_it_and_only_once(world):
    assert len(roster(world, ROSTER, "utf-16")["registered"]) == 2
    assert [list(traits_of(own).values()) for own in Identity.objects.order_by("pk")[1:]] == [
        ["female", "left", "16-25", "", "nile"],
        ["male", "right", "26-50", "", "gulf"],
    ]
    assert roster(world, ROSTER) == {"registered": [], "known": 2}


def test_a_roster_with_errors_lists_each_by_row_and_registers_no_one(world):
    errors = roster(world, ROSTER.replace("41;M", "old;X") + ";30;;;;\n")["fields"]["file"]
    assert [error.split(":")[0] for error in errors] == ["Row 6, age", "Row 6, gender", "Row 7, name"]
    assert Identity.objects.count() == 1


@pytest.mark.parametrize(
    "details", [{"name": "عبدالله احمد التجريبى"}, {"name": "Other", "contact": "+20 100 123 4567"}]
)
def test_a_duplicate_at_another_site_is_flagged_without_showing_who(world, client, details):
    elsewhere = world.new_scribe(world.other_site, name="أحمد عبد الله التجريبي", contact="01001234567")
    scribe = world.new_scribe(**details)
    client.force_login(world.coordinator)
    page = client.get(scribe.get_absolute_url()).text
    assert "at another site" in page and str(elsewhere) not in page and elsewhere.identity.name not in page
    with pytest.raises(Refused, match="Only a manager"):
        services.clear_duplicates(world.coordinator, scribe)
    assert not services.clear_duplicates(world.manager, scribe).duplicates.exists()


@pytest.mark.parametrize(
    ("act", "values", "kept", "signs_in"),
    [
        (services.suspend, {"reason": "Late."}, True, True),
        (kits.stop, {}, False, True),
        (kits.remove, {"reason": "Late."}, False, False),
    ],
)
def test_suspension_stopping_and_removal_differ(world, client, act, values, kept, signs_in):
    (assignment,) = world.assign(pages=1)
    act(world.coordinator, world.scribe, **values)
    assert (fresh(assignment).state == "assigned", client.login(username=str(world.scribe), password=PASSWORD)) == (
        kept,
        signs_in,
    )
    with pytest.raises(Refused, match="not active"):
        world.assign()
    client.force_login(world.coordinator)
    assert ("Late." in client.get(world.scribe.get_absolute_url()).text) == bool(values)
    assert "Late." not in str(list(AuditEvent.objects.values()))
    services.reinstate(world.manager, world.scribe)
    assert world.assign()


def test_a_transfer_takes_the_scribes_pages_from_the_old_site(world):
    capture = world.accepted(world.assign()[0])
    transfer(world.manager, world.scribe, site=world.other_site)
    for user, status in ((world.coordinator, 404), (world.account("coordinator", world.other_site), 200)):
        assert world.rest(user).get(f"/api/v1/captures/{capture.pk}/preview/").status_code == status


def test_a_sample_page_screens_a_scribe_and_earns_nothing(world):
    world.campaign = change_campaign(world.manager, world.campaign, needs_screening=True)
    world.site.page_mills, world.site.currency = 1000, "EGP"
    world.site.save()
    add_document(world.manager, world.campaign, kind="sample")
    world.accepted(world.assign(kind="sample")[0])
    assert fresh(world.scribe).screening == "passed" and not world.scribe.entries.exists() and world.assign()


def test_the_limit_on_open_kits_and_the_wait_for_validation_with_its_logged_override(world):
    change_campaign(world.manager, world.campaign, open_kits=1, waits_for_validation=True)
    (assignment,) = world.assign(pages=1)
    with pytest.raises(Refused, match="as many kits"):
        world.assign()
    world.upload(world.written(assignment))
    with pytest.raises(Refused, match="not yet reviewed"):
        world.assign()
    world.assign(override=True)
    assert AuditEvent.objects.filter(action="kit.wait_overridden", actor=world.manager).count() == 1


def test_a_declined_text_goes_to_someone_else(world):
    change_campaign(world.manager, world.campaign, scribes_per_page=1)
    first, _ = world.assign()
    kits.decline(world.scribe.account, first)
    with pytest.raises(Refused, match="no page left"):
        world.assign()
    assert [own.prompt_page for own in world.assign(world.new_scribe())] == [first.prompt_page]


def test_sentences_move_and_drop_until_the_first_print(world):
    (assignment,), (first, second, third) = world.assign(pages=1), world.document.sentences.all()
    change_sentence(world.manager, third, position=0)
    change_sentence(world.manager, first, dropped=True)
    words = [token.text for page in world.document.pages.all() for token in page.prompt.tokens]
    assert words == (third.text + " " + second.text).split()
    assert (
        "".join(world.document.sentences.order_by("id").values_list("text", flat=True)).encode()
        == world.document.original.open().read()
    )
    printing.download(world.coordinator, assignment.kit)
    with pytest.raises(Refused, match="printed"):
        change_sentence(world.manager, first, dropped=False)


def test_a_sentence_cannot_enter_a_second_partition(world):
    text = "نص جديد لم يدخل من قبل. " + world.document.sentences.first().text.replace("الوراق", "الوَرّاق")
    added = add_document(world.manager, world.campaign, text=text, partition="eval")
    assert [own.dropped for own in added.sentences.all()] == ["", "repeated"] and added.pages.get().token_count == 6


def test_a_reminder_goes_once_in_the_scribes_language_and_overdue_pages_return(world, settings, mailoutbox):
    settings.EMAIL_URL = "smtp://localhost"
    change_campaign(world.manager, world.campaign, return_after=5)
    soon, late = (world.assign(world.new_scribe(contact=f"{name}@example.org"))[0] for name in ("soon", "late"))
    Identity.objects.update(language="ar")
    kits.change_due_date(world.manager, soon.kit, due=date.today() + timedelta(1))
    kits.change_due_date(world.manager, late.kit, due=date.today() - timedelta(6))
    for day in (1, 2):
        jobs.start_day.__wrapped__(date(2000, 1, day))
        world.work()
    assert [(mail.to, "تذكير" in mail.subject) for mail in mailoutbox] == [(["soon@example.org"], True)]
    assert (fresh(soon).state, fresh(late).state) == ("assigned", "cancelled")


def test_numbers_and_dates_may_be_typed_in_arabic_digits(world, client):
    client.force_login(world.manager)
    sent = {"campaign": world.campaign.pk, "scribe": world.scribe.pk, "kind": "text", "pages": "١", "due": "٢٠٩٩-٠١-٣١"}
    kit = client.post("/kits/new/", sent, follow=True).context["kit"]
    assert (kit.due, kit.assignments.count()) == (date(2099, 1, 31), 1)
    client.post(f"/sites/{world.site.pk}/set-rate/", {"page_rate": "٠٫٣٧٥", "currency": "jod"})
    assert fresh(world.site).page_rate == Decimal("0.375")
    assert client.get("/kits/", {"subject_id": "s٠٠٠" + str(world.scribe)[-1]}).context["rows"].paginator.count == (
        world.scribe.pk < 10
    )


def test_the_dashboard_forecasts_from_the_pace(world):
    change_campaign(world.manager, world.campaign, deadline=date.today() + timedelta(2))
    assignments = [own for scribe in (world.scribe, world.new_scribe()) for own in world.assign(scribe)]
    review(world.reviewer, world.upload(world.written(assignments[0]))[0], outcome="accept")
    progress = world.rest(world.coordinator).get(f"/api/v1/campaigns/{world.campaign.pk}/progress/").json()
    assert (progress["assigned"], progress["accepted"], progress["late"]) == (4, 1, True)
    assert progress["finish"] == (date.today() + timedelta(3)).isoformat()
