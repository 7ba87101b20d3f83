from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from collection.core.access import Role
from collection.core.models import Site, User


def new_password(*, required: bool = True, help_text: Any = None) -> forms.CharField:
    help_text = help_text or _("At least 8 characters.")
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(label=_("Password"), widget=widget, strip=False, required=required, help_text=help_text)


class _Files(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = _Files

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean = super().clean
        return [clean(file) for file in data] if data else clean(None) or []


def amount_field(label: Any, **options: Any) -> forms.DecimalField:
    return forms.DecimalField(label=label, max_digits=12, decimal_places=3, localize=False, **options)


def reason_field(*, required: bool = True, help_text: Any = "") -> forms.CharField:
    widget = forms.Textarea({"rows": 2, "dir": "auto"})
    return forms.CharField(label=_("Reason"), max_length=1000, widget=widget, required=required, help_text=help_text)


class ReasonForm(forms.Form):
    reason = reason_field()


class RateForm(forms.Form):
    page_rate = amount_field(_("Pay for a page"), help_text=_("Pages that are already assigned keep their rate."))
    currency = forms.CharField(label=_("Currency"), max_length=3, help_text=_("Its code, such as EGP, JOD or USD."))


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


class CodeForm(forms.Form):
    code = forms.CharField(
        label=_("Code from the app"),
        max_length=20,
        widget=forms.TextInput({"inputmode": "numeric", "autocomplete": "one-time-code"}),
    )


class LoginForm(forms.Form):
    username = forms.CharField(
        label=_("Username"),
        max_length=60,
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
    )
    password = forms.CharField(
        label=_("Password"), strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )
    code = forms.CharField(
        label=_("Code, if you use a second factor"),
        max_length=20,
        required=False,
        widget=CodeForm.base_fields["code"].widget,
    )


class AccountForm(FirstAccountForm):
    role = forms.ChoiceField(
        label=_("Role"),
        choices=[choice for choice in Role.choices if choice[0] != Role.SCRIBE],
        initial=Role.COORDINATOR,
    )
    site = User._meta.get_field("site").formfield()
    email = User._meta.get_field("email").formfield()


class AccountChangeForm(AccountForm):
    username = None  # type: ignore[assignment]
    password = new_password(required=False, help_text=_("Leave it empty to keep the present one."))
    is_active = forms.BooleanField(label=_("May sign in"), required=False)

    drop_second_factor = forms.BooleanField(label=_("Turn the second factor off"), required=False)

    field_order = ["role", "site", "email", "is_active", "password"]
