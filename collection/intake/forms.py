import django_filters
from django import forms
from django.utils.translation import gettext_lazy as _

from collection.campaigns.models import Campaign
from collection.core.filters import visible_choice
from collection.intake.models import CaptureState, Upload
from collection.kits.models import Kit

TURNS = [(0, _("It is upright")), (1, _("A quarter turn right")), (2, _("A half turn")), (3, _("A quarter turn left"))]


class AttachForm(forms.Form):
    serial = forms.CharField(
        label=_("Serial"),
        required=False,
        widget=forms.TextInput({"dir": "ltr", "autocomplete": "off"}),
        help_text=_("It is printed at the foot of the sheet and of its prompt."),
    )
    quarter_turns = forms.TypedChoiceField(label=_("Turn the page"), coerce=int, choices=TURNS)


class CaptureFilter(django_filters.FilterSet):
    state = django_filters.ChoiceFilter(choices=CaptureState.choices, label=_("State"))
    campaign = visible_choice(Campaign, field_name="assignment__kit__campaign")
    subject_id = django_filters.CharFilter(
        "assignment__scribe__subject_id", lookup_expr="iexact", label=_("Subject id")
    )
    kit = visible_choice(Kit, field_name="assignment__kit", widget=forms.HiddenInput)
    upload = visible_choice(Upload, field_name="file__upload", widget=forms.HiddenInput)
