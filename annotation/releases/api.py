from django.http.response import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.releases import archive, services
from annotation.releases.models import Format, Release
from annotation.releases.views import ReleaseForm
from collection.core.api import AuditEventSerializer
from collection.core.endpoints import BINARY, Endpoint, Reason, Serializer
from collection.core.posted import serializer_of


class ReleaseSerializer(Serializer):
    name = serializers.CharField(source="__str__", read_only=True)
    reason = Reason(read_only=True, allow_null=True)

    class Meta:
        model = Release
        fields = ["id", "name", "number", *ReleaseForm.base_fields, "state", "reason", "replaces", "page_count"]
        fields += ["pages_built", "left_out", "size", "created"]


class Releases(Endpoint):
    queryset = Release.objects.select_related("campaign").defer("facts")
    serializer_class = ReleaseSerializer
    filterset_fields = ["state"]

    @extend_schema(request=serializer_of(ReleaseForm))
    def create(self, request: Request) -> Response:
        """Freeze the campaign's accepted pages. Then get the release until its `state` is `ready`."""
        return self.created_by(services.make_release, serializer=serializer_of(ReleaseForm))

    @extend_schema(
        responses={(200, "application/zip"): BINARY}, parameters=[OpenApiParameter("as", enum=Format.values)]
    )
    @action(["get"], detail=True)
    def download(self, request: Request, pk: str) -> HttpResponseBase:
        """A `Range` header resumes it."""
        return archive.download(request, self.user, self.get_object(), request.query_params.get("as", ""))

    @extend_schema(responses=AuditEventSerializer(many=True), filters=False)
    @action(["get"], detail=True)
    def downloads(self, request: Request, pk: str) -> Response:
        events = self.paginate_queryset(services.downloads_of(self.get_object()))
        return self.get_paginated_response(AuditEventSerializer(events, many=True).data)
