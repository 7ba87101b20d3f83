from typing import Any

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _

from collection.core.access import Role
from collection.core.forms import only_visible
from collection.core.pages import Request, bound, done, find, for_roles, form_page, listed
from collection.scribes import services
from collection.scribes.forms import ChangeForm, JoinForm, RegisterForm, ScribeFilter
from collection.scribes.models import Scribe


@login_not_required
def join(request: HttpRequest, invitation: str) -> HttpResponseBase:
    site = services.inviting_site(invitation)

    def register(**values: str) -> HttpResponseBase:
        scribe = services.join(invitation=invitation, **values)
        login(request, scribe.account)
        message = _("You are registered. Your subject id is %(id)s. Write it down: it is your username.")
        return done(request, message % {"id": scribe.subject_id}, "home")

    return form_page(
        request,
        bound(request, JoinForm),
        register,
        title=_("Register as a scribe at %(site)s") % {"site": site},
        intro=_(
            "Only your coordinator and the managers see these details. Your pages carry a number, never your name."
        ),
        submit=_("Register"),
    )


@for_roles(Role.COORDINATOR)
def scribes(request: Request) -> HttpResponseBase:
    rows = Scribe.objects.visible_to(request.user).select_related("site", "identity")
    return render(request, "scribes/list.html", listed(request, rows, ScribeFilter))


@for_roles(Role.COORDINATOR)
def new_scribe(request: Request) -> HttpResponseBase:
    def register(**values: Any) -> HttpResponseBase:
        scribe = services.register(request.user, **values)
        return done(request, _("The scribe is registered as %(id)s.") % {"id": scribe.subject_id}, "scribes")

    form = bound(request, RegisterForm)
    only_visible(form, request.user)
    return form_page(request, form, register, title=_("Register a scribe"), submit=_("Register"))


@for_roles(Role.COORDINATOR)
def change_scribe(request: Request, pk: int) -> HttpResponseBase:
    scribe = find(request, Scribe, pk=pk)

    def change(**values: Any) -> HttpResponseBase:
        services.update(request.user, scribe, **values)
        return done(request, _("The scribe's details are saved."), "scribes")

    form = bound(request, ChangeForm, instance=scribe.identity, initial={"exposure": scribe.exposure})
    return form_page(request, form, change, title=scribe.subject_id, submit=_("Save"))
