from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.truth.models import Version
from collection.campaigns.models import Campaign
from collection.core.access import Scoped
from collection.core.models import StoredFile
from collection.kits.models import Assignment


class ReleaseState(models.TextChoices):
    BUILDING = "building", _("Being built")
    READY = "ready", _("Ready")
    FAILED = "failed", _("Failed")


class Release(models.Model):
    """The pages of a campaign that were accepted at one moment. Only managers see it."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="releases", verbose_name=_("campaign"))
    number = models.PositiveIntegerField()
    state = models.CharField(max_length=10, choices=ReleaseState, default=ReleaseState.BUILDING)
    page_count = models.PositiveIntegerField()
    pages_built = models.PositiveIntegerField(default=0)
    size = models.BigIntegerField(default=0)  # bytes
    created = models.DateTimeField(default=timezone.now)

    transitions = {
        "built": ([ReleaseState.BUILDING, ReleaseState.FAILED], ReleaseState.READY),
        "failed": ([ReleaseState.BUILDING, ReleaseState.FAILED], ReleaseState.FAILED),
    }
    objects = Scoped["Release"].as_manager()

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["campaign", "number"], name="one_release_a_number")]

    def __str__(self) -> str:
        return f"{self.campaign.slug}-r{self.number}"


class ReleasePage(models.Model):
    """What a release froze of one page. It stays so if the page is later reopened or attached elsewhere."""

    release = models.ForeignKey(Release, models.PROTECT, related_name="pages")
    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="+")
    version = models.ForeignKey(Version, models.PROTECT, related_name="+")
    registration = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["release", "assignment"], name="a_page_once_a_release")]

    def __str__(self) -> str:
        return str(self.assignment)


class ReleaseFile(models.Model):
    """Releases share the files that did not change between them."""

    release = models.ForeignKey(Release, models.PROTECT, related_name="files")
    path = models.CharField(max_length=200)
    stored = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["path"]
        constraints = [models.UniqueConstraint(fields=["release", "path"], name="one_file_a_path")]

    def __str__(self) -> str:
        return self.path
