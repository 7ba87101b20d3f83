from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from collection.core.access import Role, require
from collection.core.endpoints import Endpoint, Serializer, Visible
from collection.core.models import Site
from collection.scribes import services
from collection.scribes.forms import ScribeFilter
from collection.scribes.models import Exposure, Identity, Scribe


class DetailsSerializer(Serializer):
    class Meta:
        model = Identity
        fields = Identity.DETAILS


class ScribeSerializer(Serializer):
    details = DetailsSerializer(source="identity")

    class Meta:
        model = Scribe
        fields = ["id", "subject_id", "site", "exposure", "registered", "details"]


class JoinSerializer(DetailsSerializer):
    invitation = serializers.CharField(help_text="The last part of the site's `invitation_url`.")
    password = serializers.CharField(trim_whitespace=False)

    class Meta(DetailsSerializer.Meta):
        fields = [*Identity.DETAILS, "invitation", "password"]


class ScribeChangeSerializer(DetailsSerializer):
    exposure = serializers.ChoiceField(Exposure.choices, required=False)
    password = serializers.CharField(trim_whitespace=False, required=False)

    class Meta(DetailsSerializer.Meta):
        fields = [*Identity.DETAILS, "exposure", "password"]


class RegisterSerializer(ScribeChangeSerializer):
    site = Visible(queryset=Site.objects.all())

    class Meta(DetailsSerializer.Meta):
        fields = [*ScribeChangeSerializer.Meta.fields, "site"]


class Scribes(Endpoint):
    queryset = Scribe.objects.select_related("identity")
    serializer_class = ScribeSerializer
    filterset_class = ScribeFilter

    @extend_schema(request=RegisterSerializer)
    def create(self, request: Request) -> Response:
        return self.created_by(services.register, Role.COORDINATOR, serializer=RegisterSerializer)

    @extend_schema(request=ScribeChangeSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        require(self.user, Role.COORDINATOR)
        changes = self.valid(ScribeChangeSerializer, partial=True)
        return self.show(services.update(self.user, self.get_object(), **changes))

    @extend_schema(request=JoinSerializer, responses={201: ScribeSerializer})
    @action(["post"], detail=False, permission_classes=[AllowAny])
    def join(self, request: Request) -> Response:
        """A scribe registers, with no login. Their `subject_id` is then their username."""
        return Response(ScribeSerializer(services.join(**self.valid(JoinSerializer))).data, 201)
