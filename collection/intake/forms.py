import django_filters
from django import forms
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from collection.campaigns.models import Campaign
from collection.core.filters import SubjectFilter, visible_choice
from collection.intake.models import CaptureState, Upload
from collection.kits.models import Kit

_POINT = serializers.ListField(child=serializers.FloatField(min_value=-1, max_value=2), min_length=2, max_length=2)
CORNERS = serializers.ListField(child=_POINT, min_length=4, max_length=4, required=False, allow_null=True)
TURNS = [(0, _("It is upright")), (1, _("A quarter turn right")), (2, _("A half turn")), (3, _("A quarter turn left"))]


class AttachForm(forms.Form):
    serial = forms.CharField(
        label=_("Serial"),
        required=False,
        widget=forms.TextInput({"dir": "ltr", "autocomplete": "off"}),
        help_text=_("It is printed at the foot of the sheet and of its prompt."),
    )
    quarter_turns = forms.TypedChoiceField(label=_("Turn the page"), coerce=int, choices=TURNS)
    continues = forms.BooleanField(label=_("It goes on from the assignment's first sheet"), required=False)
    corners = forms.JSONField(required=False, widget=forms.HiddenInput)

    def clean_corners(self) -> list[list[float]] | None:
        try:
            return CORNERS.run_validation(self.cleaned_data["corners"])
        except serializers.ValidationError as error:
            raise forms.ValidationError(
                _("The four corners do not enclose a page. Drag each to its own corner of the paper.")
            ) from error


class CaptureFilter(django_filters.FilterSet):
    state = django_filters.ChoiceFilter(choices=CaptureState.choices, label=_("State"))
    campaign = visible_choice(Campaign, field_name="assignment__campaign")
    subject_id = SubjectFilter("assignment__scribe__subject_id")
    kit = visible_choice(Kit, field_name="assignment__kit", widget=forms.HiddenInput)
    upload = visible_choice(Upload, field_name="file__upload", widget=forms.HiddenInput)
