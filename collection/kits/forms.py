from datetime import date, timedelta

import django_filters
from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from collection.campaigns.models import Campaign, Partition
from collection.core.filters import visible_choice
from collection.kits.models import Assignment, Kit, Kits
from collection.kits.services import MOST_PAGES, USUAL_PAGES
from collection.scribes.models import Scribe


def in_two_weeks() -> date:
    return timezone.localdate() + timedelta(weeks=2)


class NamedScribe(forms.ModelChoiceField):
    def label_from_instance(self, scribe: Scribe) -> str:
        return f"{scribe} {scribe.identity.name}"


class DueForm(forms.Form):
    due = forms.DateField(
        label=_("Due date"), initial=in_two_weeks, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d")
    )


class KitForm(DueForm):
    campaign = Kit._meta.get_field("campaign").formfield()
    scribe = NamedScribe(Scribe.objects.select_related("identity"), label=_("Scribe"))
    pages = forms.IntegerField(label=_("Pages"), initial=USUAL_PAGES, min_value=1, max_value=MOST_PAGES)
    partition = forms.ChoiceField(
        label=_("Partition"), required=False, choices=[("", _("Any that the scribe may write")), *Partition.choices]
    )
    implement = Assignment._meta.get_field("implement").formfield()
    paper = Assignment._meta.get_field("paper").formfield()
    speed = Assignment._meta.get_field("speed").formfield()

    field_order = ["campaign", "scribe", "pages", "partition", "implement", "paper", "speed", "due"]


class KitFilter(django_filters.FilterSet):
    campaign = visible_choice(Campaign)
    subject_id = django_filters.CharFilter("scribe__subject_id", lookup_expr="iexact", label=_("Subject id"))
    only = django_filters.ChoiceFilter(
        method="narrowed", label=_("State"), choices=[("outstanding", _("Not all back")), ("overdue", _("Overdue"))]
    )

    def narrowed(self, kits: Kits, name: str, value: str) -> Kits:
        return kits.overdue() if value == "overdue" else kits.outstanding()
