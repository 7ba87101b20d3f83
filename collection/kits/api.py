from typing import Any

import django_filters
from django.http.response import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from collection.core.access import Role, require
from collection.core.endpoints import BINARY, Endpoint, Serializer
from collection.core.filters import visible_choice
from collection.core.posted import posted, serializer_of
from collection.kits import actions, assigning, printing, services
from collection.kits.forms import DueForm, KitFilter, KitForm
from collection.kits.models import Assignment, AssignmentState, Kit, Sheet


class AssignmentSerializer(Serializer):
    name = serializers.CharField(source="__str__", read_only=True)
    serial = serializers.CharField(source="sheet.serial", read_only=True)

    class Meta:
        model = Assignment
        fields = ["id", "name", "kit", "scribe", "prompt_page", "shared_page", "kind", "partition", "serial"]
        fields += ["implement", "paper", "speed", "observed", "state", "note", "faults"]
        read_only_fields = fields


class AssignmentFilter(django_filters.FilterSet):
    kit = visible_choice(Kit)
    state = django_filters.ChoiceFilter(choices=AssignmentState.choices)


class Assignments(Endpoint):
    queryset = Assignment.objects.select_related("scribe", "prompt_page__document__campaign").prefetch_related("sheets")
    serializer_class = AssignmentSerializer
    filterset_class = AssignmentFilter
    decline = posted(actions.DECLINE)
    reprint = posted(actions.REPRINT)


class SpareSerializer(Serializer):
    class Meta:
        model = Sheet
        fields = ["id", "serial", "spare_of", "printed", "assignment"]


class SparesSerializer(serializers.Serializer):
    serials = serializers.ListField(child=serializers.CharField(), source="*")


class Spares(Endpoint):
    queryset = Sheet.objects.exclude(spare_of=None)
    serializer_class = SpareSerializer
    make = posted(actions.SPARES, SparesSerializer)

    @extend_schema(request=None, responses={(200, "application/pdf"): BINARY})
    @action(["post"], detail=False)
    def pdf(self, request: Request) -> HttpResponseBase:
        """Those that have not been downloaded yet."""
        require(self.user, Role.COORDINATOR)
        return printing.download_spares(self.user)


class KitSerializer(Serializer):
    page_count = serializers.IntegerField(read_only=True)
    outstanding_count = serializers.IntegerField(read_only=True)
    accepted_count = serializers.IntegerField(read_only=True)

    class Meta:
        model = Kit
        fields = ["id", "campaign", "scribe", "due", "page_count", "outstanding_count", "accepted_count"]


class RoundSerializer(serializers.Serializer):
    kits: Any = serializers.PrimaryKeyRelatedField(many=True, read_only=True, pk_field=serializers.IntegerField())
    passed_over = serializers.DictField(child=serializers.CharField(), help_text="Why, by subject id.")


AssignSerializer, DueSerializer = serializer_of(KitForm), serializer_of(DueForm)


class KitEndpoint(Endpoint):
    queryset = Kit.objects.with_progress()
    serializer_class = KitSerializer
    filterset_class = KitFilter
    assign_site = posted(actions.ASSIGN_SITE, RoundSerializer)

    @extend_schema(request=AssignSerializer)
    def create(self, request: Request) -> Response:
        """`page_count` is less than `pages` if no more pages are open to the scribe."""
        return self.created_by(assigning.assign_kit, Role.COORDINATOR, serializer=AssignSerializer)

    @extend_schema(request=DueSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        require(self.user, Role.COORDINATOR)
        return self.show(services.change_due_date(self.user, self.get_object(), **self.valid(DueSerializer)))

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def cancel(self, request: Request, pk: str) -> Response:
        return self.show(services.cancel_kit(self.user, self.get_object()))

    @extend_schema(responses={(200, "application/pdf"): BINARY})
    @action(["get"], detail=True)
    def pdf(self, request: Request, pk: str) -> HttpResponseBase:
        return printing.download(self.user, self.get_object())

    @extend_schema(responses={(200, "application/pdf"): BINARY}, filters=True, operation_id="kits_pdf_list")
    @action(["get"], detail=False, url_path="pdf", pagination_class=None)
    def pdfs(self, request: Request) -> HttpResponseBase:
        """All the kits that pass the filters, as one file."""
        return printing.download_many(self.user, self.filter_queryset(self.get_queryset()))
