from typing import Any

import msgspec
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.urls import reverse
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


class Preset(models.TextChoices):
    MADCAT = "madcat", _("MADCAT: several scribes copy each page, line for line")
    KHATT = "khatt", _("KHATT: each scribe fills in one form of four pages")
    ALTECONDB = "altecondb", _("AltecOnDB: strips of text chosen for coverage, for digital pens")


class Form(models.TextChoices):
    PROMPT = "prompt", _("A prompt and a writing sheet")
    PARAGRAPHS = "paragraphs", _("Four pages: details, paragraphs and free writing")
    STRIPS = "strips", _("Seven strips, each under its printed line")


class SplitBy(models.TextChoices):
    TEXT = "text", _("By text: each text has its partition")
    WRITER = "writer", _("By writer, balanced over their traits")


class Verification(models.TextChoices):
    NONE = "none", _("None")
    SAMPLE = "sample", _("A sample of the pages")
    DOUBTFUL = "doubtful", _("Doubtful words only")
    DOUBLE = "double", _("Two full passes, by different people")


class Kind(models.TextChoices):
    TEXT = "text", _("Text to copy")
    SHARED = "shared", _("Fixed paragraph, which every scribe copies")
    TASK = "task", _("Task for free writing")
    GRID = "grid", _("Isolated letters and digits")
    SAMPLE = "sample", _("Sample page for screening")
    PERSONAL = "personal", _("Page of personal details")


UNRELEASED = (Kind.SAMPLE, Kind.PERSONAL)  # nor are they paid for


def percent(label: Any, default: int = 0) -> Any:
    return models.PositiveSmallIntegerField(label, default=default, validators=between(0, 100))


def between(least: int, most: int) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(least), MaxValueValidator(most)]


class Campaign(models.Model):
    """One corpus in the making. A preset gives its settings their first values."""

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
    tokens_per_page = models.PositiveSmallIntegerField(
        _("words a page, at most"), null=True, blank=True, validators=between(1, 400)
    )
    preset = models.CharField(_("preset"), max_length=12, choices=Preset, blank=True)
    form = models.CharField(_("form"), max_length=12, choices=Form, default=Form.PROMPT)
    split_by = models.CharField(_("split"), max_length=8, choices=SplitBy, default=SplitBy.TEXT)
    deadline = models.DateField(_("deadline"), null=True, blank=True)
    pencil_share = percent(_("pencil, %"))
    lined_share = percent(_("lined paper, %"))
    fast_share = percent(_("fast writing, %"))
    careful_share = percent(_("careful writing, %"))
    pages_per_kit = models.PositiveSmallIntegerField(_("pages a kit"), default=5, validators=between(1, 100))
    open_kits = models.PositiveSmallIntegerField(
        _("kits that a scribe may hold at once"), default=10, validators=between(1, 100)
    )
    days_to_write = models.PositiveSmallIntegerField(_("days to write a kit"), default=14, validators=between(1, 365))
    return_after = models.PositiveSmallIntegerField(
        _("days overdue before pages return to the pool"),
        null=True,
        blank=True,
        validators=between(1, 365),
        help_text=_("Leave it empty to return them only by hand."),
    )
    waits_for_validation = models.BooleanField(_("no new kit until the last pages are reviewed"), default=False)
    needs_screening = models.BooleanField(_("scribes must pass screening"), default=False)
    least_dpi = models.PositiveSmallIntegerField(
        _("resolution to ask for, dpi"), default=300, validators=between(100, 1200)
    )
    verification = models.CharField(_("verification"), max_length=10, choices=Verification, default=Verification.NONE)
    sample_share = percent(_("pages in the sample, %"), 10)
    targets = models.JSONField(default=dict, blank=True)  # the percent of scribes wanted, by keys like gender_female
    licence = models.TextField(_("licence of the releases"), max_length=50_000, blank=True)
    created = models.DateTimeField(default=timezone.now)

    scope = Scope(STAFF, site=EVERY_SITE)
    objects = Scoped["Campaign"].as_manager()

    class Meta:
        ordering = ["-id"]
        verbose_name = _("campaign")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("campaign", args=[self.pk])


class Quota(models.Model):
    """The plan for one partition. What is left empty has no limit."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="quotas")
    partition = models.CharField(max_length=5, choices=Partition)
    pages = models.PositiveIntegerField(_("prompt pages"), null=True, blank=True, validators=between(0, 10**6))
    tokens_per_page = models.PositiveSmallIntegerField(
        _("words a page, at most"), null=True, blank=True, validators=between(1, 400)
    )
    scribes_per_page = models.PositiveSmallIntegerField(
        _("scribes a page"), null=True, blank=True, validators=between(1, 5000)
    )
    scribes = models.PositiveIntegerField(_("scribes"), null=True, blank=True, validators=between(1, 10**5))
    unexposed = models.PositiveIntegerField(_("of them unexposed"), null=True, blank=True, validators=between(0, 10**5))

    FIELDS = ["pages", "tokens_per_page", "scribes_per_page", "scribes", "unexposed"]

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["campaign", "partition"], name="one_quota_a_partition")]

    def __str__(self) -> str:
        return self.partition

    @property
    def copies(self) -> int:
        return self.scribes_per_page or self.campaign.scribes_per_page

    @property
    def handwritten(self) -> int | None:
        return None if self.pages is None else self.pages * self.copies


class ImportState(models.TextChoices):
    READING = "reading", _("Being read")
    PREVIEWED = "previewed", _("To confirm")
    SAVING = "saving", _("Being saved")
    SAVED = "saved", _("Saved")
    FAILED = "failed", _("Failed")


class TextImport(models.Model):
    """Files of text on their way in. A worker reads them, and nothing is saved until a manager has seen the preview."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="imports")
    state = models.CharField(max_length=10, choices=ImportState, default=ImportState.READING)
    options = models.JSONField()
    preview = models.JSONField(null=True)
    sources = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="+")  # what is to be saved, as JSON
    saved_count = models.PositiveIntegerField(default=0)
    created = models.DateTimeField(default=timezone.now)

    transitions = {
        "previewed": ([ImportState.READING, ImportState.FAILED], ImportState.PREVIEWED),
        "confirmed": ([ImportState.PREVIEWED], ImportState.SAVING),
        "saved": ([ImportState.SAVING, ImportState.FAILED], ImportState.SAVED),
        "failed": ([ImportState.READING, ImportState.SAVING, ImportState.FAILED], ImportState.FAILED),
    }
    objects = Scoped["TextImport"].as_manager()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"T{self.pk:04d}"

    def get_absolute_url(self) -> str:
        return reverse("text_import", args=[self.pk])

    @property
    def busy(self) -> bool:
        return self.state in (ImportState.READING, ImportState.SAVING)


class ImportFile(models.Model):
    batch = models.ForeignKey(TextImport, models.CASCADE, related_name="files")
    role = models.CharField(max_length=12)  # files, translations or document_ids
    name = models.CharField(max_length=255)
    stored = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["id"]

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
        help_text=_("Which split of the release its pages go to. It is fixed once a page is in a kit."),
    )
    kind = models.CharField(_("kind"), max_length=10, choices=Kind, default=Kind.TEXT)
    genre = models.CharField(_("genre"), max_length=100, blank=True)
    topic = models.CharField(_("topic"), max_length=100, blank=True)
    source = models.CharField(_("source"), max_length=500, blank=True)
    licence = models.CharField(_("licence"), max_length=500, blank=True)
    original = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="+")  # or else it is in `batch`
    batch = models.ForeignKey(TextImport, models.PROTECT, null=True, related_name="documents")
    frozen = models.BooleanField(default=False)  # a scribe may have seen it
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

    def get_absolute_url(self) -> str:
        return reverse("document", args=[self.pk])


class Dropped(models.TextChoices):
    BY_HAND = "by_hand", _("Dropped")
    REPEATED = "repeated", _("Repeats other text")
    UNPRINTABLE = "unprintable", _("No font has one of its characters")


class Sentence(models.Model):
    """In the order of their ids, a document's sentences rebuild its source. Pages follow their `position`."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="sentences")
    position = models.PositiveIntegerField()
    text = models.TextField()  # with the white space after it
    translation = models.TextField(blank=True)
    fingerprint = models.BigIntegerField(null=True, db_index=True)  # none if it is too short to count as a repeat
    dropped = models.CharField(max_length=12, choices=Dropped, blank=True)

    scope = Document.scope
    objects = Scoped["Sentence"].as_manager()

    class Meta:
        ordering = ["document_id", "position"]

    def __str__(self) -> str:
        return f"sentence {self.pk}"


class PromptPage(models.Model):
    """Text, broken into the lines that each scribe is to copy. It is frozen with its document."""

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
