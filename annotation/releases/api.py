from django.http.response import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.releases import services
from annotation.releases.models import Release
from collection.core.endpoints import BINARY, Endpoint, Serializer


class ReleaseSerializer(Serializer):
    name = serializers.CharField(source="__str__", read_only=True)

    class Meta:
        model = Release
        fields = ["id", "name", "campaign", "number", "state", "page_count", "pages_built", "size", "created"]
        read_only_fields = [name for name in fields if name != "campaign"]


class Releases(Endpoint):
    queryset = Release.objects.select_related("campaign")
    serializer_class = ReleaseSerializer
    filterset_fields = ["state"]

    def create(self, request: Request) -> Response:
        """Freeze the campaign's accepted pages. Then get the release until its `state` is `ready`."""
        return self.created_by(services.make_release)

    @extend_schema(responses={(200, "application/zip"): BINARY})
    @action(["get"], detail=True)
    def download(self, request: Request, pk: str) -> HttpResponseBase:
        return services.download(self.user, self.get_object())
