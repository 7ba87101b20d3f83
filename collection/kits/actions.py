from django.utils.translation import gettext_lazy as _

from collection.campaigns.models import Campaign
from collection.core.access import Role
from collection.core.actions import Action
from collection.core.forms import ReasonForm
from collection.kits import assigning, plan, services
from collection.kits.forms import ConfirmForm, RoundForm, SparesForm, TargetsForm
from collection.kits.models import Assignment, Kit, Sheet
from collection.scribes.models import Scribe

COORDINATOR = (Role.COORDINATOR,)
OR_SCRIBE = (Role.COORDINATOR, Role.SCRIBE)

ASSIGN_SITE = Action(
    Kit, "assign-site", assigning.assign_site, _("Assign to a whole site"), COORDINATOR, RoundForm, on_row=False
)
DECLINE = Action(
    Assignment,
    "decline",
    services.decline,
    _("Decline this text"),
    OR_SCRIBE,
    intro=_("No reason is needed. The page goes to another scribe."),
)
REPRINT = Action(
    Assignment,
    "reprint",
    services.reprint,
    _("Replace the sheet"),
    OR_SCRIBE,
    intro=_("For a sheet that is lost or spoiled. The new one has a new serial."),
    said=_("Download the kit again to get the new sheet."),
)
SPARES = Action(
    Sheet, "make", services.make_spares, _("Make spare sheets"), COORDINATOR, SparesForm, then="spares", on_row=False
)
STOP = Action(
    Scribe,
    "stop",
    services.stop,
    _("Stop writing"),
    OR_SCRIBE,
    ConfirmForm,
    intro=_("Pages that are not yet handed in go to other scribes. What is already written stays, and is paid for."),
)
REMOVE = Action(
    Scribe,
    "remove",
    services.remove,
    _("Remove from the study"),
    COORDINATOR,
    ReasonForm,
    intro=_("The account is shut, and unwritten pages return to the pool. Accepted pages stay, and are paid for."),
)
ASK_ERASURE = Action(
    Scribe,
    "ask-erasure",
    services.ask_erasure,
    _("Ask for the data to be erased"),
    OR_SCRIBE,
    ConfirmForm,
    intro=_("A manager will delete the personal details and every page. This cannot be taken back."),
)
HOLD_OUT = Action(
    Campaign,
    "hold-out",
    plan.hold_out,
    _("Choose unexposed scribes"),
    intro=_("As many as the plan lacks are chosen from those who have had no text yet, evenly over the sites."),
)
TARGETS = Action(
    Campaign,
    "set-targets",
    plan.set_targets,
    _("Set targets for traits"),
    form=TargetsForm,
    intro=_("The share of the scribes that you want, in percent. Leave empty what does not matter."),
    present=lambda campaign: dict(campaign.targets),
)
