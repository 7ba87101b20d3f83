from typing import Any

import django_filters
import msgspec
from rest_framework import serializers

from annotation.truth.models import Version
from collection.core.endpoints import Endpoint, Serializer


class VersionSerializer(Serializer):
    class Meta:
        model = Version
        fields = ["id", "capture", "number", "parent", "author", "algorithm", "seconds", "created"]


class WholeVersionSerializer(VersionSerializer):
    page = serializers.SerializerMethodField()

    class Meta(VersionSerializer.Meta):
        fields = [*VersionSerializer.Meta.fields, "page"]

    def get_page(self, version: Version) -> dict[str, Any]:
        return dict(msgspec.json.decode(version.content))


class VersionFilter(django_filters.FilterSet):
    capture = django_filters.NumberFilter("capture_id")


class VersionEndpoint(Endpoint):
    """A single version also holds its `page`: the lines and words, with their outlines."""

    queryset = Version.objects.defer("content")
    filterset_class = VersionFilter

    def get_serializer_class(self) -> type[Serializer]:
        return VersionSerializer if self.action == "list" else WholeVersionSerializer
