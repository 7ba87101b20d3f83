from typing import Any

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db.models import Count
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _

from collection.campaigns.models import Campaign
from collection.core.access import Role
from collection.core.errors import Refused
from collection.core.forms import only_visible
from collection.core.pages import Request, bound, done, find, for_roles, form_page, listed, submitted
from collection.scribes import consent, services
from collection.scribes.forms import ChangeForm, JoinForm, RegisterForm, ScribeFilter, SigningForm
from collection.scribes.models import ConsentForm, Scribe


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
    rows = Scribe.objects.visible_to(request.user).select_related("site", "identity").prefetch_related("duplicates")
    return render(request, "scribes/list.html", listed(request, rows, ScribeFilter))


@for_roles(Role.COORDINATOR)
def new_scribe(request: Request) -> HttpResponseBase:
    def register(**values: Any) -> HttpResponseBase:
        scribe = services.register(request.user, **values)
        return done(request, _("The scribe is registered as %(id)s.") % {"id": scribe.subject_id}, scribe)

    form = bound(request, RegisterForm)
    only_visible(form, request.user)
    return form_page(request, form, register, title=_("Register a scribe"), submit=_("Register"))


@for_roles(Role.COORDINATOR)
def change_scribe(request: Request, pk: int) -> HttpResponseBase:
    scribe = find(request, Scribe, pk=pk)

    def change(**values: Any) -> HttpResponseBase:
        services.update(request.user, scribe, **values)
        return done(request, _("The scribe's details are saved."), scribe)

    form = bound(request, ChangeForm, instance=scribe.identity, initial={"exposure": scribe.exposure})
    return form_page(request, form, change, title=scribe.subject_id, submit=_("Save"))


@for_roles()
def consent_forms(request: Request, pk: int) -> HttpResponseBase:
    campaign = find(request, Campaign, pk=pk)
    versions = campaign.consent_forms.annotate(signed=Count("consents__scribe", distinct=True)).order_by("-version")
    return render(request, "scribes/consent_forms.html", {"campaign": campaign, "versions": versions})


@for_roles(Role.COORDINATOR, Role.SCRIBE)
def sign(request: Request, pk: int) -> HttpResponseBase:
    """The scribe agrees, or their coordinator records what they signed on paper."""
    scribe, number = find(request, Scribe, pk=pk), request.GET.get("form", "")
    offered = ConsentForm.objects.visible_to(request.user)
    asked = get_object_or_404(offered, pk=number[:18]) if number.isdecimal() else consent.current_forms().last()
    if asked is None:
        raise Refused(_("No campaign has a consent form yet. A manager writes one."))

    def agree(uses: list[str], age: int, guardian: str, **answers: str) -> HttpResponseBase:
        consent.give(request.user, scribe=scribe, form=asked, uses=uses, age=age, guardian=guardian, answers=answers)
        return done(request, _("The consent is recorded."), scribe if request.user.coordinates else "home")

    known = {"age": scribe.identity.age, "guardian": scribe.identity.guardian, **scribe.identity.answers}
    form = bound(request, SigningForm, asked=asked, initial=known)
    return submitted(form, agree) or render(
        request, "scribes/sign.html", {"form": form, "asked": asked, "scribe": scribe}
    )
