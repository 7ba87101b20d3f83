from typing import Any, cast

import django_filters
from django import forms
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from collection.core.filters import visible_choice
from collection.core.forms import new_password
from collection.core.models import Site
from collection.scribes.consent import LONGEST_ANSWER, current_forms
from collection.scribes.models import Consent, ConsentForm, Duplicate, Identity, Screening, Scribe, ScribeState, Use
from handwriting.text.reading import folded


class JoinForm(forms.ModelForm):
    password = new_password()

    class Meta:
        model = Identity
        fields = Identity.DETAILS
        widgets = {name: forms.TextInput({"dir": "auto"}) for name in ("name", "contact", "origin")}


class ChangeForm(JoinForm):
    exposure = Scribe._meta.get_field("exposure").formfield()
    password = new_password(required=False, help_text=_("Leave it empty to keep the present one."))


class RegisterForm(ChangeForm):
    site = Scribe._meta.get_field("site").formfield()
    password = new_password(required=False, help_text=_("Only if the scribe will sign in to download their kits."))

    field_order = ["site"]


class ScreeningForm(forms.Form):
    screening = forms.ChoiceField(label=_("Screening"), choices=Screening.choices[1:])


class RosterForm(forms.Form):
    site = Scribe._meta.get_field("site").formfield()
    file = forms.FileField(label=_("Spreadsheet"), allow_empty_file=True)


class ConsentTextForm(forms.Form):
    text = forms.CharField(label=_("Text"), max_length=20_000, widget=forms.Textarea({"dir": "auto", "rows": 10}))
    uses = forms.MultipleChoiceField(
        label=_("Uses to ask for"), choices=Use.choices, widget=forms.CheckboxSelectMultiple
    )


class QuestionForm(forms.Form):
    text = forms.CharField(label=_("Question"), max_length=200, widget=forms.TextInput({"dir": "auto"}))
    choices = forms.CharField(
        label=_("Answers to choose from"),
        required=False,
        max_length=5000,
        widget=forms.Textarea({"dir": "auto", "rows": 4}),
        help_text=_("One on each line. Leave it empty for a free answer."),
    )


class SigningForm(forms.Form):
    uses = forms.MultipleChoiceField(label=_("The pages may be used for"), widget=forms.CheckboxSelectMultiple)
    age = Identity._meta.get_field("age").formfield(required=True)
    guardian = Identity._meta.get_field("guardian").formfield(
        help_text=_("Only for a scribe under 18. The guardian then gives the consent.")
    )

    def __init__(self, *data: Any, asked: ConsentForm, **options: Any) -> None:
        super().__init__(*data, **options)
        cast(Any, self.fields["uses"]).choices = list(zip(asked.uses, asked.use_labels, strict=True))
        for question in asked.campaign.questions.all():
            choices = [(choice, choice) for choice in ("", *question.choices)]
            self.fields[str(question.pk)] = (
                forms.ChoiceField(label=question.text, required=False, choices=choices)
                if question.choices
                else forms.CharField(label=question.text, required=False, max_length=LONGEST_ANSWER)
            )


class ScribeFilter(django_filters.FilterSet):
    search = django_filters.CharFilter(method="by_name_or_id", label=_("Name or subject id"))
    site = visible_choice(Site)
    state = django_filters.ChoiceFilter(choices=ScribeState.choices, label=_("State"))
    only = django_filters.ChoiceFilter(
        method="narrowed",
        label=_("Needs"),
        choices=[("duplicate", _("A check for duplicates")), ("screening", _("Screening")), ("consent", _("Consent"))],
    )

    def by_name_or_id(self, scribes: QuerySet[Scribe], name: str, value: str) -> QuerySet[Scribe]:
        wanted = folded(value)
        names = scribes.values_list("pk", "subject_id", "identity__name")
        return scribes.filter(pk__in=[pk for pk, *texts in names if wanted in folded(" ".join(texts))])

    def narrowed(self, scribes: QuerySet[Scribe], name: str, value: str) -> QuerySet[Scribe]:
        return needing(scribes, value)


def needing(scribes: QuerySet[Scribe], what: str) -> QuerySet[Scribe]:
    tests = {
        "duplicate": Q(pk__in=Duplicate.objects.values("scribe")),
        "screening": Q(screening=Screening.NONE),
        "consent": ~Q(pk__in=Consent.objects.filter(form__in=current_forms()).values("scribe")),
    }
    return scribes.filter(tests[what], state=ScribeState.ACTIVE)
