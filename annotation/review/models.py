from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.truth.models import Version
from collection.core.access import STAFF, Scope, Scoped
from collection.core.models import User
from collection.intake.models import Capture


class Outcome(models.TextChoices):
    ACCEPT = "accept", _("Accepted")
    RESCAN = "rescan", _("To scan again")
    REWRITE = "rewrite", _("To write again")


class Review(models.Model):
    """One decision on one scan."""

    capture = models.ForeignKey(Capture, models.PROTECT, related_name="reviews")
    version = models.ForeignKey(Version, models.PROTECT, related_name="+")  # what the reviewer saw
    reviewer = models.ForeignKey(User, models.PROTECT, related_name="+")
    outcome = models.CharField(max_length=10, choices=Outcome)
    reason = models.CharField(_("reason"), max_length=1000, blank=True)
    created = models.DateTimeField(default=timezone.now)

    scope = Scope(STAFF, site="capture__site")
    objects = Scoped["Review"].as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"review {self.pk}"
