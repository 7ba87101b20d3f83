"""What happens to a kit once it is assigned, and to a scribe's kits when they leave."""

from datetime import date

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from collection.core.access import Role, require
from collection.core.audit import move, record
from collection.core.errors import Refused
from collection.core.models import Site, User
from collection.kits.models import OUTSTANDING, TO_WRITE, Assignment, AssignmentState, Kit, Paper, Sheet
from collection.kits.sheets import issue_sheet, writing_sheet
from collection.scribes.models import Scribe
from collection.scribes.services import change_standing
from handwriting.forms.codes import new_serial


@transaction.atomic
def change_due_date(user: User, kit: Kit, *, due: date) -> Kit:
    require(user, Role.COORDINATOR)
    kit = Kit.objects.all().locked_for(user, kit)
    kit.due, kit.reminded = due, None
    kit.save()
    record(user, "kit.due_changed", kit, due=due.isoformat())
    return kit


@transaction.atomic
def cancel_kit(user: User, kit: Kit) -> Kit:
    """The pages that have not come back return to the pool."""
    require(user, Role.COORDINATOR)
    kit = Kit.objects.all().locked_for(user, kit)
    return_to_pool(user, kit.assignments.filter(state__in=OUTSTANDING))
    return kit


def return_to_pool(user: User | None, assignments: QuerySet[Assignment]) -> None:
    for assignment in assignments.select_for_update(of=["self"], no_key=True):
        move(user, assignment, "cancelled")


@transaction.atomic
def decline(user: User, assignment: Assignment) -> Assignment:
    """A scribe need give no reason, and is not offered the page again."""
    require(user, Role.COORDINATOR, Role.SCRIBE)
    assignment = Assignment.objects.all().locked_for(user, assignment)
    move(user, assignment, "declined")
    return assignment


@transaction.atomic
def reprint(user: User, assignment: Assignment) -> Assignment:
    """For a sheet that is lost or spoiled. If the old one turns up, its scan waits for a person."""
    require(user, Role.COORDINATOR, Role.SCRIBE)
    assignment = Assignment.objects.all().locked_for(user, assignment)
    if assignment.state == AssignmentState.RESCAN:
        require(user, Role.COORDINATOR)
    move(user, assignment, "reprinted")
    issue_sheet(assignment)
    return assignment


@transaction.atomic
def make_spares(user: User, *, site: Site, count: int, paper_size: str, paper: str) -> list[Sheet]:
    require(user, Role.COORDINATOR)
    site = Site.objects.all().locked_for(user, site)
    content = writing_sheet(paper_size, paper == Paper.LINED)
    record(user, "site.spares_made", site, count=count)
    return Sheet.objects.bulk_create(Sheet(spare_of=site, serial=new_serial(), content=content) for _n in range(count))


@transaction.atomic
def stop(user: User, scribe: Scribe, *, confirmed: bool = True) -> Scribe:
    """The scribe's own choice. What they have written stays, and is paid for."""
    require(user, Role.COORDINATOR, Role.SCRIBE)
    if not confirmed:
        raise Refused(_("Confirm it, to go on."), "confirmed")
    return leave(user, Scribe.objects.all().locked_for(user, scribe), "stopped")


@transaction.atomic
def remove(user: User, scribe: Scribe, *, reason: str) -> Scribe:
    """The collection's choice. It also shuts their account."""
    require(user, Role.COORDINATOR)
    return leave(user, Scribe.objects.all().locked_for(user, scribe), "removed", reason)


@transaction.atomic
def ask_erasure(user: User, scribe: Scribe, *, confirmed: bool = True) -> Scribe:
    """From now on no release takes their pages. A manager then carries it out."""
    require(user, Role.COORDINATOR, Role.SCRIBE)
    if not confirmed:
        raise Refused(_("Confirm it, to go on."), "confirmed")
    return leave(user, Scribe.objects.all().locked_for(user, scribe), "erasure_asked")


def leave(user: User | None, scribe: Scribe, event: str, reason: str = "") -> Scribe:
    """The caller holds the lock. A page that waits only to be scanned again is the site's to finish."""
    change_standing(user, scribe, event, reason)
    return_to_pool(user, scribe.assignments.filter(state__in=TO_WRITE))
    return scribe
