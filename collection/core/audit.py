"""The audit trail, and lifecycles, whose every step is on it."""

from collections.abc import Collection, Mapping
from typing import Any

from django.db.models import Model
from django.utils import timezone
from django.utils.translation import gettext as _

from collection.core.errors import Refused
from collection.core.models import AuditEvent, User

Transitions = Mapping[str, tuple[Collection[str], str]]  # for each event, the states that allow it and the next state


def record(actor: User | None, action: str, subject: Model, **details: int | str | bool | list[int] | None) -> None:
    AuditEvent.objects.create(
        actor=actor, action=action, subject_type=subject._meta.model_name or "", subject_id=subject.pk, details=details
    )


def move(actor: User | None, row: Any, event: str, **details: int | str | None) -> None:
    """Take a step of the row's `transitions`, and save it. The caller holds its lock, inside a transaction.

    The row's `dates` may name a field that keeps the day of the event.
    """
    allowed, following = row.transitions[event]
    if row.state not in allowed:
        raise Refused(
            _("This cannot be done, because its state is now: %(state)s.") % {"state": row.get_state_display()}
        )
    row.state = following
    if dated := getattr(row, "dates", {}).get(event):
        setattr(row, dated, timezone.localdate())
    row.save()
    record(actor, f"{row._meta.model_name}.{event}", row, **details)
