import django_filters
from django.db.models import Count
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from collection.campaigns import services
from collection.campaigns.forms import CampaignForm
from collection.campaigns.models import Campaign, Document, PromptPage
from collection.core.endpoints import Endpoint, Serializer
from collection.core.filters import visible_choice
from handwriting.text.prompts import line_text


class CampaignSerializer(Serializer):
    class Meta:
        model = Campaign
        fields = ["id", *CampaignForm.Meta.fields]


class Campaigns(Endpoint):
    queryset = Campaign.objects.all()
    serializer_class = CampaignSerializer

    def create(self, request: Request) -> Response:
        return self.created_by(services.create_campaign)


class DocumentSerializer(Serializer):
    name = serializers.CharField(source="__str__", read_only=True)
    file = serializers.FileField(write_only=True, required=False, allow_empty_file=True)
    text = serializers.CharField(write_only=True, required=False)
    page_count = serializers.IntegerField(read_only=True)

    class Meta:
        model = Document
        fields = ["id", "name", "campaign", "title", "partition", "file", "text", "page_count"]
        extra_kwargs = {"title": {"required": False}}


class DocumentFilter(django_filters.FilterSet):
    campaign = visible_choice(Campaign)


class Documents(Endpoint):
    queryset = Document.objects.select_related("campaign").annotate(page_count=Count("pages")).order_by("id")
    serializer_class = DocumentSerializer
    filterset_class = DocumentFilter

    def create(self, request: Request) -> Response:
        """Give `file` or `text`. It becomes prompt pages at once."""
        return self.created_by(services.add_document)

    def destroy(self, request: Request, pk: str) -> Response:
        services.remove_document(self.user, self.get_object())
        return Response(status=204)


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
