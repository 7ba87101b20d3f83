from typing import Any, Self

import msgspec
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from collection.campaigns.models import Campaign
from collection.core.access import STAFF, Scope, Scoped
from collection.core.models import StoredFile, User
from collection.intake.models import Capture, UploadedFile
from handwriting.page import Page


class OfPages(Scoped[Any]):
    """Rows that staff see if they see their page. A page of personal details has none."""

    def visible_to(self, user: User) -> Self:
        rows = super().visible_to(user)
        return rows if user.coordinates else rows.filter(capture__assignment__isnull=False)


OF_PAGES = Scope(STAFF, site="capture__site")


class TruthState(models.TextChoices):
    OPEN = "open", _("Not verified")
    WAITING = "waiting", _("To verify")
    SECOND = "second", _("To verify again")
    VERIFIED = "verified", _("Verified")


class Truth(models.Model):
    """Where a page's annotation stands. What it says is in the latest version."""

    capture = models.OneToOneField(Capture, models.PROTECT, related_name="truth")
    surface = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="+")  # its writing, for the editor
    basis = models.CharField(max_length=64, blank=True)  # a hash of the prompt and the frame that it was made for
    state = models.CharField(_("state"), max_length=10, choices=TruthState, default=TruthState.OPEN, db_index=True)
    first_pass_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    _UNVERIFIED = (TruthState.OPEN, TruthState.WAITING)
    transitions = {
        "queued": (_UNVERIFIED, TruthState.WAITING),
        "passed_once": (_UNVERIFIED, TruthState.SECOND),
        "verified": ((*_UNVERIFIED, TruthState.SECOND), TruthState.VERIFIED),
        "reopened": ([TruthState.VERIFIED], TruthState.WAITING),
    }
    scope = OF_PAGES
    objects = OfPages.as_manager()

    def __str__(self) -> str:
        return f"truth of capture {self.capture_id}"


class Origin(models.TextChoices):
    SAVED = "saved", _("Saved")
    PASS = "pass", _("Verified")
    SET_ASIDE = "set_aside", _("Set aside in a conflict")
    RESTORED = "restored", _("Restored")
    IMPORTED = "imported", _("Imported")


class Version(models.Model):
    """A page's lines and words, as a person or the machine left them. It is never changed: a new one follows it."""

    capture = models.ForeignKey(Capture, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    parent = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    algorithm = models.CharField(max_length=40, blank=True)
    seconds = models.FloatField()
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.SAVED)
    second_pass = models.BooleanField(default=False)
    word_count = models.PositiveIntegerField(default=0)
    corrections = models.PositiveIntegerField(default=0)  # words that it changed, and did not merely confirm
    content = models.TextField()  # JSON. As text it is decoded straight to a `Page`, and only when that is wanted
    created = models.DateTimeField(default=timezone.now)

    scope = OF_PAGES
    objects = OfPages.as_manager()

    class Meta:
        ordering = ["capture_id", "number"]
        indexes = [  # so that a report need not read past every page's content
            models.Index(fields=["author", "capture", "origin", "second_pass", "seconds", "word_count", "corrections"])
        ]
        constraints = [
            models.UniqueConstraint(fields=["capture", "number"], name="one_version_a_number"),
            models.CheckConstraint(
                condition=Q(author__isnull=False) ^ ~Q(algorithm=""), name="a_person_or_the_machine"
            ),
        ]

    def __str__(self) -> str:
        return f"version {self.number} of capture {self.capture_id}"

    def get_absolute_url(self) -> str:
        return reverse("versions", args=[self.capture_id])

    @property
    def page(self) -> Page:
        return msgspec.json.decode(self.content, type=Page)


class Draft(models.Model):
    """One person's changes to a page that are not yet a version."""

    capture = models.ForeignKey(Capture, models.PROTECT, related_name="drafts")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    base = models.ForeignKey(Version, models.PROTECT, related_name="+")
    step = models.PositiveIntegerField()  # operations so far
    content = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["capture", "author"], name="one_draft_a_person")]

    def __str__(self) -> str:
        return f"draft of capture {self.capture_id}"

    @property
    def page(self) -> Page:
        return msgspec.json.decode(self.content, type=Page)


class Given(models.Model):
    """Ground truth that came with an image. It follows the machine's version, as the uploader's."""

    file = models.OneToOneField(UploadedFile, models.PROTECT, related_name="+")
    truth = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return f"truth of file {self.file_id}"


class Sample(models.Model):
    """A word of an accepted page, for the galleries and the audit. It is derived from the latest version."""

    capture = models.ForeignKey(Capture, models.PROTECT, related_name="samples")
    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="+", db_index=False)
    word = models.CharField(max_length=60)
    line = models.CharField(max_length=60)
    row = models.PositiveIntegerField(null=True)  # of the prompt
    text = models.CharField(max_length=100)  # without the punctuation round it
    status = models.CharField(max_length=10)
    trusted = models.BooleanField()  # the machine is sure of it, and no person has looked
    box = models.JSONField()  # left, top, width and height, in working pixels
    bits = models.BinaryField()  # its ink, a bit a pixel, deflated
    shapes = models.TextField()  # its characters, such as `|ب:initial|ا:final|`
    cuts = models.JSONField()  # each character's left and right in the box

    scope = OF_PAGES
    objects = OfPages.as_manager()

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["campaign", "text"])]

    def __str__(self) -> str:
        return f"sample {self.pk}"


class AdaptationState(models.TextChoices):
    TRAINING = "training", _("Training")
    IN_USE = "in_use", _("In use")
    NO_BETTER = "no_better", _("No better, so not used")
    RETIRED = "retired", _("No longer used")
    FAILED = "failed", _("Failed")


class Adaptation(models.Model):
    """The aligner's model, taught a campaign's own lines. Only managers see it."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="adaptations")
    state = models.CharField(max_length=10, choices=AdaptationState, default=AdaptationState.TRAINING)
    file = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="+")
    learned = models.ManyToManyField(Capture, related_name="+")
    line_count = models.PositiveIntegerField(default=0)
    tested_words = models.PositiveIntegerField(default=0)
    before = models.FloatField(null=True)  # percent of those words placed by the model that was in use
    after = models.FloatField(null=True)
    reason = models.JSONField(null=True)  # a `Message`
    created = models.DateTimeField(default=timezone.now)

    _TRIED = (AdaptationState.TRAINING, AdaptationState.FAILED)
    transitions = {
        "adopted": (_TRIED, AdaptationState.IN_USE),
        "declined": (_TRIED, AdaptationState.NO_BETTER),
        "failed": (_TRIED, AdaptationState.FAILED),
        "retired": (AdaptationState.values, AdaptationState.RETIRED),
    }
    objects = Scoped["Adaptation"].as_manager()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"M{self.pk:04d}"

    def get_absolute_url(self) -> str:
        return reverse("quality", args=[self.campaign_id])
