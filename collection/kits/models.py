from typing import Self

import msgspec
from django.db import models
from django.db.models import Count, Exists, OuterRef, Q, Subquery
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from collection.campaigns.models import UNRELEASED, Campaign, Form, Kind, PromptPage
from collection.core.access import Role, Scope, Scoped
from collection.core.models import Site, User
from collection.scribes.models import Scribe
from handwriting.forms.layout import Layout
from handwriting.page import Prompt
from handwriting.text.prompts import as_paragraphs


class Implement(models.TextChoices):
    PEN = "pen", _("Ballpoint pen")
    PENCIL = "pencil", _("Pencil")


class Paper(models.TextChoices):
    UNLINED = "unlined", _("Unlined paper")
    LINED = "lined", _("Lined paper")


class Speed(models.TextChoices):
    NORMAL = "normal", _("Normal speed")
    FAST = "fast", _("Fast")
    CAREFUL = "careful", _("Careful")


class AssignmentState(models.TextChoices):
    ASSIGNED = "assigned", _("To write")
    SUBMITTED = "submitted", _("In review")
    RESCAN = "rescan", _("To scan again")
    REWRITE = "rewrite", _("To write again")
    ACCEPTED = "accepted", _("Accepted")
    CANCELLED = "cancelled", _("Cancelled")


class Fault(models.TextChoices):
    """A reviewer's checklist."""

    INCOMPLETE = "incomplete", _("Some of the text is missing")
    LINE_BREAKS = "line_breaks", _("The lines do not follow the prompt's")
    TYPOS = "typos", _("Too many words are miscopied")
    CONDITIONS = "conditions", _("The pen, paper or speed is not the one asked for")
    ILLEGIBLE = "illegible", _("The writing cannot be read")
    PERSONAL = "personal", _("A name or other personal detail is on the page")
    CROPPED = "cropped", _("Part of the page is cut off in the scan")
    SCAN = "scan", _("The scan is blurred, too dark or too coarse")


TO_WRITE = (AssignmentState.ASSIGNED, AssignmentState.REWRITE)
OUTSTANDING = (*TO_WRITE, AssignmentState.RESCAN)
IN_TOTALS = ~Q(state=AssignmentState.CANCELLED) & ~Q(kind__in=UNRELEASED)  # assignments that count as progress


class Kits(Scoped["Kit"]):
    def outstanding(self) -> Self:
        return self.filter(Exists(Assignment.objects.filter(kit=OuterRef("pk"), state__in=OUTSTANDING)))

    def overdue(self) -> Self:
        return self.outstanding().filter(due__lt=timezone.localdate())

    def with_progress(self) -> Self:
        """Subqueries, and not a join, so that only the kits on the page shown are counted."""
        own = Assignment.objects.filter(kit=OuterRef("pk")).order_by().values("kit")

        def counted(wanted: Q) -> Subquery:
            return Subquery(own.annotate(count=Count("pk", filter=wanted)).values("count"))

        return self.annotate(
            page_count=counted(~Q(state=AssignmentState.CANCELLED)),
            outstanding_count=counted(Q(state__in=OUTSTANDING)),
            accepted_count=counted(Q(state=AssignmentState.ACCEPTED)),
        )


class Kit(models.Model):
    """Pages that are handed to a scribe together."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="kits", verbose_name=_("campaign"))
    scribe = models.ForeignKey(Scribe, models.PROTECT, related_name="kits", verbose_name=_("scribe"))
    due = models.DateField(_("due date"))
    reminded = models.DateField(null=True)
    created = models.DateTimeField(default=timezone.now)

    scope = Scope((Role.COORDINATOR,), site="scribe__site", owner="scribe__account")
    objects = Kits.as_manager()

    class Meta:
        ordering = ["-id"]
        verbose_name = _("kit")

    def __str__(self) -> str:
        return f"K{self.pk:04d}"

    def get_absolute_url(self) -> str:
        return reverse("kit", args=[self.pk])

    @property
    def past_due(self) -> bool:
        return self.due < timezone.localdate()


class Assignment(models.Model):
    """One prompt page for one scribe, with its writing conditions."""

    kit = models.ForeignKey(Kit, models.PROTECT, related_name="assignments")
    scribe = models.ForeignKey(Scribe, models.PROTECT, related_name="assignments")  # the kit's, for the constraint
    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="+")  # the kit's, so that totals need no join
    prompt_page = models.ForeignKey(PromptPage, models.PROTECT, related_name="assignments")
    shared_page = models.ForeignKey(PromptPage, models.PROTECT, null=True, related_name="+")  # on the same sheet
    shared_first = models.BooleanField(default=False)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.TEXT)  # its document's
    partition = models.CharField(max_length=5, blank=True)  # empty in a split by writer
    page_mills = models.BigIntegerField(default=0)  # the site's rate when it was assigned
    currency = models.CharField(max_length=3, blank=True)
    implement = models.CharField(_("implement"), max_length=10, choices=Implement, default=Implement.PEN)
    paper = models.CharField(_("paper"), max_length=10, choices=Paper, default=Paper.UNLINED)
    speed = models.CharField(_("speed"), max_length=10, choices=Speed, default=Speed.NORMAL)
    state = models.CharField(
        _("state"), max_length=12, choices=AssignmentState, default=AssignmentState.ASSIGNED, db_index=True
    )
    note = models.TextField(blank=True)  # why it was last sent back, for the scribe
    faults = models.JSONField(default=list)  # the same, as `Fault`s, which are shown in the scribe's language
    observed = models.JSONField(default=dict)  # the conditions that a reviewer saw, where they differ
    assigned_on = models.DateField(default=timezone.localdate)
    submitted_on = models.DateField(null=True)
    accepted_on = models.DateField(null=True)

    dates = {"submitted": "submitted_on", "accepted": "accepted_on"}
    transitions = {
        "submitted": (OUTSTANDING, AssignmentState.SUBMITTED),
        "withdrawn": ([AssignmentState.SUBMITTED], AssignmentState.ASSIGNED),
        "accepted": ([AssignmentState.SUBMITTED], AssignmentState.ACCEPTED),
        "rescan_asked": ([AssignmentState.SUBMITTED], AssignmentState.RESCAN),
        "rewrite_asked": ([AssignmentState.SUBMITTED], AssignmentState.REWRITE),
        "reopened": ([AssignmentState.ACCEPTED], AssignmentState.SUBMITTED),
        "cancelled": (OUTSTANDING, AssignmentState.CANCELLED),
        "declined": (TO_WRITE, AssignmentState.CANCELLED),
        "rejected": ([AssignmentState.SUBMITTED], AssignmentState.CANCELLED),
        "revived": ([AssignmentState.CANCELLED], AssignmentState.ASSIGNED),
        "reprinted": (OUTSTANDING, AssignmentState.ASSIGNED),
        "erased": (AssignmentState.values, AssignmentState.CANCELLED),
    }
    scope = Kit.scope
    objects = Scoped["Assignment"].as_manager()

    class Meta:
        ordering = ["id"]
        verbose_name = _("assignment")
        indexes = [  # A total that is grouped by an index's first fields reads no row, and sorts nothing.
            models.Index(fields=["kit", "state"]),
            models.Index(
                fields=["scribe", "campaign", "state", "kind", "partition", "implement", "paper", "speed"],
                condition=IN_TOTALS,
                name="totals_by_scribe",
            ),
            models.Index(
                fields=["campaign", "assigned_on", "submitted_on", "accepted_on", "state", "scribe"],
                condition=IN_TOTALS,
                name="totals_by_day",
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["scribe", "prompt_page"],
                condition=~Q(state=AssignmentState.CANCELLED),
                name="a_scribe_copies_a_page_once",
            )
        ]

    def __str__(self) -> str:
        """Source document, page and scribe, as MADCAT names its files."""
        return f"{self.prompt_page}_{self.scribe}"

    def get_absolute_url(self) -> str:
        return reverse("kit", args=[self.kit_id])

    @property
    def prompt_pages(self) -> list[PromptPage]:
        """As they stand on the sheet."""
        pages = [self.prompt_page, *([self.shared_page] if self.shared_page else [])]
        return pages[::-1] if self.shared_first else pages

    @property
    def prompt(self) -> Prompt:
        if self.kind in (Kind.SHARED, Kind.TASK) or (
            self.kind == Kind.TEXT and self.kit.campaign.form == Form.PARAGRAPHS
        ):
            return as_paragraphs([page.prompt for page in self.prompt_pages])
        return self.prompt_page.prompt

    @property
    def fault_labels(self) -> list[str]:
        return [str(Fault(fault).label) for fault in self.faults]

    @property
    def to_write(self) -> bool:
        return self.state in TO_WRITE

    @property
    def conditions(self) -> str:
        return " · ".join([self.get_implement_display(), self.get_paper_display(), self.get_speed_display()])

    @property
    def sheet(self) -> Sheet:
        """The one to write on now."""
        return next(sheet for sheet in self.sheets.all() if not sheet.void and not sheet.spare_of_id)


class Sheets(Scoped["Sheet"]):
    def visible_to(self, user: User) -> Self:
        own = super().visible_to(user)
        return own | self.filter(spare_of=user.site_id) if user.role == Role.COORDINATOR and user.is_active else own

    def unused_for(self, user: User) -> Self:
        """Spares, with the newest first."""
        return self.visible_to(user).filter(assignment=None).order_by("-id")


class Sheet(models.Model):
    """One piece of paper. Its layout is kept, so that it can be read back whatever is printed later."""

    assignment = models.ForeignKey(
        Assignment, models.PROTECT, null=True, related_name="sheets"
    )  # none for an unused spare
    spare_of = models.ForeignKey(Site, models.PROTECT, null=True, related_name="+")
    serial = models.CharField(max_length=11, unique=True)
    content = models.JSONField()
    printed = models.BooleanField(default=False)  # kept only for spares
    void = models.BooleanField(default=False)  # a rewrite or a reprint has replaced it

    scope = Scope((Role.COORDINATOR,), site="assignment__scribe__site", owner="assignment__scribe__account")
    objects = Sheets.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["assignment"], condition=Q(void=False, spare_of=None), name="one_sheet_to_write_on"
            )
        ]

    def __str__(self) -> str:
        return self.serial

    @property
    def layout(self) -> Layout:
        return msgspec.convert(self.content, Layout)
