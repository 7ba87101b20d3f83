"""A kit as a PDF. Printing it again repeats its serials."""

from io import BytesIO

from django.http import FileResponse
from django.utils import translation
from django.utils.translation import gettext as _

from collection.core.audit import record
from collection.core.errors import Refused
from collection.core.models import User
from collection.kits.models import TO_WRITE, Assignment, AssignmentState, Kit
from handwriting.forms.kit import KitPage, kit_pdf


def kit_page(assignment: Assignment) -> KitPage:
    """The conditions are for the scribe, so they are in the campaign's language, whoever prints them."""
    with translation.override(assignment.kit.campaign.language.lower()):
        conditions = assignment.conditions
    header = f"{assignment.prompt_page} · {assignment.scribe} · {assignment.kit} · {assignment.kit.due.isoformat()}"
    return KitPage(assignment.prompt_page.prompt, assignment.sheet.serial, assignment.sheet.layout, header, conditions)


def download(user: User, kit: Kit) -> FileResponse:
    """The pages that are still to be written; all of them if none is."""
    rows = Assignment.objects.visible_to(user).filter(kit=kit).exclude(state=AssignmentState.CANCELLED)
    assignments = list(
        rows.select_related("kit__campaign", "scribe", "prompt_page__document__campaign").prefetch_related("sheets")
    )
    if not assignments:
        raise Refused(_("This kit is cancelled, so there is nothing to print."))
    chosen = [assignment for assignment in assignments if assignment.state in TO_WRITE] or assignments
    pdf = kit_pdf([kit_page(assignment) for assignment in chosen])
    record(user, "kit.downloaded", kit)
    return FileResponse(BytesIO(pdf), as_attachment=True, filename=f"{kit.scribe}-{kit}.pdf")
