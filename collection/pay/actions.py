from django import forms
from django.utils.translation import gettext_lazy as _

from collection.core.access import Role
from collection.core.actions import Action
from collection.core.forms import ReasonForm, amount_field
from collection.pay import services
from collection.pay.models import PayRun, Spreadsheet
from collection.pay.spreadsheets import make_spreadsheet
from collection.scribes.models import Scribe


class PenaltyForm(ReasonForm):
    amount = amount_field(_("Amount"))

    field_order = ["amount"]


class CorrectionForm(PenaltyForm):
    currency = forms.CharField(
        label=_("Currency"), max_length=3, required=False, help_text=_("Empty for the site's own.")
    )


class PayRunForm(forms.Form):
    site = PayRun._meta.get_field("site").formfield()


class SpreadsheetForm(forms.Form):
    site = Spreadsheet._meta.get_field("site").formfield()
    subject_id = Spreadsheet._meta.get_field("subject_id").formfield()
    kind = Spreadsheet._meta.get_field("kind").formfield()


PENALISE = Action(
    Scribe,
    "penalise",
    services.penalise,
    _("Give a penalty"),
    (Role.COORDINATOR,),
    PenaltyForm,
    _("The scribe sees the reason."),
)
CORRECT = Action(
    Scribe,
    "correct-pay",
    services.correct,
    _("Correct the pay"),
    form=CorrectionForm,
    intro=_("A negative amount takes away. The scribe sees the reason."),
)
RUN = Action(
    PayRun,
    "make",
    services.run_pay,
    _("Make a pay run"),
    (Role.COORDINATOR,),
    PayRunForm,
    _("Each scribe of the site is entered as paid all that they are owed, and gets a receipt."),
    on_row=False,
)
SPREADSHEET = Action(
    Spreadsheet,
    "make",
    make_spreadsheet,
    _("Make a spreadsheet of the ledger"),
    (Role.COORDINATOR,),
    SpreadsheetForm,
    _("It is kept for a day."),
    on_row=False,
)
