from typing import Any

import django_filters
from django import forms
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from collection.campaigns.models import Campaign, Kind, PaperSize, Partition
from collection.core.filters import SubjectFilter, visible_choice
from collection.core.models import Site
from collection.kits.assigning import MOST_PAGES
from collection.kits.models import Assignment, AssignmentState, Implement, Kit, Kits, Paper, Speed
from collection.scribes.models import Scribe, ScribeState
from collection.scribes.traits import TRAITS, target_key


class NamedScribe(forms.ModelChoiceField):
    def label_from_instance(self, scribe: Scribe) -> str:
        return f"{scribe} {scribe.identity.name}"


def _planned(label: Any, choices: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, required=False, choices=[("", _("As the plan needs")), *choices])


class DueForm(forms.Form):
    due = forms.DateField(label=_("Due date"))


class _AssignForm(forms.Form):
    campaign = Kit._meta.get_field("campaign").formfield()
    kind = forms.ChoiceField(label=_("Kind"), choices=Kind.choices, initial=Kind.TEXT)
    pages = forms.IntegerField(
        label=_("Pages"),
        required=False,
        min_value=1,
        max_value=MOST_PAGES,
        help_text=_("Empty for the campaign's usual."),
    )
    due = forms.DateField(label=_("Due date"), required=False, help_text=_("Empty for the campaign's usual."))


class KitForm(_AssignForm):
    scribe = NamedScribe(Scribe.objects.filter(state=ScribeState.ACTIVE).select_related("identity"), label=_("Scribe"))
    partition = _planned(_("Partition"), Partition.choices)
    implement = _planned(_("Implement"), Implement.choices)
    paper = _planned(_("Paper"), Paper.choices)
    speed = _planned(_("Speed"), Speed.choices)
    override = forms.BooleanField(
        label=_("Do not wait for the last pages to be reviewed"), required=False, help_text=_("This is logged.")
    )

    field_order = ["campaign", "scribe"]


class RoundForm(_AssignForm):
    site = Scribe._meta.get_field("site").formfield()
    kits = forms.IntegerField(label=_("Kits for each scribe"), initial=1, min_value=1, max_value=100)

    field_order = ["campaign", "site", "kind", "kits"]


class SparesForm(forms.Form):
    site = Scribe._meta.get_field("site").formfield()
    count = forms.IntegerField(label=_("Sheets"), initial=20, min_value=1, max_value=500)
    paper_size = forms.ChoiceField(label=_("Paper size"), choices=PaperSize.choices, initial=PaperSize.A4)
    paper = forms.ChoiceField(label=_("Paper"), choices=Paper.choices, initial=Paper.UNLINED)


class ConfirmForm(forms.Form):
    confirmed = forms.BooleanField(label=_("I understand"))


TargetsForm: Any = type(
    "TargetsForm",
    (forms.Form,),
    {
        target_key(trait, value): forms.IntegerField(
            label=format_lazy("{}: {}", title, label), required=False, min_value=0, max_value=100
        )
        for trait, (title, values) in TRAITS.items()
        for value, label in values.items()
    },
)


class KitFilter(django_filters.FilterSet):
    campaign = visible_choice(Campaign)
    site = visible_choice(Site, field_name="scribe__site")
    subject_id = SubjectFilter("scribe__subject_id")
    since = django_filters.DateFilter("created", lookup_expr="date__gte", label=_("Assigned since"))
    only = django_filters.ChoiceFilter(
        method="narrowed",
        label=_("State"),
        choices=[("outstanding", _("Not all back")), ("overdue", _("Overdue")), ("rescan", _("To scan again"))],
    )

    def narrowed(self, kits: Kits, name: str, value: str) -> Kits:
        if value == AssignmentState.RESCAN:
            return kits.filter(pk__in=Assignment.objects.filter(state=value).values("kit"))
        return kits.overdue() if value == "overdue" else kits.outstanding()
