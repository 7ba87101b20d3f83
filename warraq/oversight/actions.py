"""Actions on a scribe that reach into every app."""

from django import forms
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from collection.core.access import require
from collection.core.actions import Action
from collection.core.audit import record
from collection.core.models import Site, User
from collection.intake.models import Capture
from collection.scribes.models import Scribe
from collection.scribes.services import unerased
from warraq.oversight.erasure import erase


@transaction.atomic
def transfer(user: User, scribe: Scribe, *, site: Site) -> Scribe:
    require(user)
    scribe = unerased(user, scribe)
    record(user, "scribe.transferred", scribe, left=scribe.site_id, site=site.pk)
    scribe.site = site
    scribe.save()
    User.objects.filter(pk=scribe.account_id or 0).update(site=site)
    Capture.objects.filter(assignment__scribe=scribe).update(site=site)
    return scribe


class TransferForm(forms.Form):
    site = Scribe._meta.get_field("site").formfield()


class EraseForm(forms.Form):
    subject_id = forms.CharField(label=_("Type the subject id to confirm"), max_length=40)


TRANSFER = Action(
    Scribe,
    "transfer",
    transfer,
    _("Move to another site"),
    form=TransferForm,
    intro=_("Their kits, pages and balance go with them. Pages that are already assigned keep their rate."),
)
ERASE = Action(
    Scribe,
    "erase",
    erase,
    _("Erase"),
    form=EraseForm,
    intro=_(
        "The personal details and every page are deleted for good, and each release that held them is withdrawn and "
        "replaced. The ledger keeps its amounts. Pay what is owed first."
    ),
)
