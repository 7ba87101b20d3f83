"""Every address in the URL map, for every role. A new route fails here until it is scoped or listed."""

import secrets
from decimal import Decimal

import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.releases.services import make_release
from annotation.review.audit import draw
from collection.campaigns.imports import start_import
from collection.core.accounts import issue_token, set_rate
from collection.core.models import AuditEvent, Job
from collection.intake.transfers import begin
from collection.kits.services import make_spares
from collection.pay.models import Spreadsheet
from collection.pay.services import run_pay
from collection.pay.spreadsheets import make_spreadsheet
from collection.scribes.consent import add_question
from tests.support.routes import PUBLIC, collection_of, routes
from tests.support.world import World

PUBLIC_POSTS = {"api/v1/token/", "api/v1/scribes/join/"}
NO_SITE = (
    "campaigns",
    "texts",
    "documents",
    "prompt-pages",
    "sentences",
    "consent-forms",
    "questions",
)  # these hold nothing of any site's


class Busy(World):
    """With a row of every kind, all at the first site."""

    def __init__(self):
        super().__init__()
        set_rate(self.manager, self.site, page_rate=Decimal(2), currency="EGP")
        self.scribe = self.new_scribe(name="Secret name")
        assignment = self.assign()[0]
        self.unmatched = self.upload(self.written(assignment)[300:900])[0]
        capture = self.upload(self.written(assignment))[0]
        review = self.rest(self.reviewer).post("/api/v1/reviews/", {"capture": capture.pk, "outcome": "accept"}).json()
        spreadsheet = make_spreadsheet(self.coordinator)
        release = make_release(self.manager, campaign=self.campaign)
        self.work()
        self.secrets = ["Secret name", str(self.scribe), assignment.sheet.serial, self.site.invitation, "scan.jpg"]
        question = add_question(self.manager, self.campaign, text="Which pen?")
        spare = make_spares(self.manager, site=self.site, count=1, paper_size="a4", paper="lined")[0]
        batch = start_import(self.manager, self.campaign, files=[ContentFile(b"A few more words here.", "more.txt")])
        run, adaptation = run_pay(self.manager, site=self.site), self.campaign.adaptations.create()
        draw(self.manager, self.campaign, count=1)
        transfer = begin(self.coordinator, name="scan.jpg", length=9, fingerprint="", upload=None)
        issue_token(self.manager)
        rows = {
            "questions": question,
            "spare-sheets": spare,
            "text-imports": batch,
            "pay-runs": run,
            "spreadsheets": spreadsheet,
            "ledger": run.payments.get(),
            "adaptations": adaptation,
            "spots": self.campaign.spots.get(),
            "transfers": transfer,
            "tokens": self.manager.tokens.get(),
            "sentences": self.document.sentences.first(),
            "consents": self.scribe.consents.get(),
            "consent-forms": self.campaign.consent_forms.get(),
            "uploaded-files": capture.file,
            "sites": self.site,
            "accounts": self.coordinator,
            "campaigns": self.campaign,
            "texts": self.document,
            "documents": self.document,
            "prompt-pages": assignment.prompt_page,
            "scribes": self.scribe,
            "kits": assignment.kit,
            "assignments": assignment,
            "uploads": self.last_upload,
            "pages": capture,
            "captures": capture,
            "versions": capture.versions.get(),
            "releases": release,
            "jobs": Job.objects.filter(site=self.site).first(),
            "audit-events": AuditEvent.objects.first(),
        }
        self.keys = {name: row.pk for name, row in rows.items()} | {"reviews": review["id"]}

    def addresses(self):
        for route in routes():
            if route not in PUBLIC | {"logout/"}:
                yield (
                    route,
                    "/" + (route.replace("<int:pk>", str(self.keys[collection_of(route)])) if "<" in route else route),
                )


@pytest.fixture
def busy(db):
    return Busy()


def test_nothing_answers_a_visitor_who_is_not_signed_in(busy, client):
    for route, address in busy.addresses():
        for method in (client.get, client.post, client.patch, client.delete):
            if route in PUBLIC_POSTS:
                continue
            response = method(address)
            assert response.status_code == 401 or response.url.startswith("/login/"), address


@pytest.mark.parametrize("role", ["coordinator", "reviewer", "annotator", "scribe"])
def test_another_site_can_neither_see_nor_change_anything(busy, client, role):
    client.force_login(
        busy.new_scribe(busy.other_site).account if role == "scribe" else busy.account(role, busy.other_site)
    )
    last = AuditEvent.objects.first().pk
    for route, address in busy.addresses():
        responses = [method(address) for method in (client.get, client.post, client.patch, client.delete)]
        for response in responses:
            assert response.status_code < 500
            assert not [secret for secret in busy.secrets if secret.encode() in response.getvalue()], address
            if "<" in route and collection_of(route) not in NO_SITE:
                assert response.status_code in (403, 404, 405), address
        if (
            route.startswith("api/v1/")
            and responses[0].get("Content-Type") == "application/json"
            and collection_of(route) not in NO_SITE
        ):
            listed = [row["id"] for row in responses[0].json().get("results", []) if "id" in row]
            assert busy.keys.get(collection_of(route)) not in listed, address
    events = AuditEvent.objects.filter(pk__gt=last).exclude(action="upload.received")  # an empty one of their own
    own = Spreadsheet.objects.filter(site=busy.other_site) if role == "coordinator" else []
    assert set(events.values_list("action", "subject_id")) == {("spreadsheet.made", row.pk) for row in own}


@pytest.mark.parametrize("role", ["reviewer", "annotator"])
def test_quality_staff_see_no_name_no_original_and_no_unmatched_page(busy, client, role):
    client.force_login(busy.account(role, busy.site))
    for _, address in busy.addresses():
        content = client.get(address, follow=True).getvalue()
        assert b"Secret name" not in content and busy.site.invitation.encode() not in content, address
    assert client.get(f"/pages/{busy.keys['pages']}/preview/").status_code == 200
    assert client.get(f"/pages/{busy.keys['pages']}/original/").status_code == 403
    assert client.get(f"/pages/{busy.unmatched.pk}/preview/").status_code == 404


@pytest.mark.parametrize(("role", "allowed"), [("annotator", {"version", "truth"}), ("scribe", {"upload"})])
def test_at_their_own_site_annotators_change_only_truth_and_scribes_only_send(busy, client, role, allowed):
    client.force_login(busy.scribe.account if role == "scribe" else busy.account(role, busy.site))
    last = AuditEvent.objects.first().pk
    for _, address in busy.addresses():
        for method in (client.post, client.patch, client.delete):
            method(address)
    assert set(AuditEvent.objects.filter(pk__gt=last).values_list("subject_type", flat=True)) == allowed


def test_a_scribe_sees_nothing_of_another_at_the_same_site(busy, client):
    client.force_login(busy.new_scribe().account)
    for _, address in busy.addresses():
        content = client.get(address, follow=True).getvalue()
        assert not [secret for secret in busy.secrets if secret.encode() in content], address


def test_no_page_asks_more_queries_as_its_rows_grow(busy, client):
    def counts():
        found = {}
        for _, address in busy.addresses():
            with CaptureQueriesContext(connection) as queries:
                client.get(address)
            found[address] = len(queries)
        return found

    def grow():
        for assignment in busy.assign(busy.new_scribe(name=secrets.token_hex())):
            busy.accepted(assignment)

    client.force_login(busy.manager)
    grow()
    counts()  # some pages do more on a first visit
    before = counts()
    grow()
    assert {address: count - before[address] for address, count in counts().items() if count > before[address]} == {}


def test_a_coordinator_cannot_name_another_sites_rows_in_a_request(busy):
    rest = busy.rest(busy.account("coordinator", busy.other_site))
    kit = {"campaign": busy.campaign.pk, "scribe": busy.scribe.pk, "due": "2999-01-01"}
    assert list(rest.post("/api/v1/kits/", kit).json()["fields"]) == ["scribe"]
    assert list(rest.post("/api/v1/scribes/", {"site": busy.site.pk, "name": "x"}).json()["fields"]) == ["site"]


@pytest.mark.parametrize("language", ["en", "ar"])
def test_a_manager_can_open_every_page_whatever_is_in_its_query(busy, client, language):
    client.force_login(busy.manager)
    awkward = dict.fromkeys(["search", "state", "kit", "capture", "after", "scribe", "subject_id"], "\0'<٣" + "9" * 30)
    for _, address in busy.addresses():
        status = client.get(address, headers={"Accept-Language": language}, follow=True).status_code
        assert status in (200, 405) or address.endswith(("/strokes/", "/samples/")) or "/transfers/" in address, address
        assert client.get(address, awkward).status_code < 500, address


@pytest.mark.parametrize("value", ["-1e136", "1.5", "9" * 30])
def test_a_filter_refuses_what_is_no_id(world, value):
    manager = world.rest(world.manager)
    for query in ("versions/?capture", "reviews/?capture", "questions/?campaign", "consents/?scribe"):
        assert list(manager.get(f"/api/v1/{query}={value}").json()["fields"]) == [query.split("?")[1]]


def test_the_menu_marks_a_page_that_lies_outside_its_link(busy, client):
    client.force_login(busy.manager)
    for address, marked in (f"/pages/{busy.unmatched.pk}/triage/", "Triage"), ("/ledger/", "Pay"), ("/kits/", "Kits"):
        assert [label for _, label, current in client.get(address).context["menu"] if current] == [marked]


def test_only_transfers_answer_to_options(world):
    manager = world.rest(world.manager)
    assert manager.options("/api/v1/samples/retag/").status_code == 405
    assert "Tus-Version" in manager.options("/api/v1/transfers/")
