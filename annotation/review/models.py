from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.truth.models import OF_PAGES, OfPages, Version
from collection.campaigns.models import Campaign
from collection.core.access import STAFF, Scope, Scoped
from collection.core.models import User
from collection.intake.models import Capture


class Outcome(models.TextChoices):
    ACCEPT = "accept", _("Accepted")
    RESCAN = "rescan", _("To scan again")
    REWRITE = "rewrite", _("To write again")
    REJECT = "reject", _("Rejected")


class Legibility(models.TextChoices):
    READABLE = "readable", _("Readable")
    CHALLENGING = "challenging", _("Challenging")
    UNREADABLE = "unreadable", _("Illegible")


class Review(models.Model):
    """One decision on one scan."""

    capture = models.ForeignKey(Capture, models.PROTECT, related_name="reviews")
    version = models.ForeignKey(Version, models.PROTECT, related_name="+")  # what the reviewer saw
    reviewer = models.ForeignKey(User, models.PROTECT, related_name="+")
    outcome = models.CharField(max_length=10, choices=Outcome)
    reason = models.CharField(_("reason"), max_length=1000, blank=True)
    faults = models.JSONField(default=list)
    legibility = models.CharField(_("legibility"), max_length=12, choices=Legibility, blank=True)
    seconds = models.FloatField(null=True)  # from the reviewer's opening the page
    created = models.DateTimeField(default=timezone.now)

    scope = Scope(STAFF, site="capture__site")
    objects = Scoped["Review"].as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"review {self.pk}"


class Claim(models.Model):
    """The queues hand this page to no one else until the claim lapses."""

    capture = models.OneToOneField(Capture, models.CASCADE, related_name="claim")
    holder = models.ForeignKey(User, models.CASCADE, related_name="+")
    since = models.DateTimeField(default=timezone.now)
    until = models.DateTimeField()

    def __str__(self) -> str:
        return f"claim on capture {self.capture_id}"


class Spot(models.Model):
    """A word that the machine accepted, drawn at random for a person to judge."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="spots")
    capture = models.ForeignKey(Capture, models.PROTECT, related_name="+")
    version = models.ForeignKey(Version, models.PROTECT, related_name="+")
    word = models.CharField(max_length=60)
    right = models.BooleanField(null=True)
    judge = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    scope = OF_PAGES
    objects = OfPages.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"spot {self.pk}"
