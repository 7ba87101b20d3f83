from typing import Any

import django_filters
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.review import audit, galleries, queues, services
from annotation.review.forms import GalleryForm, RetagForm, ReviewForm
from annotation.review.models import Legibility, Review, Spot
from annotation.truth.api import EditedCaptures
from collection.core.access import QC, Role, require
from collection.core.endpoints import Acting, Endpoint, Serializer, Switch, Visible
from collection.core.filters import IdFilter
from collection.core.posted import serializer_of
from collection.intake.models import Capture

DecisionSerializer: Any = type(
    "DecisionSerializer", (serializer_of(ReviewForm),), {"capture": Visible(queryset=Capture.objects.all())}
)
_KEYS = serializers.ListField(child=serializers.CharField(), max_length=2000)
RetagSerializer: Any = type("RetagSerializer", (serializer_of(RetagForm),), {"keys": _KEYS})


class ReviewSerializer(Serializer):
    version = serializers.IntegerField(source="version.number", read_only=True)

    class Meta:
        model = Review
        fields = [
            "id",
            "capture",
            "version",
            "reviewer",
            "outcome",
            "reason",
            "faults",
            "legibility",
            "seconds",
            "created",
        ]


class AcceptAllSerializer(serializers.Serializer):
    captures = serializers.ListField(child=Visible(queryset=Capture.objects.all()), max_length=200)
    legibility = serializers.ChoiceField(Legibility.choices, required=False)


class ReviewFilter(django_filters.FilterSet):
    capture = IdFilter("capture_id")


class Reviews(Endpoint):
    queryset = Review.objects.select_related("version").defer("version__content")
    serializer_class = ReviewSerializer
    filterset_class = ReviewFilter

    @extend_schema(request=DecisionSerializer)
    def create(self, request: Request) -> Response:
        """Accept a page, or send it back with a reason or faults. `implement`, `paper` and `speed` are as observed."""
        return self.created_by(services.review, Role.REVIEWER, serializer=DecisionSerializer)

    @extend_schema(request=AcceptAllSerializer, responses=ReviewSerializer(many=True), filters=False)
    @action(["post"], detail=False, url_path="accept-all", pagination_class=None)
    def accept_all(self, request: Request) -> Response:
        require(self.user, Role.REVIEWER)
        return Response(
            ReviewSerializer(services.accept_all(self.user, **self.valid(AcceptAllSerializer)), many=True).data
        )


class QueueSerializer(serializers.Serializer):
    queue = serializers.ChoiceField(["review", "verify"])


class ReviewedCaptures(EditedCaptures):
    def get_object(self) -> Capture:
        """A page stays with the person who is editing it."""
        capture = super().get_object()
        if self.action == "edit":
            queues.renew(self.user, capture)
        return capture

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def reopen(self, request: Request, pk: str) -> Response:
        return self.show(services.reopen(self.user, self.get_object()))

    @extend_schema(request=QueueSerializer, responses={200: EditedCaptures.serializer_class, 204: None})
    @action(["post"], detail=False)
    def claim(self, request: Request) -> Response:
        """Take the next page of a queue, for 15 minutes."""
        require(self.user, *QC)
        verifying = self.valid(QueueSerializer)["queue"] == "verify"
        require(self.user, *(QC if verifying else [Role.REVIEWER]))
        capture = queues.take_next(self.user, (queues.to_verify if verifying else queues.to_review)(self.user))
        return self.show(capture) if capture else Response(status=204)


class Samples(Acting, viewsets.GenericViewSet):
    @extend_schema(parameters=[serializer_of(GalleryForm)], responses=OpenApiTypes.OBJECT)
    def list(self, request: Request) -> Response:
        """A gallery of a `word`, a `character`, or a `prompt_page` and `row`, with the oddest first."""
        require(self.user, *QC)
        items, older = galleries.gallery(self.user, **self.valid(serializer_of(GalleryForm), request.query_params))
        rows = [{"key": own.key, "status": own.status, "oddness": own.oddness, "image": own.image} for own in items]
        return Response({"results": rows, "older_batch": older})

    @extend_schema(request=RetagSerializer, responses=OpenApiTypes.OBJECT)
    @action(["post"], detail=False)
    def retag(self, request: Request) -> Response:
        require(self.user, *QC)
        return Response(
            dict(zip(("changed", "left_alone"), galleries.retag(self.user, **self.valid(RetagSerializer)), strict=True))
        )


class SpotSerializer(Serializer):
    class Meta:
        model = Spot
        fields = ["id", "campaign", "capture", "version", "word", "right", "judge"]


class VerdictSerializer(serializers.Serializer):
    right = Switch()


class SpotFilter(django_filters.FilterSet):
    waiting = django_filters.BooleanFilter("right", lookup_expr="isnull")


class Spots(Endpoint):
    """The words of the random audit."""

    queryset = Spot.objects.all()
    serializer_class = SpotSerializer
    filterset_class = SpotFilter

    @extend_schema(request=VerdictSerializer)
    @action(["post"], detail=True)
    def judge(self, request: Request, pk: str) -> Response:
        require(self.user, *QC)
        return self.show(audit.judge(self.user, self.get_object(), **self.valid(VerdictSerializer)))
