"""The one exception by which a rule refuses an action."""

from typing import Any

from django.utils.functional import Promise
from django.utils.translation import gettext

from handwriting.errors import Message


class Refused(Exception):
    """Says, in the user's language, why not and what to do. `field` names the input at fault, if one is."""

    code = "refused"  # for a program to know it by
    status = 0  # in HTTP, if it is not the usual one

    def __init__(self, message: str | Promise, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


def translated(message: Message | dict[str, Any] | None) -> str:
    """One of the library's messages, or the JSON that it was stored as, in the user's language."""
    if isinstance(message, dict):
        message = Message(**message)
    return gettext(message.template) % message.values if message else ""
