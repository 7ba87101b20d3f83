from typing import Any

from django.db.models import Count, Sum
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from collection.campaigns import services
from collection.campaigns.forms import CampaignForm, DocumentForm
from collection.campaigns.models import Campaign, Document, PromptPage
from collection.core.access import Role
from collection.core.pages import Request, bound, done, find, for_roles, form_page, listed


@for_roles(Role.COORDINATOR)
def campaigns(request: Request) -> HttpResponseBase:
    rows = Campaign.objects.visible_to(request.user).annotate(page_count=Count("documents__pages")).order_by("-id")
    return render(request, "campaigns/list.html", listed(request, rows))


@for_roles()
def new_campaign(request: Request) -> HttpResponseBase:
    def create(**values: Any) -> HttpResponseBase:
        created = services.create_campaign(request.user, **values)
        return done(request, _("The campaign is made. Now add a text to it."), "campaign", created.pk)

    form = bound(request, CampaignForm)
    return form_page(request, form, create, title=_("New campaign"), submit=_("Make the campaign"))


@for_roles(Role.COORDINATOR)
def campaign(request: Request, pk: int) -> HttpResponseBase:
    shown = find(request, Campaign, pk=pk)
    own = Document.objects.visible_to(request.user).filter(campaign=shown).select_related("campaign")
    rows = own.annotate(page_count=Count("pages"), token_count=Sum("pages__token_count")).order_by("number")
    return render(request, "campaigns/campaign.html", {"campaign": shown, **listed(request, rows)})


@for_roles()
def new_document(request: Request, pk: int) -> HttpResponseBase:
    target = find(request, Campaign, pk=pk)

    def add(**values: Any) -> HttpResponseBase:
        added = services.add_document(request.user, target, **values)
        return done(request, _("The text is added. These are its prompt pages."), "document", added.pk)

    return form_page(request, bound(request, DocumentForm), add, title=_("Add a text"), submit=_("Make prompt pages"))


@for_roles(Role.COORDINATOR)
def document(request: Request, pk: int) -> HttpResponseBase:
    shown = find(request, Document, pk=pk)
    rows = PromptPage.objects.visible_to(request.user).filter(document=shown)
    return render(request, "campaigns/document.html", {"document": shown, **listed(request, rows, per_page=12)})


@require_POST
@for_roles()
def remove_document(request: Request, pk: int) -> HttpResponseBase:
    removed = find(request, Document, pk=pk)
    services.remove_document(request.user, removed)
    return done(request, _("The text is removed."), "campaign", removed.campaign_id)
