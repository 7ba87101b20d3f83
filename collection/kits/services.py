from datetime import date
from typing import cast

import msgspec
from django.db import transaction
from django.db.models import Count, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from collection.campaigns.models import Campaign, Partition, PromptPage
from collection.core.access import Role, require
from collection.core.audit import move, record
from collection.core.errors import Refused
from collection.core.models import User
from collection.kits.models import OUTSTANDING, Assignment, AssignmentState, Kit, Paper, Sheet
from collection.scribes.models import Exposure, Scribe
from handwriting.forms import layout
from handwriting.forms.codes import new_serial

MOST_PAGES = 100  # in a kit
USUAL_PAGES = 5
RULINGS = 25  # at least, on lined paper: as on a pad, however short the prompt


@transaction.atomic
def assign_kit(
    user: User,
    *,
    campaign: Campaign,
    scribe: Scribe,
    due: date,
    pages: int = USUAL_PAGES,
    partition: str = "",
    **conditions: str,
) -> Kit:
    """Give a scribe up to `pages` of the pages that the fewest have copied. `conditions` are an assignment's."""
    require(user, Role.COORDINATOR)
    campaign = Campaign.objects.all().locked_for(user, campaign)  # or two kits could both take a page's last place
    scribe = Scribe.objects.all().locked_for(user, scribe)
    if due < timezone.localdate():
        raise Refused(_("The due date has already passed."), "due")
    chosen = _open_pages(campaign, scribe, partition)[: min(pages, MOST_PAGES)]
    if not chosen:
        raise Refused(_("The campaign has no page left that this scribe may copy. A manager can add more text."))
    kit = Kit.objects.create(campaign=campaign, scribe=scribe, due=due)
    for page_id in chosen:
        issue_sheet(Assignment.objects.create(kit=kit, scribe=scribe, prompt_page_id=page_id, **conditions))
    record(user, "kit.assigned", kit, scribe=scribe.pk, pages=len(chosen))
    return kit


@transaction.atomic
def change_due_date(user: User, kit: Kit, *, due: date) -> Kit:
    require(user, Role.COORDINATOR)
    kit = Kit.objects.all().locked_for(user, kit)
    kit.due = due
    kit.save()
    record(user, "kit.due_changed", kit, due=due.isoformat())
    return kit


@transaction.atomic
def cancel_kit(user: User, kit: Kit) -> Kit:
    """The pages that have not come back are freed for other scribes."""
    require(user, Role.COORDINATOR)
    kit = Kit.objects.all().locked_for(user, kit)
    for assignment in kit.assignments.select_for_update(no_key=True).filter(state__in=OUTSTANDING):
        move(user, assignment, "cancelled")
    return kit


def issue_sheet(assignment: Assignment) -> Sheet:
    """A new serial, in place of any before it."""
    campaign = assignment.kit.campaign
    printed = layout.writing_layout(
        cast(layout.Paper, campaign.paper_size),
        lined=assignment.paper == Paper.LINED,
        lines=max(campaign.lines_per_page, RULINGS),
    )
    assignment.sheets.update(void=True)
    return Sheet.objects.create(assignment=assignment, serial=new_serial(), content=msgspec.to_builtins(printed))


def _open_pages(campaign: Campaign, scribe: Scribe, partition: str) -> list[int]:
    pages = PromptPage.objects.filter(document__campaign=campaign)
    if scribe.exposure == Exposure.UNEXPOSED:
        if partition == Partition.TRAIN:
            raise Refused(_("An unexposed scribe never writes training text."), "partition")
        pages = pages.exclude(document__partition=Partition.TRAIN)
    if partition:
        pages = pages.filter(document__partition=partition)
    pages = pages.exclude(pk__in=scribe.assignments.exclude(state=AssignmentState.CANCELLED).values("prompt_page"))
    counted = pages.values("pk").annotate(
        copies=Count("assignments", filter=~Q(assignments__state=AssignmentState.CANCELLED))
    )
    return [
        row["pk"] for row in counted.filter(copies__lt=campaign.scribes_per_page).order_by("copies", "pk")[:MOST_PAGES]
    ]
