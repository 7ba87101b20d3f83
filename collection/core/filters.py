"""Filters that a list's page and its REST endpoint share."""

import re
from datetime import date, datetime, time
from typing import Any

import django_filters
from django.db.models import BigIntegerField, Model
from django.forms import IntegerField
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from collection.core.models import Job
from handwriting.text.reading import plain_digits


def visible_choice(model: type[Model], **options: Any) -> django_filters.ModelChoiceFilter:
    """A choice among the rows that the user may see."""
    rows: Any = model._default_manager

    def choices(request: Any) -> Any:
        return rows.visible_to(request.user) if request and request.user.is_authenticated else rows.none()

    return django_filters.ModelChoiceFilter(queryset=choices, label=model._meta.verbose_name, **options)


class IdFilter(django_filters.NumberFilter):
    """A row's id, where there are too many rows for a choice."""

    field_class = IntegerField

    def __init__(self, field_name: str) -> None:
        super().__init__(field_name, min_value=1, max_value=BigIntegerField.MAX_BIGINT)


class JobFilter(django_filters.FilterSet):
    class Meta:
        model = Job
        fields = ["state"]


class SubjectFilter(django_filters.CharFilter):
    """A scribe's subject id, in either kind of digits."""

    def __init__(self, field_name: str) -> None:
        super().__init__(field_name, "iexact", label=_("Subject id"))

    def filter(self, rows: Any, value: str) -> Any:
        return super().filter(rows, plain_digits(value or ""))


class AuditFilter(django_filters.FilterSet):
    action = django_filters.CharFilter(method="named", label=_("Action"))
    actor = django_filters.CharFilter("actor__username", lookup_expr="iexact", label=_("Account"))
    subject = django_filters.CharFilter(method="about", label=_("Subject, as in “kit 12” or “S0012”"))
    since = django_filters.DateFilter(method="dated", label=_("From"))
    until = django_filters.DateFilter(method="dated", label=_("To"))

    def named(self, events: Any, name: str, value: str) -> Any:
        """The few actions that there are come from the index, one step each, which spares reading every event."""
        names, actions = events.model.objects.order_by("action").values_list("action", flat=True), [""]
        while following := names.filter(action__gt=actions[-1]).first():
            actions.append(following)
        return events.filter(action__in=[action for action in actions if value.lower() in action])

    def about(self, events: Any, name: str, value: str) -> Any:
        kind, number = re.split(r"\s*(?=\d|\Z)", plain_digits(value).lower(), maxsplit=1)[0], re.sub(r"\D", "", value)
        kind = {"s": "scribe", "k": "kit", "u": "upload", "c": "capture"}.get(kind, kind)
        events = events.filter(subject_type=kind) if kind else events
        return events.filter(subject_id=int(number[:18])) if number else events

    def dated(self, events: Any, name: str, day: date) -> Any:
        day = min(max(day, date(2000, 1, 1)), date(3000, 1, 1))
        bound = timezone.make_aware(datetime.combine(day, time.min if name == "since" else time.max))
        return events.filter(time__gte=bound) if name == "since" else events.filter(time__lte=bound)
