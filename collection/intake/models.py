from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from collection.campaigns.models import Kind
from collection.core.access import STAFF, Role, Scope, Scoped
from collection.core.models import Site, StoredFile, User
from collection.kits.models import Assignment, Sheet


class Upload(models.Model):
    """Files that were sent together. A manager's upload has no site: each page takes that of its sheet."""

    site = models.ForeignKey(Site, models.PROTECT, null=True, related_name="+")
    uploader = models.ForeignKey(User, models.PROTECT, related_name="+")
    created = models.DateTimeField(default=timezone.now)

    scope = Scope((Role.COORDINATOR,), owner="uploader")
    objects = Scoped["Upload"].as_manager()

    class Meta:
        ordering = ["-id"]
        verbose_name = _("upload")

    def __str__(self) -> str:
        return f"U{self.pk:04d}"

    def get_absolute_url(self) -> str:
        return reverse("upload", args=[self.pk])

    @property
    def busy(self) -> bool:
        """Whether workers still have something to do for it."""
        return self.files.filter(Q(state=FileState.WAITING) | Q(captures__state__in=IN_HAND)).exists()


class FileState(models.TextChoices):
    WAITING = "waiting", _("Waiting")
    SPLIT = "split", _("Read")
    REFUSED = "refused", _("Refused")


class UploadedFile(models.Model):
    """A bundle or a zip is stored only until all that it holds is safe."""

    upload = models.ForeignKey(Upload, models.PROTECT, related_name="files")
    name = models.CharField(max_length=255)
    stored = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="+")
    assignment = models.ForeignKey(Assignment, models.PROTECT, null=True, related_name="+")  # if the sender named it
    sha256 = models.CharField(max_length=64, blank=True, db_index=True)  # which outlasts `stored`
    size = models.BigIntegerField(default=0)
    depth = models.PositiveSmallIntegerField(default=0)  # the zips that it came in
    state = models.CharField(max_length=10, choices=FileState, default=FileState.WAITING)
    page_count = models.PositiveIntegerField(default=0)
    reason = models.JSONField(null=True)  # a `Message`

    transitions = {
        "split": ([FileState.WAITING, FileState.REFUSED], FileState.SPLIT),
        "refused": ([FileState.WAITING, FileState.REFUSED], FileState.REFUSED),
    }
    scope = Scope((Role.COORDINATOR,), site="upload__site", owner="upload__uploader")
    objects = Scoped["UploadedFile"].as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"file {self.pk}"

    @property
    def site_id(self) -> int | None:
        return self.upload.site_id


class Transfer(models.Model):
    """A file that is arriving in pieces, by the tus protocol. Its bytes so far are on the web server's disk."""

    upload = models.ForeignKey(Upload, models.PROTECT, related_name="transfers")
    name = models.CharField(max_length=255)
    length = models.BigIntegerField()
    fingerprint = models.CharField(max_length=200, blank=True, db_index=True)  # the client's, to find it again by
    file = models.OneToOneField(UploadedFile, models.PROTECT, null=True, related_name="+")  # once it is whole
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"transfer {self.pk}"


class Medium(models.TextChoices):
    SCAN = "scan", _("Scan")
    INK = "ink", _("Digital ink")


class CaptureState(models.TextChoices):
    RECEIVED = "received", _("Being matched")
    UNMATCHED = "unmatched", _("Needs a person")
    MATCHED = "matched", _("Finding words")
    READY = "ready", _("To review")
    ACCEPTED = "accepted", _("Accepted")
    RETURNED = "returned", _("Sent back")
    SUPERSEDED = "superseded", _("Another scan counts")
    REPEAT = "repeat", _("Sent before")
    DISCARDED = "discarded", _("Discarded")
    UNREADABLE = "unreadable", _("Unreadable")


IN_HAND = (CaptureState.RECEIVED, CaptureState.MATCHED)
UNDECIDED = (CaptureState.MATCHED, CaptureState.READY)


class Captures(Scoped["Capture"]):
    def visible_to(self, user: User) -> Self:
        """A page that is matched to no sheet may be anything, a signed form included, so QC staff never see it.

        Nor do they see a page of personal details. A scribe sees what they sent.
        """
        rows = super().visible_to(user)
        if user.coordinates or user.role == Role.SCRIBE:
            return rows
        return rows.filter(assignment__kind__in=[kind for kind in Kind.values if kind != Kind.PERSONAL])

    def named(self) -> Self:
        """With what it takes to name each, fetched only for the rows that are shown."""
        return self.prefetch_related("assignment__scribe", "assignment__prompt_page__document__campaign")


class Capture(models.Model):
    """One uploaded page. Its original never changes: how it is turned and straightened is data."""

    file = models.ForeignKey(UploadedFile, models.PROTECT, related_name="captures")
    number = models.PositiveIntegerField()  # in its file, from 1
    site = models.ForeignKey(Site, models.PROTECT, null=True, related_name="+")
    original = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="+")
    state = models.CharField(_("state"), max_length=12, choices=CaptureState, default=CaptureState.RECEIVED)
    reason = models.JSONField(null=True)  # a `Message`: why it is not matched
    sheet = models.ForeignKey(Sheet, models.PROTECT, null=True, related_name="captures")
    assignment = models.ForeignKey(Assignment, models.PROTECT, null=True, related_name="captures")  # the sheet's
    quarter_turns = models.PositiveSmallIntegerField(default=0)  # clockwise, for a page with no code
    corners = models.JSONField(null=True)  # where a person put the paper's, in the picture's pixels
    medium = models.CharField(max_length=4, choices=Medium, default=Medium.SCAN)
    part = models.PositiveSmallIntegerField(default=0)  # from 1 for the pages that go on from the first
    coded = models.ForeignKey(Sheet, models.PROTECT, null=True, related_name="+")  # whose code it shows, matched or not
    checks = models.JSONField(default=list)  # `Message`s: what is wrong with the scan
    likely = models.JSONField(default=list)  # with no code: the prompt pages that it reads most like, and how much
    registration = models.JSONField(null=True)
    thumbnail = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="+")
    preview = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="+")
    image = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="+")  # straightened, at full size

    _STUCK = (CaptureState.RECEIVED, CaptureState.UNREADABLE)  # a job that gave up may be tried again
    transitions = {
        "matched": (_STUCK, CaptureState.MATCHED),
        "unmatched": (_STUCK, CaptureState.UNMATCHED),
        "unreadable": (_STUCK, CaptureState.UNREADABLE),
        "repeated": (_STUCK, CaptureState.REPEAT),
        "attached": ([CaptureState.UNMATCHED], CaptureState.RECEIVED),
        "recalled": ([CaptureState.RECEIVED], CaptureState.UNMATCHED),
        "detached": (UNDECIDED, CaptureState.UNMATCHED),
        "discarded": ([CaptureState.UNMATCHED, *_STUCK], CaptureState.DISCARDED),
        "filed": (_STUCK, CaptureState.ACCEPTED),
        "restored": (
            [CaptureState.DISCARDED, CaptureState.SUPERSEDED, CaptureState.RETURNED],
            CaptureState.UNMATCHED,
        ),
        "segmented": ([CaptureState.MATCHED], CaptureState.READY),
        "accepted": ([CaptureState.READY], CaptureState.ACCEPTED),
        "returned": ([CaptureState.READY], CaptureState.RETURNED),
        "superseded": ((*_STUCK, *UNDECIDED), CaptureState.SUPERSEDED),
        "reopened": ([CaptureState.ACCEPTED], CaptureState.READY),
    }
    scope = Scope(STAFF, owner="file__upload__uploader")
    objects = Captures.as_manager()

    class Meta:
        ordering = ["id"]
        verbose_name = _("page")
        indexes = [models.Index(fields=["state", "site"])]
        constraints = [
            models.UniqueConstraint(fields=["file", "number"], name="one_capture_a_page"),
            models.UniqueConstraint(
                fields=["assignment", "medium", "part"],
                condition=Q(state=CaptureState.ACCEPTED),
                name="one_capture_counts",
            ),
        ]

    def __str__(self) -> str:
        return str(self.assignment or f"C{self.pk:05d}")

    def get_absolute_url(self) -> str:
        return reverse("capture", args=[self.pk])

    def rivals(self) -> Captures:
        """The assignment's other captures of the same page, of which only one can count."""
        same = Capture.objects.all().filter(assignment=self.assignment_id or 0, medium=self.medium, part=self.part)
        return same.exclude(pk=self.pk)

    def can(self, event: str) -> bool:
        return self.state in self.transitions[event][0]
