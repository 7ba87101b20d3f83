from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.db import Error, connection
from django.http import HttpRequest, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from collection.core import accounts, jobs
from collection.core.access import Role
from collection.core.actions import Action, values_of
from collection.core.filters import AuditFilter, JobFilter
from collection.core.forms import AccountChangeForm, AccountForm, RateForm, SiteForm
from collection.core.models import AuditEvent, Job, Site, User
from collection.core.pages import Request, bound, done, find, for_roles, form_page, listed

SET_RATE = Action(
    Site,
    "set-rate",
    accounts.set_rate,
    gettext_lazy("Set the pay"),
    form=RateForm,
    present=values_of(RateForm),
    then="sites",
)


@login_not_required
def health(request: HttpRequest) -> HttpResponseBase:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return JsonResponse({"status": "no database"}, status=503)
    return JsonResponse({"status": "ok"})


@for_roles(Role.COORDINATOR)
def sites(request: Request) -> HttpResponseBase:
    return render(request, "core/sites.html", listed(request, Site.objects.visible_to(request.user)))


@for_roles()
def new_site(request: Request) -> HttpResponseBase:
    def create(name: str) -> HttpResponseBase:
        accounts.create_site(request.user, name=name)
        return done(request, _("The site is made. Give it a coordinator under Accounts."), "sites")

    return form_page(request, bound(request, SiteForm), create, title=_("New site"), submit=_("Make the site"))


@require_POST
@for_roles(Role.COORDINATOR)
def renew_invitation(request: Request, pk: int) -> HttpResponseBase:
    accounts.renew_invitation(request.user, find(request, Site, pk=pk))
    return done(request, _("The site has a new link. The old one no longer works."), "sites")


@for_roles()
def staff(request: Request) -> HttpResponseBase:
    rows = User.objects.visible_to(request.user).exclude(role=Role.SCRIBE).select_related("site")
    return render(request, "core/accounts.html", listed(request, rows))


@for_roles()
def new_account(request: Request) -> HttpResponseBase:
    def create(**values: Any) -> HttpResponseBase:
        accounts.create_account(request.user, **values)
        return done(request, _("The account is made."), "accounts")

    return form_page(request, bound(request, AccountForm), create, title=_("New account"), submit=_("Make the account"))


@for_roles()
def change_account(request: Request, pk: int) -> HttpResponseBase:
    account = find(request, User, pk=pk)

    def change(**values: Any) -> HttpResponseBase:
        accounts.update_account(request.user, account, **values)
        return done(request, _("The account is changed."), "accounts")

    initial = {"role": account.role, "site": account.site_id, "is_active": account.is_active, "email": account.email}
    form = bound(request, AccountChangeForm, initial=initial)
    return form_page(request, form, change, title=account.username, submit=_("Save"))


@for_roles(Role.COORDINATOR)
def job_list(request: Request) -> HttpResponseBase:
    return render(request, "core/jobs.html", listed(request, Job.objects.visible_to(request.user), JobFilter))


@require_POST
@for_roles(Role.COORDINATOR)
def retry_job(request: Request, pk: int) -> HttpResponseBase:
    jobs.retry(request.user, find(request, Job, pk=pk))
    return done(request, _("The job is queued again."), "jobs")


@for_roles()
def audit_trail(request: Request) -> HttpResponseBase:
    rows = AuditEvent.objects.visible_to(request.user).prefetch_related("actor")
    return render(request, "core/audit.html", listed(request, rows, AuditFilter))
