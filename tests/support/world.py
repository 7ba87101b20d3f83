"""A small collection, made through the services."""

from datetime import date, timedelta

from django.core.files.base import ContentFile
from rest_framework.test import APIClient

from annotation.review.services import review
from collection.campaigns.services import create_campaign
from collection.campaigns.texts import add_document
from collection.core import accounts, jobs
from collection.intake.models import Capture
from collection.intake.services import receive
from collection.kits.assigning import assign_kit
from collection.kits.printing import kit_page
from collection.scribes import consent
from collection.scribes.models import Scribe
from collection.scribes.services import register
from handwriting.simulate.sheet import fill_sheet
from handwriting.simulate.wear import scanned
from tests.support.paper import ARABIC, encoded

PASSWORD = "reed-and-ink"
DUE = date.today() + timedelta(days=30)
DPI = 150


class World:
    def __init__(self):
        self.manager = accounts.create_manager(username="manager", password=PASSWORD)
        self.site, self.other_site = (accounts.create_site(self.manager, name=name) for name in ("Here", "There"))
        self.coordinator = self.account("coordinator", self.site)
        self.reviewer = self.account("reviewer")
        self.campaign = create_campaign(self.manager, name="News", slug="news", lines_per_page=4)
        consent.write_form(self.manager, self.campaign, text="I agree.", uses=["research", "commercial"])
        self.document = add_document(self.manager, self.campaign, text=ARABIC.replace("\n", " "))
        self.scribe = self.new_scribe()

    def account(self, role, site=None):
        name = f"{role}-{site.name if site else 'all'}"
        return accounts.create_account(self.manager, username=name, password=PASSWORD, role=role, site=site)

    def new_scribe(self, site=None, **values):
        scribe = register(self.manager, site=site or self.site, password=PASSWORD, **{"name": "Test scribe", **values})
        for form in consent.current_forms():
            consent.give(self.manager, scribe=scribe, form=form, uses=["research"], age=values.get("age", 30))
        return scribe

    def new_campaign(self, slug, text=None, **values):
        """It takes the place of the first, and every scribe consents to it."""
        self.campaign = create_campaign(self.manager, name=slug, slug=slug, **values)
        form = consent.write_form(self.manager, self.campaign, text="I agree.", uses=["research"])
        for scribe in Scribe.objects.all():
            consent.give(self.manager, scribe=scribe, form=form, uses=["research"])
        if text:
            self.document = add_document(self.manager, self.campaign, text=text)
        return self.campaign

    def assign(self, scribe=None, **values):
        kit = assign_kit(self.manager, campaign=self.campaign, scribe=scribe or self.scribe, due=DUE, **values)
        return list(kit.assignments.all())

    def written(self, assignment, seed=1, hand=2, **options):
        return scanned(fill_sheet(kit_page(assignment), seed=hand, dpi=DPI, **options).grey, dpi=DPI, seed=seed).grey

    def upload(self, *pictures, by=None):
        """The captures that come of it."""
        files = [p if isinstance(p, ContentFile) else ContentFile(encoded(p, "JPEG"), "scan.jpg") for p in pictures]
        self.last_upload = receive(by or self.coordinator, files)
        self.work()
        return list(Capture.objects.filter(file__upload=self.last_upload))

    def accepted(self, assignment, **options):
        (capture,) = self.upload(self.written(assignment, **options), by=self.manager)
        review(self.reviewer, capture, outcome="accept")
        return fresh(capture)

    def work(self):
        while jobs.run_next():
            pass

    def rest(self, user):
        client = APIClient()
        client.credentials(HTTP_AUTHORIZATION=f"Bearer {accounts.issue_token(user)}")
        return client


def fresh(row):
    return type(row).objects.get(pk=row.pk)
