from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from collection.core.access import Role
from collection.core.models import Site, User


def new_password(*, required: bool = True, help_text: Any = None) -> forms.CharField:
    help_text = help_text or _("At least 8 characters.")
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(label=_("Password"), widget=widget, strip=False, required=required, help_text=help_text)


def only_visible(form: forms.BaseForm, user: User) -> None:
    """Offer only rows that the user may see. A lone choice is made for them."""
    for field in form.fields.values():
        if isinstance(field, forms.ModelChoiceField):
            rows: Any = field.queryset
            field.queryset = rows = rows.visible_to(user)
            if field.required and len(rows[:2]) == 1:
                field.empty_label = None


class SiteForm(forms.ModelForm):
    class Meta:
        model = Site
        fields = ["name"]


class FirstAccountForm(forms.Form):
    username = forms.CharField(label=_("Username"), max_length=60)
    password = new_password()


class AccountForm(FirstAccountForm):
    role = forms.ChoiceField(
        label=_("Role"),
        choices=[choice for choice in Role.choices if choice[0] != Role.SCRIBE],
        initial=Role.COORDINATOR,
    )
    site = User._meta.get_field("site").formfield()


class AccountChangeForm(AccountForm):
    username = None  # type: ignore[assignment]
    password = new_password(required=False, help_text=_("Leave it empty to keep the present one."))
    is_active = forms.BooleanField(label=_("May sign in"), required=False)

    field_order = ["role", "site", "is_active", "password"]
