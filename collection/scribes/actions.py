from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from collection.campaigns.models import Campaign
from collection.core.access import Role
from collection.core.actions import Action
from collection.core.forms import ReasonForm
from collection.scribes import consent, roster, services
from collection.scribes.forms import ConsentTextForm, QuestionForm, RosterForm, ScreeningForm
from collection.scribes.models import Question, Scribe

COORDINATOR = (Role.COORDINATOR,)

IMPORT = Action(
    Scribe,
    "import-roster",
    roster.import_roster,
    _("Import scribes"),
    COORDINATOR,
    RosterForm,
    intro=_(
        "CSV or XLSX with a column “name”, and any of contact, origin, education, hand, gender, age and exposure. "
        "The headings may be in Arabic. If a row has an error, no one is registered."
    ),
    said=lambda result: (
        gettext("Registered: %(new)s. Already here: %(known)s.")
        % {"new": len(result.registered), "known": result.known}
    ),
    then="scribes",
    on_row=False,
)
SCREEN = Action(
    Scribe,
    "screen",
    services.screen,
    _("Record screening"),
    COORDINATOR,
    ScreeningForm,
    intro=_("For a sample page that you have judged on paper. A scanned one is judged by a reviewer."),
)
SUSPEND = Action(
    Scribe,
    "suspend",
    services.suspend,
    _("Suspend"),
    COORDINATOR,
    ReasonForm,
    intro=_("The scribe gets no new kit until reinstated, and may still hand in the kits that they hold."),
)
REINSTATE = Action(Scribe, "reinstate", services.reinstate, _("Reinstate"), COORDINATOR)
TELL_APART = Action(Scribe, "tell-apart", services.clear_duplicates, _("They are different people"), COORDINATOR)
WRITE_CONSENT = Action(
    Campaign,
    "write-consent",
    consent.write_form,
    _("Publish the consent form"),
    form=ConsentTextForm,
    intro=_("Scribes must agree to a new version before their next kit. Have the text checked against your own law."),
    present=consent.draft_for,
)
ADD_QUESTION = Action(Campaign, "add-question", consent.add_question, _("Add a question"), form=QuestionForm)
REMOVE_QUESTION = Action(Question, "remove", consent.remove_question, _("Remove"))
