"""The pages for signing in, and for a person's own password, second factor and API tokens."""

from base64 import b64encode
from typing import Any

import pyotp
import zxingcpp
from django.conf import settings
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.crypto import constant_time_compare
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from collection.core import accounts, signing_in
from collection.core.access import STAFF
from collection.core.forms import CodeForm, FirstAccountForm, LoginForm
from collection.core.pages import Request, bound, done, for_roles, form_page, submitted


@login_not_required
@sensitive_post_parameters()
def sign_in(request: HttpRequest) -> HttpResponseBase:
    if accounts.needs_first_account():
        return redirect("setup")
    following = request.POST.get("next") or request.GET.get("next", "")

    def enter(**values: str) -> HttpResponseBase:
        login(request, signing_in.identify(**values))
        own = following.startswith("/") and url_has_allowed_host_and_scheme(following, None)
        return redirect(following if own else "home")

    form = bound(request, LoginForm)
    return submitted(form, enter) or render(
        request, "core/login.html", {"form": form, "next": following, "demo": settings.DEMO_LOGINS}
    )


@login_not_required
def setup(request: HttpRequest) -> HttpResponseBase:
    if not accounts.needs_first_account():
        return redirect("login")
    local = not settings.PUBLIC_URL and request.META.get("REMOTE_ADDR") in ("127.0.0.1", "::1")
    if not local and not constant_time_compare(request.GET.get("key", ""), accounts.setup_key()):
        raise PermissionDenied(_("To make the first account, open the link that the server printed when it started."))

    def create(**values: str) -> HttpResponseBase:
        login(request, accounts.create_manager(**values))
        return redirect("home")

    intro = _("This first account is a manager's. It can make all the others.")
    form = bound(request, FirstAccountForm)
    return form_page(request, form, create, title=_("Welcome to Warraq"), intro=intro, submit=_("Make the account"))


def change_password(request: Request) -> HttpResponseBase:
    def change(new_password1: str, **_others: str) -> HttpResponseBase:
        accounts.replace_password(request.user, request.user, accounts.hashed_password(new_password1))
        update_session_auth_hash(request, request.user)
        return done(request, _("Your password is changed."), "home")

    form = PasswordChangeForm(request.user, request.POST or None)
    return form_page(request, form, change, title=_("Change your password"), submit=_("Save"))


def own_account(request: Request) -> HttpResponseBase:
    """A new token is shown once."""
    secret = accounts.issue_token(request.user) if "token" in request.POST else ""
    return render(request, "core/own_account.html", {"secret": secret, "tokens": request.user.tokens.order_by("pk")})


@require_POST
def revoke_token(request: Request, pk: int) -> HttpResponseBase:
    accounts.revoke_token(request.user, get_object_or_404(request.user.tokens, pk=pk))
    return done(request, _("The token no longer works."), "own_account")


@for_roles(*STAFF)
def second_factor(request: Request) -> HttpResponseBase:
    secret = request.session.setdefault("second_factor", pyotp.random_base32())

    def change(code: str) -> HttpResponseBase:
        signing_in.count_try("second factor", request.user.username)
        signing_in.set_second_factor(request.user, secret=secret, code=code)
        del request.session["second_factor"]
        return done(request, _("The second factor is changed."), "own_account")

    address = pyotp.TOTP(secret).provisioning_uri(request.user.username, issuer_name="Warraq")
    picture = zxingcpp.write_barcode_to_svg(zxingcpp.create_barcode(address, zxingcpp.BarcodeFormat.QRCode))
    context: dict[str, Any] = {
        "form": bound(request, CodeForm),
        "secret": secret,
        "picture": b64encode(picture.encode()).decode(),
    }
    return submitted(context["form"], change) or render(request, "core/second_factor.html", context)
