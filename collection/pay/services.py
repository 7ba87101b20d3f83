from decimal import Decimal

from django.db import transaction
from django.db.models import Sum
from django.utils.translation import gettext as _

from collection.core.access import Role, require
from collection.core.audit import record
from collection.core.errors import Refused
from collection.core.models import Site, User
from collection.core.money import mills_of
from collection.kits.models import Assignment
from collection.pay.models import Entry, EntryKind, PayRun
from collection.scribes.models import Scribe


def settle(user: User | None, assignment: Assignment, *, earned: bool) -> None:
    """Bring what a page has earned to its rate, or to nothing. The caller holds the assignment's lock."""
    own = assignment.entries.filter(kind__in=[EntryKind.EARNING, EntryKind.REVERSAL])
    so_far = own.aggregate(mills=Sum("mills"))["mills"]
    if change := assignment.page_mills * earned - (so_far or 0):
        kind = EntryKind.EARNING if so_far is None else EntryKind.REVERSAL
        _enter(
            user,
            scribe_id=assignment.scribe_id,
            kind=kind,
            mills=change,
            currency=assignment.currency,
            assignment=assignment,
        )


@transaction.atomic
def penalise(user: User, scribe: Scribe, *, amount: Decimal, reason: str) -> Entry:
    require(user, Role.COORDINATOR)
    return enter_penalty(user, Scribe.objects.all().locked_for(user, scribe), amount, reason)


def enter_penalty(
    user: User, scribe: Scribe, amount: Decimal, reason: str, assignment: Assignment | None = None
) -> Entry:
    if amount <= 0:
        raise Refused(_("Give an amount above zero."), "amount")
    currency = (assignment and assignment.currency) or _currency(scribe)
    values = {"mills": -mills_of(amount, currency), "currency": currency, "assignment": assignment}
    return _enter(user, scribe=scribe, kind=EntryKind.PENALTY, reason=reason, **values)


@transaction.atomic
def correct(user: User, scribe: Scribe, *, amount: Decimal, reason: str, currency: str = "") -> Entry:
    """A negative amount takes away."""
    require(user)
    if not amount:
        raise Refused(_("Give an amount other than zero."), "amount")
    scribe = Scribe.objects.all().locked_for(user, scribe)
    currency = currency.upper() or _currency(scribe)
    mills = mills_of(amount, currency)
    return _enter(user, scribe=scribe, kind=EntryKind.CORRECTION, mills=mills, currency=currency, reason=reason)


@transaction.atomic
def run_pay(user: User, *, site: Site) -> PayRun:
    """A scribe whose penalties outweigh their earnings is paid nothing, and carries the difference."""
    require(user, Role.COORDINATOR)
    site = Site.objects.all().locked_for(user, site)
    scribes = list(site.scribes.select_for_update(no_key=True).values_list("pk", flat=True))  # none moves meanwhile
    owed = list(Entry.objects.all().filter(scribe__in=scribes).balances("scribe").filter(owed__gt=0))
    if not owed:
        raise Refused(_("No scribe of this site is owed anything."))
    run = PayRun.objects.create(site=site, author=user)
    Entry.objects.bulk_create(
        Entry(
            scribe_id=row["scribe"],
            kind=EntryKind.PAYMENT,
            mills=-row["owed"],
            currency=row["currency"],
            run=run,
            author=user,
        )
        for row in owed
    )
    record(user, "payrun.made", run, payments=len(owed))
    return run


def _currency(scribe: Scribe) -> str:
    if not scribe.site.currency:
        raise Refused(_("The scribe's site has no rate yet. A manager sets it under Sites."))
    return scribe.site.currency


def _enter(user: User | None, **values: object) -> Entry:
    entry = Entry.objects.create(author=user, **values)
    record(user, f"entry.{entry.kind}", entry, scribe=entry.scribe_id, mills=entry.mills, currency=entry.currency)
    return entry
