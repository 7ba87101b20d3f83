"""E-mail, if the installation has a server for it."""

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import send_mail
from django.core.validators import validate_email


def can_mail(address: str) -> bool:
    try:
        validate_email(address)
    except ValidationError:
        return False
    return bool(settings.EMAIL_URL)


def mail(address: str, subject: str, body: str, path: str = "/") -> None:
    link = f"\n\n{settings.PUBLIC_URL}{path}" if settings.PUBLIC_URL else ""
    send_mail(" ".join(subject.split()), body + link, None, [address])
