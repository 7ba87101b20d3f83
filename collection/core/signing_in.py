"""Checking who someone is, for the pages and for REST alike: a password, a second factor, and a limit on guesses."""

import time
from datetime import timedelta

import pyotp
from django.contrib.auth import authenticate
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _

from collection.core.access import STAFF, require
from collection.core.audit import record
from collection.core.errors import Refused
from collection.core.models import Attempt, User
from handwriting.text.reading import plain_digits

TRIES, WINDOW = 10, timedelta(minutes=15)
STEP = 30  # seconds for which a code stands


class TooManyTries(Refused):
    code, status = "throttled", 429


class NotKnown(Refused):
    code, status = "authentication_failed", 401


class CodeNeeded(NotKnown):
    code = "code_needed"


def identify(*, username: str, password: str, code: str = "") -> User:
    """A name that no account has is counted and answered like any other."""
    key = count_try("sign in", username)
    user = authenticate(username=username, password=password)
    if not isinstance(user, User):
        raise NotKnown(_("The username or password is wrong."))
    if user.second_factor and not _spend(user, user.second_factor, code):
        raise CodeNeeded(_("Give the present code from your authenticator app."), "code")
    Attempt.objects.filter(key=key).delete()
    return user


@transaction.atomic
def count_try(what: str, name: str, most: int = TRIES) -> str:
    """Counted before it is checked, so that guesses sent all at once gain nothing."""
    key = salted_hmac(what, plain_digits(name).upper().casefold(), algorithm="sha256").hexdigest()
    Attempt.objects.filter(time__lt=timezone.now() - WINDOW).delete()
    if Attempt.objects.filter(key=key).count() >= most:
        raise TooManyTries(_("There have been too many tries. Wait a quarter of an hour."))
    Attempt.objects.create(key=key)
    return key


@transaction.atomic
def set_second_factor(user: User, *, secret: str, code: str) -> None:
    """A right code shows that the app has the secret. With no secret, the second factor is turned off."""
    require(user, *STAFF)
    if not _spend(user, user.second_factor or secret, code):
        raise Refused(_("Give the present code from your authenticator app."), "code")
    User.objects.filter(pk=user.pk).update(second_factor="" if user.second_factor else secret)
    record(user, "user.second_factor_changed", user, on=not user.second_factor)


def _spend(user: User, secret: str, code: str) -> bool:
    """A code works once, and a clock may be one step out."""
    now, typed = int(time.time()) // STEP, "".join(plain_digits(code).split())
    steps = [
        step
        for step in (now - 1, now, now + 1)
        if secret and constant_time_compare(pyotp.TOTP(secret).at(step * STEP), typed)
    ]
    return bool(steps) and bool(User.objects.filter(pk=user.pk, code_step__lt=steps[0]).update(code_step=steps[0]))
