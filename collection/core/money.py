"""Money is stored as whole thousandths, which is exact on every database and enough for the dinars."""

from decimal import Decimal

from babel.numbers import get_currency_precision, is_currency
from django.utils.translation import gettext as _

from collection.core.errors import Refused


def mills_of(amount: Decimal, currency: str, field: str = "amount") -> int:
    if not is_currency(currency):
        raise Refused(_("Give the site's currency as its three-letter code, such as EGP, JOD or USD."), "currency")
    places = get_currency_precision(currency) or 3 * currency.endswith("D")  # CLDR rounds Iraq's dinar to whole ones
    if amount != round(amount, min(places, 3)):
        raise Refused(
            _("%(currency)s has %(places)s decimal places.") % {"currency": currency, "places": places}, field
        )
    return int(amount * 1000)


def amount_of(mills: int, currency: str) -> Decimal:
    exact = Decimal(mills).scaleb(-3)
    usual = round(exact, get_currency_precision(currency))
    return usual if usual == exact else exact
