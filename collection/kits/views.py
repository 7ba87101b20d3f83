from datetime import date
from typing import Any

from django.contrib import messages
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from collection.core.access import Role
from collection.core.forms import only_visible
from collection.core.pages import Request, bound, done, find, for_roles, form_page, listed
from collection.kits import printing, services
from collection.kits.forms import DueForm, KitFilter, KitForm
from collection.kits.models import OUTSTANDING, Assignment, Kit


@for_roles(Role.COORDINATOR)
def kits(request: Request) -> HttpResponseBase:
    rows = Kit.objects.visible_to(request.user).with_progress().select_related("campaign", "scribe__identity")
    return render(request, "kits/list.html", listed(request, rows, KitFilter))


@for_roles(Role.COORDINATOR)
def new_kit(request: Request) -> HttpResponseBase:
    def assign(**values: Any) -> HttpResponseBase:
        assigned = services.assign_kit(request.user, **values)
        if assigned.assignments.count() < values["pages"]:
            messages.warning(request, _("It has fewer pages than you asked for: no more are open to this scribe."))
        return done(request, _("The kit is assigned."), "kit", assigned.pk)

    form = bound(request, KitForm, initial={name: request.GET.get(name) for name in ("campaign", "scribe")})
    only_visible(form, request.user)
    return form_page(request, form, assign, title=_("Assign a kit"), submit=_("Assign"))


@for_roles(Role.COORDINATOR, Role.SCRIBE)
def kit(request: Request, pk: int) -> HttpResponseBase:
    shown = find(request, Kit, pk=pk)
    assignments = Assignment.objects.visible_to(request.user).filter(kit=shown)
    context = {
        "kit": shown,
        "assignments": assignments.select_related("prompt_page__document__campaign").prefetch_related("sheets"),
        "outstanding": assignments.filter(state__in=OUTSTANDING).exists(),
    }
    return render(request, "kits/kit.html", context)


@require_GET
@for_roles(Role.COORDINATOR, Role.SCRIBE)
def kit_pdf(request: Request, pk: int) -> HttpResponseBase:
    return printing.download(request.user, find(request, Kit, pk=pk))


@for_roles(Role.COORDINATOR)
def change_due_date(request: Request, pk: int) -> HttpResponseBase:
    changed = find(request, Kit, pk=pk)

    def change(due: date) -> HttpResponseBase:
        services.change_due_date(request.user, changed, due=due)
        return done(request, _("The due date is changed."), "kit", pk)

    form = bound(request, DueForm, initial={"due": changed.due})
    return form_page(request, form, change, title=_("Change the due date"), submit=_("Save"))


@require_POST
@for_roles(Role.COORDINATOR)
def cancel_kit(request: Request, pk: int) -> HttpResponseBase:
    services.cancel_kit(request.user, find(request, Kit, pk=pk))
    return done(request, _("The pages that had not come back are cancelled."), "kit", pk)
