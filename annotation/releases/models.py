from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.truth.models import Version
from collection.campaigns.models import Campaign
from collection.core.access import Scoped
from collection.core.models import StoredFile
from collection.kits.models import Assignment
from collection.scribes.models import Use

DATA_SHEET = "docs/datasheet.html"


class ReleaseState(models.TextChoices):
    BUILDING = "building", _("Being built")
    READY = "ready", _("Ready")
    FAILED = "failed", _("Failed")
    WITHDRAWN = "withdrawn", _("Withdrawn")


class Format(models.TextChoices):
    MADCAT = "madcat", _("MADCAT XML")
    GEDI = "gedi", _("GEDI")
    PAGE = "page", _("PAGE 2019")
    PAGE2013 = "page2013", _("PAGE 2013")
    ALTO = "alto", _("ALTO 4")
    KHATT = "khatt", _("KHATT: pages, paragraphs and lines")
    INKML = "inkml", _("InkML")
    UNIPEN = "unipen", _("UNIPEN")
    LINES = "lines", _("Line images, for Hugging Face")
    WORDS = "words", _("Word images, for Hugging Face")
    CHARACTERS = "characters", _("Character images, for Hugging Face")
    KRAKEN = "kraken", _("Line images, for kraken")


def only_madcat() -> list[str]:
    return [Format.MADCAT.value]


class Release(models.Model):
    """The pages of a campaign that were accepted at one moment. Only managers see it."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="releases", verbose_name=_("campaign"))
    number = models.PositiveIntegerField()
    state = models.CharField(max_length=10, choices=ReleaseState, default=ReleaseState.BUILDING)
    page_count = models.PositiveIntegerField()
    pages_built = models.PositiveIntegerField(default=0)
    size = models.BigIntegerField(default=0)  # bytes, in all its formats
    use = models.CharField(_("use"), max_length=12, choices=Use, default=Use.RESEARCH)
    formats = models.JSONField(default=only_madcat)
    holds_back_eval = models.BooleanField(default=False)
    with_baselines = models.BooleanField(default=False)
    delivery = models.PositiveIntegerField(
        default=0
    )  # its own number, or that of the first release that it stands in for
    replaces = models.OneToOneField("self", models.PROTECT, null=True, related_name="successor")
    facts = models.JSONField(
        default=dict
    )  # what was frozen beside the pages: the licence, the writers' traits, the audit
    left_out = models.JSONField(default=dict)  # accepted pages that it does not hold, by the reason
    reason = models.JSONField(null=True)  # a `Message`: the check that it failed
    created = models.DateTimeField(default=timezone.now)

    transitions = {
        "built": ([ReleaseState.BUILDING, ReleaseState.FAILED], ReleaseState.READY),
        "failed": ([ReleaseState.BUILDING, ReleaseState.FAILED], ReleaseState.FAILED),
        "withdrawn": (ReleaseState.values, ReleaseState.WITHDRAWN),
    }
    objects = Scoped["Release"].as_manager()

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["campaign", "number"], name="one_release_a_number")]

    def __str__(self) -> str:
        return f"{self.campaign.slug}-r{self.number}"

    def get_absolute_url(self) -> str:
        return reverse("release", args=[self.pk])


class ReleasePage(models.Model):
    """What a release froze of one page. It stays so if the page is later reopened or attached elsewhere."""

    release = models.ForeignKey(Release, models.PROTECT, related_name="pages")
    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="+")
    name = models.CharField(max_length=150, default="")
    version = models.ForeignKey(Version, models.PROTECT, null=True, related_name="+")  # none once it is erased
    registration = models.JSONField(null=True)
    metadata = models.JSONField(default=dict)  # the attributes of its document
    elsewhere = models.JSONField(default=list)  # the tokens that are on another of the assignment's sheets
    key = models.CharField(max_length=64, default="", db_index=True)  # a hash of all that its files depend on
    summary = models.JSONField(null=True)  # for the statistics, once its files are made

    class Meta:
        constraints = [models.UniqueConstraint(fields=["release", "name"], name="a_page_once_a_release")]

    def __str__(self) -> str:
        return self.name


class ReleaseFile(models.Model):
    """A range of a stored file. Releases share those that did not change between them."""

    release = models.ForeignKey(Release, models.PROTECT, related_name="files", db_index=False)
    page = models.ForeignKey(ReleasePage, models.PROTECT, null=True, related_name="files")
    format = models.CharField(max_length=12, default=Format.MADCAT)
    path = models.CharField(max_length=250)
    stored = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")  # which holds nothing of another scribe's
    offset = models.BigIntegerField(default=0)
    size = models.BigIntegerField(default=0)
    crc = models.BigIntegerField(default=0)
    sha256 = models.CharField(max_length=64, default="")

    class Meta:
        ordering = ["path"]
        constraints = [models.UniqueConstraint(fields=["release", "format", "path"], name="one_file_a_path")]

    def __str__(self) -> str:
        return self.path
