from django.urls import reverse
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.permissions import AllowAny, BasePermission, IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from collection.core import accounts, jobs
from collection.core.access import require
from collection.core.endpoints import Endpoint, Serializer, Switch
from collection.core.filters import AuditFilter, JobFilter
from collection.core.forms import LoginForm
from collection.core.models import ApiToken, AuditEvent, Job, Site, User
from collection.core.posted import posted, serializer_of
from collection.core.signing_in import identify
from collection.core.views import SET_RATE


class SiteSerializer(Serializer):
    invitation_url = serializers.SerializerMethodField()
    page_rate = serializers.CharField(read_only=True)

    class Meta:
        model = Site
        fields = ["id", "name", "invitation_url", "page_rate", "currency"]
        read_only_fields = ["currency"]

    def get_invitation_url(self, site: Site) -> str | None:
        request = self.context["request"]
        return request.build_absolute_uri(reverse("join", args=[site.invitation])) if request.user.coordinates else None


class Sites(Endpoint):
    queryset = Site.objects.all()
    serializer_class = SiteSerializer
    set_rate = posted(SET_RATE)

    def create(self, request: Request) -> Response:
        return self.created_by(accounts.create_site)

    @extend_schema(request=None)
    @action(["post"], detail=True, url_path="renew-invitation")
    def renew_invitation(self, request: Request, pk: str) -> Response:
        return self.show(accounts.renew_invitation(self.user, self.get_object()))


class AccountSerializer(Serializer):
    class Meta:
        model = User
        fields = ["id", "username", "password", "role", "site", "email", "is_active"]
        read_only_fields = ["is_active"]
        extra_kwargs = {"password": {"write_only": True, "trim_whitespace": False}}


class AccountChangeSerializer(Serializer):
    drop_second_factor = Switch(required=False)

    class Meta:
        model = User
        fields = ["password", "role", "site", "email", "is_active", "drop_second_factor"]
        extra_kwargs = {"password": {"write_only": True, "trim_whitespace": False}}


class Accounts(Endpoint):
    queryset = User.objects.all()
    serializer_class = AccountSerializer
    filterset_fields = ["role"]

    def create(self, request: Request) -> Response:
        return self.created_by(accounts.create_account)

    @extend_schema(request=AccountChangeSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        require(self.user)
        changes = self.valid(AccountChangeSerializer, partial=True)
        return self.show(accounts.update_account(self.user, self.get_object(), **changes))

    @action(["get"], detail=False)
    def me(self, request: Request) -> Response:
        return Response(self.get_serializer(self.user).data)


LoginSerializer = serializer_of(LoginForm)


class Token(APIView):
    def get_permissions(self) -> list[BasePermission]:
        return [AllowAny() if self.request.method == "POST" else IsAuthenticated()]

    @extend_schema(
        request=LoginSerializer, responses={201: inline_serializer("NewToken", {"token": serializers.CharField()})}
    )
    def post(self, request: Request) -> Response:
        """Trade a username and password for a token, to send as `Authorization: Bearer TOKEN`."""
        login = LoginSerializer(data=request.data)
        login.is_valid(raise_exception=True)
        return Response({"token": accounts.issue_token(identify(**login.validated_data))}, 201)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Revoke the token that this request carries."""
        if isinstance(request.auth, ApiToken):
            accounts.revoke_token(request.auth.user, request.auth)
        return Response(status=204)


class TokenSerializer(Serializer):
    class Meta:
        model = ApiToken
        fields = ["id", "created"]


class Tokens(Endpoint):
    """Your own."""

    queryset = ApiToken.objects.all()
    serializer_class = TokenSerializer

    def destroy(self, request: Request, pk: str) -> Response:
        accounts.revoke_token(self.user, self.get_object())
        return Response(status=204)


class JobSerializer(Serializer):
    class Meta:
        model = Job
        fields = ["id", "kind", "subject_id", "state", "attempts", "error", "created", "finished"]


class Jobs(Endpoint):
    queryset = Job.objects.all()
    serializer_class = JobSerializer
    filterset_class = JobFilter

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def retry(self, request: Request, pk: str) -> Response:
        return self.show(jobs.retry(self.user, self.get_object()))


class AuditEventSerializer(Serializer):
    class Meta:
        model = AuditEvent
        fields = ["id", "time", "actor", "action", "subject_type", "subject_id", "details"]


class AuditEvents(Endpoint):
    queryset = AuditEvent.objects.all()
    serializer_class = AuditEventSerializer
    filterset_class = AuditFilter
