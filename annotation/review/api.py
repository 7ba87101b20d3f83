import django_filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.review import services
from annotation.review.models import Review
from collection.core.access import Role
from collection.core.endpoints import Endpoint, Serializer
from collection.intake.api import CaptureEndpoint


class ReviewSerializer(Serializer):
    version = serializers.IntegerField(source="version.number", read_only=True)

    class Meta:
        model = Review
        fields = ["id", "capture", "version", "reviewer", "outcome", "reason", "created"]


class DecisionSerializer(Serializer):
    version = serializers.IntegerField(required=False, help_text="The number of the version that was looked at.")

    class Meta:
        model = Review
        fields = ["capture", "outcome", "reason", "version"]


class ReviewFilter(django_filters.FilterSet):
    capture = django_filters.NumberFilter("capture_id")


class Reviews(Endpoint):
    queryset = Review.objects.select_related("version").defer("version__content")
    serializer_class = ReviewSerializer
    filterset_class = ReviewFilter

    @extend_schema(request=DecisionSerializer)
    def create(self, request: Request) -> Response:
        """Accept a page, or send it back with a reason."""
        return self.created_by(services.review, Role.REVIEWER, serializer=DecisionSerializer)


class ReviewedCaptures(CaptureEndpoint):
    @extend_schema(request=None)
    @action(["post"], detail=True)
    def reopen(self, request: Request, pk: str) -> Response:
        return self.show(services.reopen(self.user, self.get_object()))
