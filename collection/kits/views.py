from datetime import date, timedelta
from typing import Any

from django.contrib import messages
from django.forms import model_to_dict
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from collection.campaigns.forms import QuotaForm
from collection.campaigns.models import Campaign
from collection.campaigns.services import set_plan
from collection.core.access import Role, require
from collection.core.forms import only_visible
from collection.core.pages import Request, bound, done, find, for_roles, form_page, listed, submitted
from collection.kits import assigning, printing, services
from collection.kits.forms import DueForm, KitFilter, KitForm, RoundForm
from collection.kits.models import OUTSTANDING, Assignment, Kit, Sheet
from collection.kits.plan import plan_table
from handwriting.text.reading import plain_digits


@for_roles(Role.COORDINATOR)
def kits(request: Request) -> HttpResponseBase:
    rows = Kit.objects.visible_to(request.user).with_progress().select_related("campaign", "scribe__identity")
    return render(
        request,
        "kits/list.html",
        {"week_ago": (timezone.localdate() - timedelta(weeks=1)).isoformat(), **listed(request, rows, KitFilter)},
    )


@require_GET
@for_roles(Role.COORDINATOR)
def kits_pdf(request: Request) -> HttpResponseBase:
    return printing.download_many(
        request.user, KitFilter(request.GET, Kit.objects.visible_to(request.user), request=request).qs
    )


@for_roles(Role.COORDINATOR)
def new_kit(request: Request) -> HttpResponseBase:
    def assign(**values: Any) -> HttpResponseBase:
        assigned = assigning.assign_kit(request.user, **values)
        if assigned.assignments.count() < (values["pages"] or 0):
            messages.warning(request, _("It has fewer pages than you asked for: no more are open to this scribe."))
        return done(request, _("The kit is assigned."), assigned)

    form = bound(request, KitForm, initial=request.GET.dict())
    only_visible(form, request.user)
    return form_page(request, form, assign, title=_("Assign a kit"), submit=_("Assign"))


@for_roles(Role.COORDINATOR)
def assign_site(request: Request) -> HttpResponseBase:
    def assign(**values: Any) -> HttpResponseBase:
        made = assigning.assign_site(request.user, **values)
        for reason in dict.fromkeys(made.passed_over.values()):
            scribes = ", ".join(scribe for scribe, own in made.passed_over.items() if own == reason)
            messages.warning(request, f"{Truncator(scribes).chars(200)}: {reason}")
        query = {
            "campaign": values["campaign"].pk,
            "site": values["site"].pk,
            "since": timezone.localdate().isoformat(),
        }
        return done(request, _("Kits assigned: %(count)s.") % {"count": len(made.kits)}, reverse("kits", query=query))

    form = bound(request, RoundForm, initial=request.GET.dict())
    only_visible(form, request.user)
    return form_page(request, form, assign, title=_("Assign to a whole site"), submit=_("Assign"))


@for_roles(Role.COORDINATOR)
def plan(request: Request, pk: int) -> HttpResponseBase:
    campaign = find(request, Campaign, pk=pk)
    quotas = list(campaign.quotas.all())
    data = (
        {name: plain_digits(value) for name, value in request.POST.dict().items()} if request.method == "POST" else None
    )
    forms = [QuotaForm(data, prefix=own.partition, initial=model_to_dict(own)) for own in quotas]

    def save(**_values: Any) -> HttpResponseBase:
        set_plan(request.user, campaign, **{form.prefix: form.cleaned_data for form in forms})
        return done(request, _("The plan is saved."), "plan", pk)

    for quota, form in zip(quotas, forms, strict=True):
        for field in form:
            field.field.widget.attrs["aria-label"] = f"{quota.get_partition_display()}: {field.label}"
            field.field.disabled = not request.user.manages
    if data is not None:
        require(request.user)
    context = {"campaign": campaign, "quotas": quotas, "fields": list(zip(*forms, strict=True)), "form": forms[0]}
    saved = all(form.is_valid() for form in forms) and submitted(forms[0], save)
    return saved or render(request, "kits/plan.html", context | {"so_far": plan_table(campaign)})


@for_roles(Role.COORDINATOR)
def spares(request: Request) -> HttpResponseBase:
    return render(
        request,
        "kits/spares.html",
        listed(request, Sheet.objects.all().unused_for(request.user).select_related("spare_of")),
    )


@require_POST
@for_roles(Role.COORDINATOR)
def spares_pdf(request: Request) -> HttpResponseBase:
    return printing.download_spares(request.user)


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
