from typing import Self

import msgspec
from django.db import models
from django.db.models import Count, Exists, OuterRef, Q, Subquery
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from collection.campaigns.models import Campaign, PromptPage
from collection.core.access import Role, Scope, Scoped
from collection.scribes.models import Scribe
from handwriting.forms.layout import Layout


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


TO_WRITE = (AssignmentState.ASSIGNED, AssignmentState.REWRITE)
OUTSTANDING = (*TO_WRITE, AssignmentState.RESCAN)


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
    created = models.DateTimeField(default=timezone.now)

    scope = Scope((Role.COORDINATOR,), site="scribe__site", owner="scribe__account")
    objects = Kits.as_manager()

    class Meta:
        ordering = ["-id"]
        verbose_name = _("kit")

    def __str__(self) -> str:
        return f"K{self.pk:04d}"

    @property
    def past_due(self) -> bool:
        return self.due < timezone.localdate()


class Assignment(models.Model):
    """One prompt page for one scribe, with its writing conditions."""

    kit = models.ForeignKey(Kit, models.PROTECT, related_name="assignments")
    scribe = models.ForeignKey(Scribe, models.PROTECT, related_name="assignments")  # the kit's, for the constraint
    prompt_page = models.ForeignKey(PromptPage, models.PROTECT, related_name="assignments")
    implement = models.CharField(_("implement"), max_length=10, choices=Implement, default=Implement.PEN)
    paper = models.CharField(_("paper"), max_length=10, choices=Paper, default=Paper.UNLINED)
    speed = models.CharField(_("speed"), max_length=10, choices=Speed, default=Speed.NORMAL)
    state = models.CharField(
        _("state"), max_length=12, choices=AssignmentState, default=AssignmentState.ASSIGNED, db_index=True
    )
    note = models.TextField(blank=True)  # why it was last sent back, for the scribe

    transitions = {
        "submitted": (OUTSTANDING, AssignmentState.SUBMITTED),
        "withdrawn": ([AssignmentState.SUBMITTED], AssignmentState.ASSIGNED),
        "accepted": ([AssignmentState.SUBMITTED], AssignmentState.ACCEPTED),
        "rescan_asked": ([AssignmentState.SUBMITTED], AssignmentState.RESCAN),
        "rewrite_asked": ([AssignmentState.SUBMITTED], AssignmentState.REWRITE),
        "reopened": ([AssignmentState.ACCEPTED], AssignmentState.SUBMITTED),
        "cancelled": (OUTSTANDING, AssignmentState.CANCELLED),
    }
    scope = Kit.scope
    objects = Scoped["Assignment"].as_manager()

    class Meta:
        ordering = ["id"]
        verbose_name = _("assignment")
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

    @property
    def conditions(self) -> str:
        return " · ".join([self.get_implement_display(), self.get_paper_display(), self.get_speed_display()])

    @property
    def sheet(self) -> "Sheet":
        """The one to write on now."""
        return next(sheet for sheet in self.sheets.all() if not sheet.void)


class Sheet(models.Model):
    """One piece of paper. Its layout is kept, so that it can be read back whatever is printed later."""

    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="sheets")
    serial = models.CharField(max_length=11, unique=True)
    content = models.JSONField()
    void = models.BooleanField(default=False)  # a rewrite has replaced it

    scope = Scope((Role.COORDINATOR,), site="assignment__scribe__site", owner="assignment__scribe__account")
    objects = Scoped["Sheet"].as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment"], condition=Q(void=False), name="one_sheet_to_write_on")
        ]

    def __str__(self) -> str:
        return self.serial

    @property
    def layout(self) -> Layout:
        return msgspec.convert(self.content, Layout)
