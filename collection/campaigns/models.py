import msgspec
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from collection.core.access import EVERY_SITE, STAFF, Role, Scope, Scoped
from collection.core.models import StoredFile
from handwriting.forms.layout import MAX_LINES
from handwriting.page import Prompt


class PaperSize(models.TextChoices):
    A4 = "a4", _("A4")
    LETTER = "letter", _("US Letter")


class Partition(models.TextChoices):
    TRAIN = "train", _("Train")
    DEV = "dev", _("Dev")
    EVAL = "eval", _("Eval")


def between(least: int, most: int) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(least), MaxValueValidator(most)]


class Campaign(models.Model):
    """One corpus in the making. The defaults are MADCAT's."""

    name = models.CharField(_("name"), max_length=100)
    slug = models.CharField(
        _("short name"),
        max_length=30,
        unique=True,
        validators=[RegexValidator(r"\A[a-z0-9][a-z0-9-]*\Z", _("Use only small Latin letters, digits and hyphens."))],
        help_text=_("It starts the name of each released file, as in news-2027."),
    )
    language = models.CharField(
        _("language"),
        max_length=20,
        default="ar",
        validators=[RegexValidator(r"\A[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*\Z", _("Give a code such as ar, fa or en."))],
        help_text=_("The code of the texts' language, such as ar, fa, ur or en."),
    )
    paper_size = models.CharField(_("paper size"), max_length=10, choices=PaperSize, default=PaperSize.A4)
    words_per_line = models.PositiveSmallIntegerField(_("words a line"), default=5, validators=between(1, 12))
    lines_per_page = models.PositiveSmallIntegerField(_("lines a page"), default=25, validators=between(1, MAX_LINES))
    scribes_per_page = models.PositiveSmallIntegerField(
        _("scribes a page"),
        default=5,
        validators=between(1, 5000),
        help_text=_("How many scribes copy each page, at most."),
    )
    created = models.DateTimeField(default=timezone.now)

    scope = Scope(STAFF, site=EVERY_SITE)
    objects = Scoped["Campaign"].as_manager()

    class Meta:
        ordering = ["-id"]
        verbose_name = _("campaign")

    def __str__(self) -> str:
        return self.name


class Document(models.Model):
    """A source text. Its partition is fixed before anyone writes it."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="documents")
    number = models.PositiveIntegerField()
    title = models.CharField(_("title"), max_length=255)
    partition = models.CharField(
        _("partition"),
        max_length=5,
        choices=Partition,
        default=Partition.TRAIN,
        help_text=_("Which split of the release its pages go to. It cannot be changed later."),
    )
    original = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")
    fingerprint = models.CharField(max_length=64)  # of its words, however they were encoded and spaced
    created = models.DateTimeField(default=timezone.now)

    scope = Scope((Role.COORDINATOR,), site=EVERY_SITE)
    objects = Scoped["Document"].as_manager()

    class Meta:
        ordering = ["campaign_id", "number"]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "number"], name="one_document_a_number"),
            models.UniqueConstraint(fields=["campaign", "fingerprint"], name="no_text_twice"),
        ]

    def __str__(self) -> str:
        return f"{self.campaign.slug}-{self.number:04d}"


class PromptPage(models.Model):
    """Frozen text, broken into the lines that each scribe is to copy."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="pages")
    number = models.PositiveIntegerField()
    content = models.JSONField()
    line_count = models.PositiveIntegerField()
    token_count = models.PositiveIntegerField()

    scope = Document.scope
    objects = Scoped["PromptPage"].as_manager()

    class Meta:
        ordering = ["document_id", "number"]
        constraints = [models.UniqueConstraint(fields=["document", "number"], name="one_page_a_number")]

    def __str__(self) -> str:
        return f"{self.document}_{self.number}"

    @property
    def prompt(self) -> Prompt:
        return msgspec.convert(self.content, Prompt)
