import django_filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from collection.core.access import Role, require
from collection.core.endpoints import Endpoint, Serializer, Visible
from collection.core.filters import IdFilter
from collection.core.models import Site
from collection.core.posted import posted
from collection.scribes import actions, consent, services
from collection.scribes.forms import ScribeFilter
from collection.scribes.models import Consent, ConsentForm, Exposure, Identity, Question, Scribe, Use


class DetailsSerializer(Serializer):
    class Meta:
        model = Identity
        fields = Identity.DETAILS


class ScribeSerializer(Serializer):
    details = DetailsSerializer(source="identity")

    answers = serializers.DictField(source="identity.answers", child=serializers.CharField())
    likely_duplicate = serializers.SerializerMethodField()

    class Meta:
        model = Scribe
        fields = ["id", "subject_id", "site", "exposure", "state", "screening", "registered", "details", "answers"]
        fields += ["likely_duplicate"]

    def get_likely_duplicate(self, scribe: Scribe) -> bool | None:
        """Only staff are told, or anyone could find out who is registered."""
        staff = "request" in self.context and self.context["request"].user.coordinates
        return bool(scribe.duplicates.all()) if staff else None


class RosterSerializer(serializers.Serializer):
    registered = serializers.ListField(child=serializers.CharField())
    known = serializers.IntegerField(help_text="Rows of people whom the site has already.")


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


class ScribeEndpoint(Endpoint):
    queryset = Scribe.objects.select_related("identity").prefetch_related("duplicates")
    serializer_class = ScribeSerializer
    filterset_class = ScribeFilter
    import_roster = posted(actions.IMPORT, RosterSerializer)
    screen = posted(actions.SCREEN)
    suspend = posted(actions.SUSPEND)
    reinstate = posted(actions.REINSTATE)
    tell_apart = posted(actions.TELL_APART)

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


class ByCampaign(django_filters.FilterSet):
    campaign = IdFilter("campaign_id")


class ByScribe(django_filters.FilterSet):
    scribe = IdFilter("scribe_id")


class ConsentFormSerializer(Serializer):
    class Meta:
        model = ConsentForm
        fields = ["id", "campaign", "version", "text", "uses", "created"]


class ConsentForms(Endpoint):
    queryset = ConsentForm.objects.all()
    serializer_class = ConsentFormSerializer
    filterset_class = ByCampaign


class QuestionSerializer(Serializer):
    class Meta:
        model = Question
        fields = ["id", "campaign", "text", "choices"]


class Questions(Endpoint):
    queryset = Question.objects.all()
    serializer_class = QuestionSerializer
    filterset_class = ByCampaign
    remove = posted(actions.REMOVE_QUESTION, QuestionSerializer)


class ConsentSerializer(Serializer):
    class Meta:
        model = Consent
        fields = ["id", "scribe", "form", "uses", "by_guardian", "recorded_by", "created"]


class SigningSerializer(Serializer):
    uses = serializers.ListField(child=serializers.ChoiceField(Use.choices))
    age = serializers.IntegerField(required=False, help_text="Needed unless it is in the scribe's details.")
    guardian = serializers.CharField(required=False, allow_blank=True, help_text="A full name, for a scribe under 18.")
    answers = serializers.DictField(
        child=serializers.CharField(allow_blank=True), required=False, help_text="By question id."
    )

    class Meta:
        model = Consent
        fields = ["scribe", "form", "uses", "age", "guardian", "answers"]


class Consents(Endpoint):
    queryset = Consent.objects.all()
    serializer_class = ConsentSerializer
    filterset_class = ByScribe

    @extend_schema(request=SigningSerializer)
    def create(self, request: Request) -> Response:
        return self.created_by(consent.give, Role.COORDINATOR, Role.SCRIBE, serializer=SigningSerializer)
