"""A new password by e-mail, for staff and scribes who have an address."""

from django import forms
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from collection.core import accounts
from collection.core.forms import new_password
from collection.core.jobs import enqueue
from collection.core.models import User
from collection.core.pages import bound, done, form_page
from collection.core.signing_in import count_try
from handwriting.text.reading import plain_digits

MOST_MAILS = 3  # for one account in a quarter of an hour


class ForgottenForm(forms.Form):
    username = forms.CharField(label=gettext_lazy("Username"), max_length=60)


class NewPasswordForm(forms.Form):
    password = new_password()


@login_not_required
def forgotten(request: HttpRequest) -> HttpResponseBase:
    if not (settings.EMAIL_URL and settings.PUBLIC_URL):
        return render(request, "core/no_mail.html")

    def ask(username: str) -> HttpResponseBase:
        count_try("new password", username, MOST_MAILS)
        if user := User.objects.filter(username__iexact=plain_digits(username), is_active=True).first():
            enqueue("oversight.mail_reset", user)
        return done(request, _("If that account has an e-mail address, a link is on its way."), "login")

    return form_page(
        request, bound(request, ForgottenForm), ask, title=_("Forgotten password"), submit=_("Send a link")
    )


@login_not_required
def reset(request: HttpRequest, account: int, token: str) -> HttpResponseBase:
    user = User.objects.filter(pk=account, is_active=True).first()
    if user is None or not default_token_generator.check_token(user, token):
        raise PermissionDenied(_("This link has been used, or is over a day old. Ask for another."))

    def change(password: str) -> HttpResponseBase:
        accounts.replace_password(user, user, accounts.hashed_password(password))
        return done(request, _("Your password is changed."), "login")

    return form_page(
        request, bound(request, NewPasswordForm), change, title=_("Change your password"), submit=_("Save")
    )
