"""The REST side of an action. Its request is described, and checked, by a serializer made from its form."""

from functools import cache
from typing import Any

from django import forms
from django.utils import translation
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.fields import empty
from rest_framework.request import Request
from rest_framework.response import Response

from collection.core.access import require
from collection.core.actions import Action
from collection.core.endpoints import Date, Endpoint, Switch, Visible
from collection.core.forms import FilesField


def posted(offered: Action, result: type[serializers.BaseSerializer] | None = None) -> Any:
    """Assign it to an endpoint's attribute of the action's name. Without `result` it answers with the row."""
    given = serializer_of(offered.form)

    def post(self: Endpoint, request: Request, pk: str = "") -> Response:
        require(self.user, *offered.roles)
        rows = [self.get_object()] if offered.on_row else []
        values = self.valid(given, partial=bool(offered.present))
        made = offered.service(self.user, *rows, **(offered.present(*rows) if offered.present else {}) | values)
        if result:
            return Response(result(made, context=self.get_serializer_context()).data)
        return self.show(rows[0] if rows else made)

    with translation.override("en"):
        post.__name__, post.__doc__ = offered.name, f"{offered.title}. {offered.intro}"
    described = extend_schema(request=given if offered.form.base_fields else None, responses=result or empty)
    return described(action(["post"], detail=offered.on_row, url_path=offered.slug)(post))


@cache
def serializer_of(form: Any) -> type[serializers.Serializer]:
    fields = {name: _field(field) for name, field in form.base_fields.items()}
    return type(f"{form.__name__.removesuffix('Form')}InputSerializer", (serializers.Serializer,), fields)


def _field(field: Any) -> serializers.Field:
    options: dict[str, Any] = {"required": field.required, "help_text": field.help_text or field.label}
    if field.initial not in (None, ""):
        options |= {"required": False, "default": field.initial}
    nullable: Any = {"allow_null": not field.required}
    blank: Any = {"allow_blank": not field.required}
    own: Any = field
    match field:
        case forms.ModelChoiceField():
            return Visible(queryset=field.queryset, **nullable, **options)
        case forms.MultipleChoiceField():
            return serializers.ListField(child=serializers.ChoiceField(own.choices), **options)
        case forms.ChoiceField():
            return serializers.ChoiceField([choice for choice in own.choices if choice[0] != ""], **blank, **options)
        case forms.BooleanField():
            return Switch(**options)
        case forms.DecimalField():
            return serializers.DecimalField(field.max_digits, field.decimal_places, **nullable, **options)
        case forms.IntegerField():
            return serializers.IntegerField(min_value=own.min_value, max_value=own.max_value, **nullable, **options)
        case forms.DateField():
            return Date(**nullable, **options)
        case FilesField():
            return serializers.ListField(child=serializers.FileField(allow_empty_file=True), **options)
        case forms.FileField():
            return serializers.FileField(allow_empty_file=True, **options)
    return serializers.CharField(max_length=field.max_length, trim_whitespace=field.strip, **blank, **options)
