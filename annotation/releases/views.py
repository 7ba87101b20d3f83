from django import forms
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from annotation.releases import services
from annotation.releases.models import Release, ReleaseState
from collection.campaigns.models import Campaign
from collection.core.forms import only_visible
from collection.core.pages import Request, bound, done, find, for_roles, listed, submitted


class ReleaseForm(forms.Form):
    campaign = Release._meta.get_field("campaign").formfield()


@for_roles()
def releases(request: Request) -> HttpResponseBase:
    def make(campaign: Campaign) -> HttpResponseBase:
        services.make_release(request.user, campaign=campaign)
        return done(request, _("The release is being built."), "releases")

    form = bound(request, ReleaseForm)
    only_visible(form, request.user)
    context = listed(request, Release.objects.visible_to(request.user).select_related("campaign"))
    busy = any(release.state == ReleaseState.BUILDING for release in context["rows"])
    return submitted(form, make) or render(request, "releases/list.html", {"form": form, "busy": busy, **context})


@require_GET
@for_roles()
def download(request: Request, pk: int) -> HttpResponseBase:
    return services.download(request.user, find(request, Release, pk=pk))
