from typing import Any, NoReturn

from django.db import NotSupportedError, models
from django.db.models import Q, Sum
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from collection.core.access import Role, Scope, Scoped
from collection.core.models import Site, StoredFile, User
from collection.kits.models import Assignment
from collection.scribes.models import Scribe


class PayRun(models.Model):
    """A site pays each of its scribes what they are owed."""

    site = models.ForeignKey(Site, models.PROTECT, related_name="+", verbose_name=_("site"))
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created = models.DateTimeField(default=timezone.now)

    scope = Scope((Role.COORDINATOR,))
    objects = Scoped["PayRun"].as_manager()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"P{self.pk:04d}"

    def get_absolute_url(self) -> str:
        return reverse("pay_run", args=[self.pk])


class EntryKind(models.TextChoices):
    EARNING = "earning", _("Page")
    REVERSAL = "reversal", _("Changed review")
    PENALTY = "penalty", _("Penalty")
    CORRECTION = "correction", _("Correction")
    PAYMENT = "payment", _("Payment")


def _append_only() -> NoReturn:
    raise NotSupportedError("The ledger is only added to. Make a correction.")


class Ledger(Scoped["Entry"]):
    def balances(self, *keys: str) -> Any:
        """What is owed, as `owed`, for each currency and each value of the keys."""
        return self.order_by(*keys, "currency").values(*keys, "currency").annotate(owed=Sum("mills"))

    def update(self, **values: Any) -> int:
        """Erasure empties the reasons, which people typed."""
        return super().update(**values) if values == {"reason": ""} else _append_only()

    def delete(self) -> NoReturn:
        _append_only()


class Entry(models.Model):
    """A line of the ledger. What a scribe is owed is the sum of theirs, and goes with them to another site."""

    scribe = models.ForeignKey(Scribe, models.PROTECT, related_name="entries")
    kind = models.CharField(_("kind"), max_length=10, choices=EntryKind)
    mills = models.BigIntegerField()
    currency = models.CharField(max_length=3)
    assignment = models.ForeignKey(Assignment, models.PROTECT, null=True, related_name="entries")
    run = models.ForeignKey(PayRun, models.PROTECT, null=True, related_name="payments")
    reason = models.CharField(_("reason"), max_length=1000, blank=True)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)

    scope = Scope((Role.COORDINATOR,), site="scribe__site", owner="scribe__account")
    objects = Ledger.as_manager()

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["scribe", "currency", "mills"])]
        constraints = [
            models.UniqueConstraint(
                fields=["assignment"], condition=Q(kind=EntryKind.EARNING), name="one_earning_a_page"
            )
        ]

    def __str__(self) -> str:
        return f"E{self.pk:05d}"

    def save(self, **options: Any) -> None:
        super().save(**options) if self._state.adding else _append_only()

    def get_absolute_url(self) -> str:
        return reverse("ledger", query={"subject_id": self.scribe.subject_id})

    def delete(self, *arguments: Any, **options: Any) -> NoReturn:
        _append_only()

    @property
    def paid_mills(self) -> int:
        return -self.mills


class SpreadsheetState(models.TextChoices):
    BUILDING = "building", _("Being built")
    READY = "ready", _("Ready")
    FAILED = "failed", _("Failed")


class Spreadsheet(models.Model):
    """The ledger as a file. A worker writes it, since a long one takes longer than a browser waits."""

    site = models.ForeignKey(Site, models.PROTECT, null=True, blank=True, related_name="+", verbose_name=_("site"))
    subject_id = models.CharField(_("Subject id"), max_length=40, blank=True)
    kind = models.CharField(_("kind"), max_length=10, choices=EntryKind, blank=True)
    language = models.CharField(max_length=10)
    state = models.CharField(max_length=10, choices=SpreadsheetState, default=SpreadsheetState.BUILDING)
    stored = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)

    scope = Scope((Role.COORDINATOR,))
    objects = Scoped["Spreadsheet"].as_manager()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"ledger-{timezone.localdate(self.created)}.xlsx"

    def get_absolute_url(self) -> str:
        return reverse("spreadsheet", args=[self.pk])
