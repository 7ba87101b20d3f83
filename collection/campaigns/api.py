from typing import Any

import django_filters
from django.db.models import Count, OuterRef, Subquery
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from collection.campaigns import actions, services, texts
from collection.campaigns.filters import DocumentFilter
from collection.campaigns.forms import SettingsForm
from collection.campaigns.models import Campaign, Document, PromptPage, Quota, Sentence, TextImport
from collection.core.access import require
from collection.core.endpoints import Endpoint, Serializer, Switch
from collection.core.errors import translated
from collection.core.filters import visible_choice
from collection.core.posted import posted
from handwriting.text.prompts import line_text
from handwriting.text.sources import DETAILS


class QuotaSerializer(Serializer):
    class Meta:
        model = Quota
        fields = Quota.FIELDS


class PlanSerializer(serializers.Serializer):
    train = QuotaSerializer(required=False)
    dev = QuotaSerializer(required=False)
    eval = QuotaSerializer(required=False)

    def to_representation(self, campaign: Campaign) -> Any:
        return super().to_representation({quota.partition: quota for quota in campaign.quotas.all()})


class CampaignSerializer(Serializer):
    plan = PlanSerializer(source="*", read_only=True)

    class Meta:
        model = Campaign
        fields = ["id", "slug", "preset", *SettingsForm.base_fields, "targets", "plan"]
        read_only_fields = ["targets"]


class TextImportSerializer(Serializer):
    busy = serializers.BooleanField()
    preview = serializers.SerializerMethodField()

    class Meta:
        model = TextImport
        fields = ["id", "campaign", "state", "busy", "preview", "saved_count"]

    def get_preview(self, batch: TextImport) -> dict[str, Any] | None:
        problems = [own | {"message": translated(own["message"])} for own in (batch.preview or {}).get("problems", [])]
        return batch.preview and batch.preview | {"problems": problems}


class TextImports(Endpoint):
    queryset = TextImport.objects.all()
    serializer_class = TextImportSerializer
    confirm = posted(actions.CONFIRM)


class DocumentSerializer(Serializer):
    name = serializers.CharField(source="__str__", read_only=True)
    file = serializers.FileField(write_only=True, required=False, allow_empty_file=True)
    text = serializers.CharField(write_only=True, required=False)
    page_count = serializers.IntegerField(source="pages.count", read_only=True)

    class Meta:
        model = Document
        fields = [
            "id",
            "name",
            "campaign",
            "title",
            "kind",
            "partition",
            *DETAILS,
            "frozen",
            "file",
            "text",
            "page_count",
        ]
        read_only_fields = ["frozen"]
        extra_kwargs = {"title": {"required": False}}


class CountedDocumentSerializer(DocumentSerializer):
    page_count = serializers.IntegerField(read_only=True)


class CampaignEndpoint(Endpoint):
    queryset = Campaign.objects.prefetch_related("quotas")
    serializer_class = CampaignSerializer
    change_settings = posted(actions.SETTINGS)
    import_texts = posted(actions.IMPORT, TextImportSerializer)
    build_paragraph = posted(actions.PARAGRAPH, DocumentSerializer)

    def create(self, request: Request) -> Response:
        """What is given takes the place of the preset's values."""
        return self.created_by(services.create_campaign)

    @extend_schema(request=PlanSerializer)
    @action(["post"], detail=True)
    def plan(self, request: Request, pk: str) -> Response:
        """Change the values that are given. Null means no limit."""
        require(self.user)
        return self.show(services.set_plan(self.user, self.get_object(), **self.valid(PlanSerializer)))


class CampaignDocumentFilter(DocumentFilter):
    campaign = visible_choice(Campaign)


class Documents(Endpoint):
    _pages = PromptPage.objects.filter(document=OuterRef("pk")).order_by().values("document").annotate(n=Count("pk"))
    queryset = (
        Document.objects.select_related("campaign").annotate(page_count=Subquery(_pages.values("n"))).order_by("id")
    )
    serializer_class = CountedDocumentSerializer
    filterset_class = CampaignDocumentFilter
    details = posted(actions.DETAILS)

    def create(self, request: Request) -> Response:
        """Give `file` or `text`. It becomes prompt pages at once."""
        return self.created_by(texts.add_document)

    def destroy(self, request: Request, pk: str) -> Response:
        texts.remove_document(self.user, self.get_object())
        return Response(status=204)


class SentenceSerializer(Serializer):
    class Meta:
        model = Sentence
        fields = ["id", "document", "position", "text", "translation", "dropped"]


class SentenceChangeSerializer(serializers.Serializer):
    position = serializers.IntegerField(required=False, min_value=0, max_value=10**7)
    dropped = Switch(required=False)


class SentenceFilter(django_filters.FilterSet):
    document = visible_choice(Document)


class Sentences(Endpoint):
    queryset = Sentence.objects.all()
    serializer_class = SentenceSerializer
    filterset_class = SentenceFilter

    @extend_schema(request=SentenceChangeSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Move or drop a sentence, until its document is frozen."""
        require(self.user)
        return self.show(texts.change_sentence(self.user, self.get_object(), **self.valid(SentenceChangeSerializer)))


class PromptPageSerializer(Serializer):
    name = serializers.CharField(source="__str__", read_only=True)
    direction = serializers.CharField(source="content.direction", read_only=True)
    lines = serializers.SerializerMethodField()

    class Meta:
        model = PromptPage
        fields = ["id", "name", "document", "number", "direction", "lines", "token_count"]

    def get_lines(self, page: PromptPage) -> list[str]:
        return [line_text(line) for line in page.prompt.lines]


class PromptPageFilter(django_filters.FilterSet):
    campaign = visible_choice(Campaign, field_name="document__campaign")
    document = visible_choice(Document)


class PromptPages(Endpoint):
    queryset = PromptPage.objects.select_related("document__campaign")
    serializer_class = PromptPageSerializer
    filterset_class = PromptPageFilter
