from typing import Any

from django import forms
from django.db import transaction
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.truth import corpus, services, verification
from annotation.truth.models import Adaptation, AdaptationState, Version
from collection.campaigns.models import Campaign, Document
from collection.core.access import QC, require
from collection.core.actions import Action
from collection.core.audit import record
from collection.core.errors import Refused
from collection.core.forms import FilesField
from collection.core.jobs import enqueue
from collection.core.models import User
from collection.intake.models import Capture
from collection.scribes.models import Scribe


@transaction.atomic
def start_adapting(user: User, campaign: Campaign) -> Adaptation:
    require(user)
    if Campaign.objects.all().locked_for(user, campaign).adaptations.filter(state=AdaptationState.TRAINING).exists():
        raise Refused(gettext("A model is being trained already."))
    adaptation = campaign.adaptations.create()
    record(user, "adaptation.started", adaptation)
    enqueue("truth.adapt", adaptation)
    return adaptation


class TruthFileForm(forms.Form):
    file = forms.FileField(label=_("MADCAT, GEDI, PAGE or ALTO file"), allow_empty_file=True)


class CorpusForm(forms.Form):
    site = Scribe._meta.get_field("site").formfield()
    files: Any = FilesField(label=_("Images, and an XML file of the same name for each"), allow_empty_file=True)
    partition = Document._meta.get_field("partition").formfield()


CORPUS = Action(
    Campaign,
    "import-corpus",
    corpus.import_corpus,
    _("Bring in a corpus"),
    form=CorpusForm,
    intro=_(
        "Its pages go to review with their ground truth. Each writer becomes a scribe, whose consent you then record."
    ),
)
ADAPT = Action(
    Campaign,
    "adapt",
    start_adapting,
    _("Adapt the model"),
    intro=_(
        "A worker teaches the aligner the accepted lines of the training pages. The result is used for new pages only "
        "if it places more words on verified pages that it did not learn from."
    ),
)
RESTORE = Action(Version, "restore", services.restore, _("Restore"), QC)
UNVERIFY = Action(Capture, "unverify", verification.unverify, _("Reopen"), QC)
IMPORT = Action(
    Capture,
    "import-truth",
    services.import_truth,
    _("Import corrections"),
    QC,
    TruthFileForm,
    _("For a page that was exported and corrected in another program. It becomes a new version."),
)
