from django.utils.translation import gettext_lazy as _

from collection.campaigns import imports, services, texts
from collection.campaigns.forms import DetailsForm, ImportForm, SettingsForm
from collection.campaigns.models import Campaign, Document, TextImport
from collection.core.actions import Action, values_of

SETTINGS = Action(
    Campaign,
    "change-settings",
    services.change_campaign,
    _("Change the settings"),
    form=SettingsForm,
    present=values_of(SettingsForm),
    said=_("The settings are saved."),
)
IMPORT = Action(
    Campaign,
    "import-texts",
    imports.start_import,
    _("Import texts"),
    form=ImportForm,
    intro=_("Nothing is saved until you have seen a preview."),
)
CONFIRM = Action(TextImport, "confirm", imports.confirm_import, _("Save these texts"))
PARAGRAPH = Action(
    Campaign,
    "build-paragraph",
    texts.build_paragraph,
    _("Build a fixed paragraph"),
    intro=_("It is made of a few clauses of the training text that together show every letter shape."),
)
DETAILS = Action(
    Document,
    "details",
    texts.change_document,
    _("Change the details"),
    form=DetailsForm,
    present=values_of(DetailsForm),
)
