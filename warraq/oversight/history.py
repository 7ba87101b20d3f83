"""A scribe's page: who they are, what they hold and have earned, and all that has happened to them."""

from typing import Any

from django.db.models import Q, QuerySet, Sum
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from collection.core.access import Role
from collection.core.models import AuditEvent, User
from collection.core.pages import Request, find, for_roles, listed
from collection.kits import actions as kit_actions
from collection.kits.models import Kit
from collection.pay import actions as pay_actions
from collection.pay.models import Entry, EntryKind
from collection.scribes import actions, consent
from collection.scribes.models import Identity, Question, Scribe, ScribeState
from warraq.oversight.actions import ERASE, TRANSFER

SAID = {
    "scribe.registered": _("Registered"),
    "scribe.changed": _("Details changed"),
    "scribe.consented": _("Gave consent"),
    "scribe.screened": _("Screened"),
    "scribe.suspended": _("Suspended"),
    "scribe.reinstated": _("Reinstated"),
    "scribe.stopped": _("Stopped"),
    "scribe.removed": _("Removed"),
    "scribe.transferred": _("Moved to another site"),
    "scribe.erasure_asked": _("Asks to be erased"),
    "scribe.erased": _("Erased"),
    "kit.assigned": _("Kit assigned"),
    "kit.wait_overridden": _("Kit assigned before the last was reviewed"),
    "kit.reminded": _("Reminder sent"),
    "assignment.accepted": _("Page accepted"),
    "assignment.rewrite_asked": _("Page to write again"),
    "assignment.rescan_asked": _("Page to scan again"),
    "assignment.rejected": _("Page rejected"),
    "assignment.declined": _("Page declined"),
    "assignment.cancelled": _("Page returned to the pool"),
    "assignment.reprinted": _("Sheet replaced"),
    "entry.penalty": _("Penalty"),
    "entry.correction": _("Correction"),
}


def events_of(scribe: Scribe) -> QuerySet[AuditEvent]:
    """The caller has checked that the user may see the scribe."""
    subjects: dict[str, Any] = {"kit": scribe.kits, "assignment": scribe.assignments, "entry": scribe.entries}
    about = Q(subject_type="scribe", subject_id=scribe.pk)
    for kind, rows in subjects.items():
        about |= Q(subject_type=kind, subject_id__in=list(rows.values_list("pk", flat=True)))
    wanted = [
        pk for pk, action in AuditEvent.objects.filter(about).order_by().values_list("pk", "action") if action in SAID
    ]
    return AuditEvent.objects.filter(pk__in=wanted)


def earnings_of(scribe: Scribe) -> Any:
    return (
        Entry.objects.all()
        .filter(scribe=scribe)
        .balances()
        .annotate(earned=Sum("mills", filter=~Q(kind=EntryKind.PAYMENT)))
    )


@for_roles(Role.COORDINATOR, Role.SCRIBE)
def scribe(request: Request, pk: int) -> HttpResponseBase:
    user, shown = request.user, find(request, Scribe, pk=pk)
    context = {
        "scribe": shown,
        "details": _details(shown),
        "consents": consent.standing(shown),
        "earnings": earnings_of(shown),
        "kits": Kit.objects.all().visible_to(user).filter(scribe=shown).with_progress().select_related("campaign"),
    }
    if user.coordinates:
        flagged = shown.duplicates.values_list("other", flat=True)
        twins = Scribe.objects.visible_to(user).filter(pk__in=flagged).select_related("identity")
        context |= listed(request, events_of(shown).prefetch_related("actor"))
        context |= {
            "twins": twins,
            "twin_elsewhere": len(flagged) > len(twins),
            "actions": _actions(user, shown),
            "events": [(own, SAID[own.action], shown.identity.remarks.get(str(own.pk), "")) for own in context["rows"]],
        }
    return render(request, "scribes/history.html", context)


def _details(shown: Scribe) -> list[tuple[Any, Any]]:
    identity = shown.identity
    details = [
        (_("Site"), shown.site),
        (_("Exposure"), shown.get_exposure_display()),
        (_("Screening"), shown.get_screening_display()),
    ]
    for name in (*Identity.DETAILS[1:], "guardian"):
        field: Any = Identity._meta.get_field(name)
        details.append((field.verbose_name, dict(field.flatchoices).get(value := getattr(identity, name), value)))
    return details + [
        (own.text, identity.answers[str(own.pk)]) for own in Question.objects.filter(pk__in=identity.answers)
    ]


def _actions(user: User, shown: Scribe) -> list[tuple[str, Any]]:
    steps = {
        "suspended": actions.SUSPEND,
        "reinstated": actions.REINSTATE,
        "stopped": kit_actions.STOP,
        "removed": kit_actions.REMOVE,
        "erasure_asked": kit_actions.ASK_ERASURE,
    }
    offered = [actions.SCREEN, pay_actions.PENALISE, pay_actions.CORRECT, TRANSFER]
    offered += [action for event, action in steps.items() if shown.state in Scribe.transitions[event][0]] + [ERASE]
    links = [
        (reverse(f"scribe_{own.name}", args=[shown.pk]), own.title) for own in offered if own.roles or user.manages
    ]
    return (
        []
        if shown.state == ScribeState.ERASED
        else [(reverse("scribe_details", args=[shown.pk]), _("Change the details")), *links]
    )
