from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.review.models import Legibility, Outcome
from collection.campaigns.models import Campaign
from collection.core.forms import amount_field, reason_field
from collection.kits.models import Fault, Implement, Paper, Speed
from handwriting.page import Status

POSITIONS = [("isolated", _("Isolated")), ("initial", _("Initial")), ("medial", _("Medial")), ("final", _("Final"))]
STATUSES = [
    (Status.OK, _("As the prompt")),
    (Status.TYPO, _("Typo")),
    (Status.EXTRA, _("Extra")),
    (Status.UNCLEAR, _("Unclear")),
    (Status.ERASED, _("Crossed out")),
]


def _optional(label: Any, choices: Any, empty: Any = "") -> forms.ChoiceField:
    return forms.ChoiceField(
        label=label, required=False, choices=[("", empty), *((str(key), own) for key, own in choices)]
    )


def _text(label: Any, length: int) -> forms.CharField:
    return forms.CharField(label=label, required=False, max_length=length, widget=forms.TextInput({"dir": "auto"}))


class ReviewForm(forms.Form):
    outcome = forms.ChoiceField(choices=Outcome.choices)
    version = forms.IntegerField(required=False, help_text=_("The number of the version that was looked at."))
    reason = reason_field(required=False)
    faults = forms.MultipleChoiceField(choices=Fault.choices, required=False, widget=forms.CheckboxSelectMultiple)
    legibility = _optional(_("Legibility"), Legibility.choices)
    implement = _optional(_("Implement"), Implement.choices, _("As asked"))
    paper = _optional(_("Paper"), Paper.choices, _("As asked"))
    speed = _optional(_("Speed"), Speed.choices, _("As asked"))
    penalty = amount_field(_("Penalty"), required=False)
    remove_scribe = forms.BooleanField(label=_("Remove the scribe from the study"), required=False)

    legibility.widget.attrs["data-key"] = "KeyL"

    def seen(self) -> list[forms.BoundField]:
        return [self[name] for name in ("legibility", "implement", "paper", "speed")]


class GalleryForm(forms.Form):
    """One of a word, a character, and a prompt page with a line."""

    campaign = forms.ModelChoiceField(Campaign.objects.all(), label=_("Campaign"))
    word = _text(_("Word"), 100)
    character = _text(_("Or a character"), 4)
    position = _optional(_("Its position"), POSITIONS, _("Any"))
    prompt_page = forms.IntegerField(required=False, min_value=1, max_value=10**15, widget=forms.HiddenInput)
    row = forms.IntegerField(required=False, min_value=0, max_value=10**6, widget=forms.HiddenInput)
    batch = forms.IntegerField(required=False, min_value=0, max_value=10**6, widget=forms.HiddenInput)


class RetagForm(forms.Form):
    status = _optional(_("Status"), STATUSES, _("As it is"))
    text = _text(_("Reads as"), 100)
    position = _optional(_("Its position"), POSITIONS, _("As it is"))


class DrawForm(forms.Form):
    count = forms.IntegerField(label=_("Words"), initial=400, min_value=1, max_value=5000)
