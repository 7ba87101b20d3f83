from typing import Any

from django.db.models import Count, OuterRef, Subquery, Sum
from django.db.models.functions import Coalesce
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from collection.campaigns import services, texts
from collection.campaigns.filters import DocumentFilter
from collection.campaigns.forms import CampaignForm, DocumentForm, SentenceForm
from collection.campaigns.models import Campaign, Document, ImportState, Preset, PromptPage, Sentence, TextImport
from collection.core.access import Role
from collection.core.charts import Series, line_chart
from collection.core.pages import ROWS, Request, bound, done, find, for_roles, form_page, listed


@for_roles(Role.COORDINATOR)
def campaigns(request: Request) -> HttpResponseBase:
    pages = PromptPage.objects.filter(document__campaign=OuterRef("pk")).order_by().values("document__campaign")
    count = Subquery(pages.annotate(count=Count("*")).values("count"))
    rows = Campaign.objects.visible_to(request.user).annotate(page_count=Coalesce(count, 0)).order_by("-id")
    return render(request, "campaigns/list.html", listed(request, rows))


@for_roles()
def new_campaign(request: Request) -> HttpResponseBase:
    def create(**values: Any) -> HttpResponseBase:
        created = services.create_campaign(request.user, **values)
        return done(
            request, _("The campaign is made. The checklist shows what it still needs."), "campaign", created.pk
        )

    form = bound(request, CampaignForm, initial={"preset": Preset.MADCAT})
    return form_page(request, form, create, title=_("New campaign"), submit=_("Make the campaign"))


@for_roles(Role.COORDINATOR)
def documents(request: Request, pk: int) -> HttpResponseBase:
    shown = find(request, Campaign, pk=pk)
    rows = Document.objects.visible_to(request.user).filter(campaign=shown).select_related("campaign")
    context = listed(request, rows, DocumentFilter)
    pages = (
        PromptPage.objects.filter(document__in=[row.pk for row in context["rows"]]).order_by().values_list("document")
    )
    sizes = {pk: size for pk, *size in pages.annotate(Count("pk"), Sum("token_count"))}
    context["documents"] = [(row, *sizes[row.pk]) for row in context["rows"]]
    waiting = TextImport.objects.visible_to(request.user).filter(campaign=shown).exclude(state=ImportState.SAVED)
    return render(request, "campaigns/texts.html", {"campaign": shown, "imports": waiting[:3], **context})


@for_roles()
def text_import(request: Request, pk: int) -> HttpResponseBase:
    batch = find(request, TextImport, pk=pk)
    context = {"batch": batch, "campaign": batch.campaign, "preview": batch.preview}
    if batch.preview and (coverage := batch.preview["coverage"]):
        curve = Series(_("Covered, %, by words of text"), [(words, 100 * share) for words, share in coverage["curve"]])
        context["chart"] = line_chart(_("Coverage"), [curve])
    return render(request, "campaigns/import.html", context)


@for_roles()
def new_document(request: Request, pk: int) -> HttpResponseBase:
    target = find(request, Campaign, pk=pk)

    def add(**values: Any) -> HttpResponseBase:
        added = texts.add_document(request.user, target, **values)
        return done(request, _("The text is added. These are its prompt pages."), "document", added.pk)

    return form_page(request, bound(request, DocumentForm), add, title=_("Add a text"), submit=_("Make prompt pages"))


@for_roles(Role.COORDINATOR)
def document(request: Request, pk: int) -> HttpResponseBase:
    shown = find(request, Document, pk=pk)
    rows = PromptPage.objects.visible_to(request.user).filter(document=shown)
    return render(request, "campaigns/document.html", {"document": shown, **listed(request, rows, per_page=12)})


@for_roles(Role.COORDINATOR)
def sentences(request: Request, pk: int) -> HttpResponseBase:
    shown = find(request, Document, pk=pk)
    rows = Sentence.objects.visible_to(request.user).filter(document=shown)
    return render(request, "campaigns/sentences.html", {"document": shown, **listed(request, rows)})


@require_POST
@for_roles()
def change_sentence(request: Request, pk: int) -> HttpResponseBase:
    sentence, form = find(request, Sentence, pk=pk), bound(request, SentenceForm)
    if form.is_valid():
        sentence = texts.change_sentence(request.user, sentence, **form.cleaned_data)
    return redirect(f"{reverse('sentences', args=[sentence.document_id])}?page={sentence.position // ROWS + 1}#s{pk}")


@require_POST
@for_roles()
def remove_document(request: Request, pk: int) -> HttpResponseBase:
    removed = find(request, Document, pk=pk)
    texts.remove_document(request.user, removed)
    return done(request, _("The text is removed."), "documents", removed.campaign_id)
