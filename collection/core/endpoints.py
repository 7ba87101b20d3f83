"""The base of every REST collection: it shows what the user may see, and hands writes to a service."""

from collections.abc import Callable
from typing import Any, cast

from django.db.models import BooleanField, DateField, Model, QuerySet
from rest_framework import mixins, serializers, viewsets
from rest_framework.fields import empty
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from collection.core import replays
from collection.core.access import Role, require
from collection.core.errors import translated
from collection.core.models import Replay, User
from handwriting.text.reading import plain_digits

BINARY = {"type": "string", "format": "binary"}


class Visible(serializers.PrimaryKeyRelatedField):
    """A row that the user may not see is refused just as one that does not exist."""

    def get_queryset(self) -> Any:
        return cast(Any, super().get_queryset()).model.objects.visible_to(self.context["request"].user)

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(serializers.IntegerField().run_validation(data))


class Switch(serializers.BooleanField):
    """One that a form leaves out is left as it is, and not taken for false."""

    default_empty_html = empty


class Date(serializers.DateField):
    def to_internal_value(self, value: Any) -> Any:
        return super().to_internal_value(plain_digits(value) if isinstance(value, str) else value)


class Reason(serializers.CharField):
    """One of the library's messages."""

    def to_representation(self, value: Any) -> str:
        return translated(value)


class Serializer(serializers.ModelSerializer):
    serializer_field_mapping = serializers.ModelSerializer.serializer_field_mapping | {
        BooleanField: Switch,
        DateField: Date,
    }
    serializer_related_field = Visible


class Acting(GenericAPIView):
    _replay: Replay | None = None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self._replay = replays.begin(request)

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        if self._replay:
            replays.end(self._replay, response)
        return super().finalize_response(request, response, *args, **kwargs)

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def valid(
        self, serializer: type[serializers.BaseSerializer] | None = None, data: Any = None, **options: Any
    ) -> dict[str, Any]:
        data = self.request.data if data is None else data
        given = (serializer or self.get_serializer_class())(data=data, context=self.get_serializer_context(), **options)
        given.is_valid(raise_exception=True)
        return given.validated_data


class Endpoint(Acting, mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet):
    lookup_value_regex = "[0-9]{1,18}"

    def get_queryset(self) -> QuerySet[Any]:
        rows = cast(Any, super().get_queryset())
        return rows.none() if getattr(self, "swagger_fake_view", False) else rows.visible_to(self.user)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A client that accepts only a PDF or an image still gets it."""
        return super().perform_content_negotiation(request, force=True)

    def show(self, row: Model, status: int = 200) -> Response:
        return Response(self.get_serializer(self.get_queryset().get(pk=row.pk)).data, status)

    def created_by(
        self, service: Callable[..., Model], *roles: Role, serializer: type[serializers.BaseSerializer] | None = None
    ) -> Response:
        """The role is checked first, so that an error in the input tells others nothing."""
        require(self.user, *roles)
        return self.show(service(self.user, **self.valid(serializer)), 201)
