import django_filters
from django.http.response import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from collection.campaigns.models import Partition
from collection.core.access import Role, require
from collection.core.endpoints import BINARY, Endpoint, Serializer
from collection.core.filters import visible_choice
from collection.kits import printing, services
from collection.kits.forms import KitFilter
from collection.kits.models import Assignment, AssignmentState, Implement, Kit, Paper, Speed


class AssignmentSerializer(Serializer):
    name = serializers.CharField(source="__str__", read_only=True)
    serial = serializers.CharField(source="sheet.serial", read_only=True)

    class Meta:
        model = Assignment
        fields = [
            "id",
            "name",
            "kit",
            "scribe",
            "prompt_page",
            "serial",
            "implement",
            "paper",
            "speed",
            "state",
            "note",
        ]
        read_only_fields = fields


class AssignmentFilter(django_filters.FilterSet):
    kit = visible_choice(Kit)
    state = django_filters.ChoiceFilter(choices=AssignmentState.choices)


class Assignments(Endpoint):
    queryset = Assignment.objects.select_related("scribe", "prompt_page__document__campaign").prefetch_related("sheets")
    serializer_class = AssignmentSerializer
    filterset_class = AssignmentFilter


class KitSerializer(Serializer):
    page_count = serializers.IntegerField(read_only=True)
    outstanding_count = serializers.IntegerField(read_only=True)
    accepted_count = serializers.IntegerField(read_only=True)

    class Meta:
        model = Kit
        fields = ["id", "campaign", "scribe", "due", "page_count", "outstanding_count", "accepted_count"]


class AssignSerializer(Serializer):
    pages = serializers.IntegerField(min_value=1, max_value=services.MOST_PAGES, default=services.USUAL_PAGES)
    partition = serializers.ChoiceField(Partition.choices, required=False)
    implement = serializers.ChoiceField(Implement.choices, default=Implement.PEN)
    paper = serializers.ChoiceField(Paper.choices, default=Paper.UNLINED)
    speed = serializers.ChoiceField(Speed.choices, default=Speed.NORMAL)

    class Meta:
        model = Kit
        fields = ["campaign", "scribe", "due", "pages", "partition", "implement", "paper", "speed"]


class DueSerializer(serializers.Serializer):
    due = serializers.DateField()


class KitEndpoint(Endpoint):
    queryset = Kit.objects.with_progress()
    serializer_class = KitSerializer
    filterset_class = KitFilter

    @extend_schema(request=AssignSerializer)
    def create(self, request: Request) -> Response:
        """`page_count` is less than `pages` if no more pages are open to the scribe."""
        return self.created_by(services.assign_kit, Role.COORDINATOR, serializer=AssignSerializer)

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
