"""Kits as a PDF. Printing one again repeats its serials."""

from collections.abc import Sequence
from io import BytesIO
from itertools import groupby

from django.db.models import QuerySet
from django.http import FileResponse
from django.utils import translation
from django.utils.translation import gettext as _

from collection.campaigns.models import Form, Kind
from collection.campaigns.texts import freeze
from collection.core.audit import record
from collection.core.errors import Refused
from collection.core.models import User
from collection.kits.models import TO_WRITE, Assignment, AssignmentState, Kit, Sheet
from handwriting.forms.kit import Cover, KitPage, kit_pdf
from handwriting.page import Prompt
from handwriting.text.prompts import line_text

MOST_SHEETS = 3000  # in one download


def kit_page(assignment: Assignment) -> KitPage:
    """The conditions are for the scribe, so they are in the campaign's language, whoever prints them."""
    with translation.override(assignment.kit.campaign.language.lower()):
        conditions = assignment.conditions
    header = f"{assignment.prompt_page} · {assignment.scribe} · {assignment.kit} · {assignment.kit.due.isoformat()}"
    sheet, prompt = assignment.sheet, assignment.prompt
    layout, captions = sheet.layout, []
    if layout.areas[0].caption:
        captions = (
            [token.text for token in prompt.tokens]
            if assignment.kind == Kind.GRID
            else list(map(line_text, prompt.lines))
        )
    return KitPage(prompt, sheet.serial, layout, header, conditions, captions)


def freeze_texts(assignments: QuerySet[Assignment]) -> None:
    documents = assignments.order_by().values_list("prompt_page__document", "shared_page__document")
    freeze(list({document for pair in documents for document in pair if document}))


def download(user: User, kit: Kit) -> FileResponse:
    """The pages that are still to be written; all of them if none is."""
    rows = Assignment.objects.visible_to(user).filter(kit=kit).exclude(state=AssignmentState.CANCELLED)
    if not rows.exists():
        raise Refused(_("This kit is cancelled, so there is nothing to print."))
    unwritten = rows.filter(state__in=TO_WRITE)
    return _printed(user, unwritten if unwritten.exists() else rows, f"{kit.scribe}-{kit}.pdf")


def download_many(user: User, kits: QuerySet[Kit]) -> FileResponse:
    """What is still to be written of each kit, scribe by scribe."""
    rows = Assignment.objects.visible_to(user).filter(kit__in=kits.order_by().values("pk"), state__in=TO_WRITE)
    if not 0 < rows.count() <= MOST_SHEETS:
        raise Refused(
            _("One download holds 1 to %(limit)s sheets that are still to be written. Filter the kits.")
            % {"limit": MOST_SHEETS}
        )
    return _printed(user, rows, "kits.pdf")


def download_spares(user: User) -> FileResponse:
    """Each is given once, since two copies could go to two people."""
    sheets = Sheet.objects.all().unused_for(user).filter(printed=False)[:MOST_SHEETS]
    said = _("Spare sheet. Write your subject id and the page's name here: ______________")
    pages = [KitPage(Prompt([], [], "ltr"), sheet.serial, sheet.layout, "", said) for sheet in sheets]
    if not pages:
        raise Refused(_("Every spare sheet has been downloaded. Make some more."))
    Sheet.objects.filter(serial__in=[page.serial for page in pages]).update(printed=True)
    return FileResponse(BytesIO(kit_pdf(pages)), as_attachment=True, filename="spare-sheets.pdf")


def _printed(user: User, rows: QuerySet[Assignment], name: str) -> FileResponse:
    freeze_texts(rows)
    rows = rows.select_related("kit__campaign", "scribe", "prompt_page__document__campaign", "shared_page")
    ordered = rows.prefetch_related("sheets").order_by("scribe_id", "kit_id", "id")
    kits = [(kit, list(own)) for kit, own in groupby(ordered, lambda assignment: assignment.kit)]
    pages: list[KitPage | Cover] = []
    for kit, assignments in kits:
        own = list(map(kit_page, assignments))
        pages += [_cover(kit, assignments, own[0]), *own]
    pdf = kit_pdf(pages)
    for kit, _assignments in kits:
        record(user, "kit.downloaded", kit)
    return FileResponse(BytesIO(pdf), as_attachment=True, filename=name)


def _cover(kit: Kit, assignments: Sequence[Assignment], first: KitPage) -> Cover:
    language = kit.campaign.language
    with translation.override(language.lower()):
        rows = [f"{_('Subject id')}: {kit.scribe}", f"{_('Kit')}: {kit}", f"{_('Due date')}: {kit.due:%Y/%m/%d}", ""]
        for conditions, run in groupby(enumerate(assignments, 1), lambda pair: pair[1].conditions):
            numbers = [number for number, _assignment in run]
            said = _("Sheets %(first)s to %(last)s") if numbers[1:] else _("Sheet %(first)s")
            rows.append(f"{said % {'first': numbers[0], 'last': numbers[-1]}}: {conditions}")
        rows += ["", _("Copy the text exactly, in your everyday hand.")]
        if kit.campaign.form == Form.PROMPT:
            rows.append(_("Start a new line where the prompt does. Do not copy the line numbers."))
        rows += [_("Cross a mistake out, and write the word again after it."), _("Keep clear of the printed codes.")]
    return Cover(first, kit.campaign.name, rows, language)
