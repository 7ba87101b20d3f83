from typing import Any

from django import forms
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.csp import CSP
from django.utils.translation import gettext_lazy as _
from django.views.decorators.csp import csp_override
from django.views.decorators.http import require_GET

from annotation.releases import archive, services
from annotation.releases.models import DATA_SHEET, Format, Release, ReleaseState
from collection.core.forms import only_visible
from collection.core.pages import Request, bound, done, find, for_roles, listed, submitted
from collection.scribes.models import Use

LEFT_OUT = {
    "consent": _("Left out, with no consent to this use"),
    "personal": _("Left out, with a personal detail on the page"),
    "eval": _("Eval pages held back"),
}


class ReleaseForm(forms.Form):
    campaign = Release._meta.get_field("campaign").formfield()
    use = forms.ChoiceField(
        label=_("Use"),
        choices=Use.choices,
        initial=Use.RESEARCH,
        help_text=_("It holds only scribes who consented to this."),
    )
    formats = forms.MultipleChoiceField(
        label=_("Formats"), choices=Format.choices, initial=[Format.MADCAT.value], widget=forms.CheckboxSelectMultiple
    )
    holds_back_eval = forms.BooleanField(label=_("Hold the eval pages back"), required=False)
    with_baselines = forms.BooleanField(
        label=_("Train baselines for the data sheet"), required=False, help_text=_("This adds about half an hour.")
    )


@for_roles()
def releases(request: Request) -> HttpResponseBase:
    def make(**values: Any) -> HttpResponseBase:
        services.make_release(request.user, **values)
        return done(request, str(_("The release is being built.")), "releases")

    form = bound(request, ReleaseForm)
    only_visible(form, request.user)
    context = listed(request, Release.objects.visible_to(request.user).select_related("campaign").defer("facts"))
    busy = any(release.state == ReleaseState.BUILDING for release in context["rows"])
    return submitted(form, make) or render(request, "releases/list.html", {"form": form, "busy": busy, **context})


@for_roles()
def release(request: Request, pk: int) -> HttpResponseBase:
    shown = find(request, Release, pk=pk)
    context = {
        "release": shown,
        "formats": [(own, Format(own).label) for own in shown.formats],
        "left_out": [(LEFT_OUT[reason], count) for reason, count in shown.left_out.items()],
        "has_sheet": shown.files.filter(format=shown.formats[0], path=DATA_SHEET).exists(),
    }
    return render(request, "releases/release.html", context | listed(request, services.downloads_of(shown)))


@require_GET
@for_roles()
@csp_override({"default-src": [CSP.NONE], "style-src": [CSP.UNSAFE_INLINE], "frame-ancestors": [CSP.NONE]})
def data_sheet(request: Request, pk: int) -> HttpResponseBase:
    shown = find(request, Release, pk=pk)
    file = get_object_or_404(archive.files_of(shown, shown.formats[0]), path=DATA_SHEET)
    return HttpResponse(b"".join(archive.chunks_of(file)))


@require_GET
@for_roles()
def download(request: Request, pk: int) -> HttpResponseBase:
    return archive.download(request, request.user, find(request, Release, pk=pk), request.GET.get("as", ""))
