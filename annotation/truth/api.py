from typing import Any

import django_filters
import msgspec
from django.http.response import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiExample, OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.truth import actions, drafts, verification
from annotation.truth.models import Adaptation, Version
from annotation.truth.views import strokes_of, version_file
from collection.core.access import QC, require
from collection.core.endpoints import BINARY, Endpoint, Reason, Serializer
from collection.core.filters import IdFilter
from collection.core.posted import posted
from collection.intake.api import CaptureEndpoint, CaptureSerializer
from handwriting.editing.changes import differences
from handwriting.editing.operations import Operation
from handwriting.formats.truth import WRITERS


class VersionSerializer(Serializer):
    class Meta:
        model = Version
        fields = [
            "id",
            "capture",
            "number",
            "parent",
            "author",
            "algorithm",
            "origin",
            "corrections",
            "seconds",
            "created",
        ]


class WholeVersionSerializer(VersionSerializer):
    page = serializers.SerializerMethodField()

    class Meta(VersionSerializer.Meta):
        fields = [*VersionSerializer.Meta.fields, "page"]

    def get_page(self, version: Version) -> dict[str, Any]:
        return dict(msgspec.json.decode(version.content))


class VersionFilter(django_filters.FilterSet):
    capture = IdFilter("capture_id")


class VersionEndpoint(Endpoint):
    """A single version also holds its `page`: the lines and words, with their outlines."""

    queryset = Version.objects.defer("content")
    filterset_class = VersionFilter
    restore = posted(actions.RESTORE, VersionSerializer)

    @extend_schema(
        responses={(200, "application/xml"): BINARY}, parameters=[OpenApiParameter("as", enum=list(WRITERS))]
    )
    @action(["get"], detail=True)
    def file(self, request: Request, pk: str) -> HttpResponseBase:
        return version_file(self.get_object(), request.query_params.get("as", ""))

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(["get"], detail=True)
    def differences(self, request: Request, pk: str) -> Response:
        """The words that differ from its parent's."""
        version = self.get_object()
        return Response({"results": msgspec.to_builtins(differences((version.parent or version).page, version.page))})

    def get_serializer_class(self) -> type[Serializer]:
        return VersionSerializer if self.action == "list" else WholeVersionSerializer


class AdaptationSerializer(Serializer):
    reason = Reason(read_only=True, allow_null=True)

    class Meta:
        model = Adaptation
        fields = ["id", "campaign", "state", "line_count", "tested_words", "before", "after", "reason", "created"]


class Adaptations(Endpoint):
    queryset = Adaptation.objects.all()
    serializer_class = AdaptationSerializer


class EditSerializer(serializers.Serializer):
    operation = serializers.DictField(help_text="docs/rest.md lists them.")
    base = serializers.IntegerField(
        required=False, min_value=1, max_value=10**9, help_text="The version that was seen."
    )
    step = serializers.IntegerField(required=False, help_text="One more than the draft's, so that none is done twice.")

    def validate_operation(self, given: dict[str, Any]) -> Any:
        try:
            return msgspec.convert(given, Operation)
        except msgspec.ValidationError as error:
            raise serializers.ValidationError(str(error)) from error


class SaveSerializer(serializers.Serializer):
    seconds = serializers.IntegerField(default=0, min_value=0, help_text="Spent on it.")
    prefer = serializers.ChoiceField(["mine", "theirs"], required=False, help_text="After a `conflict`.")


class TruthCaptureSerializer(CaptureSerializer):
    verification = serializers.CharField(source="truth.state", read_only=True, allow_null=True)

    class Meta(CaptureSerializer.Meta):
        fields = [*CaptureSerializer.Meta.fields, "verification"]


class EditedCaptures(CaptureEndpoint):
    queryset = CaptureEndpoint.queryset.prefetch_related("truth")
    serializer_class = TruthCaptureSerializer
    unverify = posted(actions.UNVERIFY)
    import_truth = posted(actions.IMPORT, VersionSerializer)

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(["get"], detail=True)
    def draft(self, request: Request, pk: str) -> Response:
        """Your draft's `page`, `base` and `step`. With no draft, the latest version's page."""
        require(self.user, *QC)
        return Response(msgspec.to_builtins(drafts.opened(self.user, self.get_object())._asdict()))

    @extend_schema(
        request=EditSerializer,
        responses=OpenApiTypes.OBJECT,
        examples=[
            OpenApiExample(
                "boundary", {"operation": {"op": "move_boundary", "word": "w7", "x": 1840}}, request_only=True
            )
        ],
    )
    @draft.mapping.post
    def edit(self, request: Request, pk: str) -> Response:
        """Do one operation to your draft. The answer has its new `step`, and a `patch` with the lines that changed."""
        require(self.user, *QC)
        step, patch = drafts.edit(self.user, self.get_object(), **self.valid(EditSerializer))
        return Response({"step": step, "patch": msgspec.to_builtins(patch)})

    @extend_schema(responses={204: None})
    @draft.mapping.delete
    def discard_draft(self, request: Request, pk: str) -> Response:
        drafts.discard(self.user, self.get_object())
        return Response(status=204)

    @extend_schema(request=SaveSerializer, responses=VersionSerializer)
    @action(["post"], detail=True)
    def save(self, request: Request, pk: str) -> Response:
        """Make your draft a version."""
        return Response(VersionSerializer(drafts.save(self.user, self.get_object(), **self.valid(SaveSerializer))).data)

    @extend_schema(request=SaveSerializer)
    @action(["post"], detail=True)
    def verify(self, request: Request, pk: str) -> Response:
        """Save, and finish your pass."""
        return self.show(verification.verify(self.user, self.get_object(), **self.valid(SaveSerializer)).capture)

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(["get"], detail=True)
    def strokes(self, request: Request, pk: str) -> Response:
        """Digital ink, in the frame of its page."""
        return Response({"strokes": strokes_of(self.get_object())})
