"""Each day's chasing of kits."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from collection.campaigns.models import Campaign
from collection.core.audit import record
from collection.core.jobs import enqueue, job
from collection.core.mail import can_mail, mail
from collection.kits.models import TO_WRITE, Assignment, Kit
from collection.kits.services import return_to_pool

AHEAD = timedelta(days=2)  # of the due date, for the first reminder
AGAIN = timedelta(days=7)


@job("kits.chase")
def chase(_day: int) -> None:
    today = timezone.localdate()
    unwritten = Assignment.objects.filter(state__in=TO_WRITE)
    for campaign in Campaign.objects.exclude(return_after=None):
        with transaction.atomic():
            last_day = today - timedelta(days=campaign.return_after or 0)
            return_to_pool(None, unwritten.filter(campaign=campaign, kit__due__lt=last_day))
    newly_late = Q(due__lt=today, reminded__lte=F("due"))
    kits = Kit.objects.filter(pk__in=unwritten.values("kit"), due__lte=today + AHEAD)
    for kit in kits.filter(Q(reminded=None) | Q(reminded__lte=today - AGAIN) | newly_late).select_related(
        "scribe__identity"
    ):
        if can_mail(kit.scribe.identity.contact):
            enqueue("kits.remind", kit)


@job("kits.remind")
def remind(kit_id: int) -> None:
    """A job of its own, so that one address that fails holds up no other."""
    kit, today = Kit.objects.select_related("scribe__identity", "campaign").get(pk=kit_id), timezone.localdate()
    identity, pages = kit.scribe.identity, kit.assignments.filter(state__in=TO_WRITE).count()
    if kit.reminded == today or not pages or not can_mail(identity.contact):
        return
    with translation.override(identity.language or kit.campaign.language.lower()):
        values = {"kit": kit, "due": kit.due.isoformat(), "pages": pages}
        body = _("The due date of your kit %(kit)s is %(due)s. Pages still to write: %(pages)s.") % values
        mail(identity.contact, _("A reminder from %(campaign)s") % {"campaign": kit.campaign}, body)
    Kit.objects.filter(pk=kit_id).update(reminded=today)
    record(None, "kit.reminded", kit)
