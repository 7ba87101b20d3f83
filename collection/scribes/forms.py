import django_filters
from django import forms
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from collection.core.filters import visible_choice
from collection.core.forms import new_password
from collection.core.models import Site
from collection.scribes.models import Identity, Scribe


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


class ScribeFilter(django_filters.FilterSet):
    search = django_filters.CharFilter(method="by_name_or_id", label=_("Name or subject id"))
    site = visible_choice(Site)

    def by_name_or_id(self, scribes: QuerySet[Scribe], name: str, value: str) -> QuerySet[Scribe]:
        return scribes.filter(Q(subject_id__icontains=value) | Q(identity__name__icontains=value))
