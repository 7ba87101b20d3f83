"""Filters that a list's page and its REST endpoint share."""

from typing import Any

import django_filters
from django.db.models import Model
from django.utils.translation import gettext_lazy as _

from collection.core.models import AuditEvent, Job


def visible_choice(model: type[Model], **options: Any) -> django_filters.ModelChoiceFilter:
    """A choice among the rows that the user may see."""
    rows: Any = model._default_manager

    def choices(request: Any) -> Any:
        return rows.visible_to(request.user) if request and request.user.is_authenticated else rows.none()

    return django_filters.ModelChoiceFilter(queryset=choices, label=model._meta.verbose_name, **options)


class JobFilter(django_filters.FilterSet):
    class Meta:
        model = Job
        fields = ["state"]


class AuditFilter(django_filters.FilterSet):
    action = django_filters.CharFilter(lookup_expr="istartswith", label=_("Action"))
    actor = django_filters.CharFilter("actor__username", lookup_expr="iexact", label=_("Account"))

    class Meta:
        model = AuditEvent
        fields = ["action", "actor"]
