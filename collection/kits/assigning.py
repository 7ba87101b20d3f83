"""Making kits, for one scribe or a whole site. The campaign is locked meanwhile, so no place is given twice."""

from collections import Counter
from datetime import date, timedelta
from functools import cached_property
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from collection.campaigns.models import UNRELEASED, Campaign, Form, Kind, Partition, PromptPage, SplitBy
from collection.core.access import Role, require
from collection.core.audit import record
from collection.core.errors import Refused
from collection.core.models import Site, User
from collection.kits.allocation import Allocator
from collection.kits.models import OUTSTANDING, Assignment, AssignmentState, Implement, Kit, Paper, Sheet, Speed
from collection.kits.plan import allocator_of, mixer_of
from collection.kits.sheets import new_sheet
from collection.scribes.models import Exposure, Screening, Scribe, ScribeState

MOST_PAGES = 100  # in a kit


class Round(NamedTuple):
    kits: list[Kit]
    passed_over: dict[str, str]  # why, by subject id


@transaction.atomic
def assign_kit(
    user: User,
    *,
    campaign: Campaign,
    scribe: Scribe,
    due: date | None = None,
    pages: int | None = None,
    kind: str = Kind.TEXT,
    partition: str = "",
    override: bool = False,
    **conditions: str,
) -> Kit:
    """Conditions that are not given follow the campaign's shares. `override` waives the wait for validation."""
    require(user, Role.COORDINATOR)
    desk = _Desk(user, campaign, due, [scribe.pk])
    scribe = Scribe.objects.all().locked_for(user, scribe)
    if partition == Partition.TRAIN and scribe.exposure == Exposure.UNEXPOSED:
        raise Refused(_("An unexposed scribe never writes training text."), "partition")
    kit = desk.assign(scribe, kind, pages, partition, override=override, fixed=list(filter(None, conditions.values())))
    desk.save()
    return kit


@transaction.atomic
def assign_site(
    user: User,
    *,
    campaign: Campaign,
    site: Site,
    due: date | None = None,
    pages: int | None = None,
    kits: int = 1,
    kind: str = Kind.TEXT,
) -> Round:
    """Up to `kits` kits for each active scribe, one each in turn. Those who have had least go first."""
    require(user, Role.COORDINATOR)
    rows = Scribe.objects.visible_to(user).filter(site=site, state=ScribeState.ACTIVE)
    desk = _Desk(user, campaign, due, list(rows.values_list("pk", flat=True)))
    scribes = sorted(rows.select_for_update(of=["self"], no_key=True).select_related("site"), key=desk.pages_of)
    if kind == Kind.SAMPLE:
        scribes = [scribe for scribe in scribes if scribe.screening == Screening.NONE]
    made, passed_over = [], {}
    for turn in range(kits):
        for scribe in scribes:
            try:
                made.append(desk.assign(scribe, kind, pages))
            except Refused as refusal:
                if turn == 0:
                    passed_over[str(scribe)] = str(refusal)
    desk.save()
    return Round(made, passed_over)


class _Desk:
    """All that assigning has to know, read once, and the assignments that are not yet saved."""

    def __init__(self, user: User, campaign: Campaign, due: date | None, scribes: list[int]) -> None:
        self.user, self.campaign = user, Campaign.objects.all().locked_for(user, campaign)
        self.due = due or timezone.localdate() + timedelta(days=self.campaign.days_to_write)
        if self.due < timezone.localdate():
            raise Refused(_("The due date has already passed."), "due")
        form = self.campaign.consent_forms.last()
        self._consenting = set(form.consents.values_list("scribe", flat=True)) if form else set()
        own = Assignment.objects.filter(campaign=campaign, scribe__in=scribes).order_by()
        rows = list(own.exclude(state=AssignmentState.CANCELLED).values_list("scribe", "kit", "prompt_page", "state"))
        self._had = {(scribe, page) for scribe, _kit, page, _state in rows}
        self._pages = Counter(scribe for scribe, *_rest in rows)
        self._open = Counter(scribe for scribe, _kit in {row[:2] for row in rows if row[3] in OUTSTANDING})
        self._waiting = {row[0] for row in rows if row[3] == AssignmentState.SUBMITTED}
        standing = PromptPage.objects.filter(document__campaign=campaign).exclude(document__kind=Kind.TEXT)
        self._standing = list(standing.values_list("pk", "document__kind"))
        self._mixer, self._new = mixer_of(self.campaign), list[Assignment]()

    def pages_of(self, scribe: Scribe) -> int:
        return self._pages[scribe.pk]

    def assign(
        self,
        scribe: Scribe,
        kind: str,
        count: int | None,
        partition: str = "",
        *,
        override: bool = False,
        fixed: list[str] | None = None,
    ) -> Kit:
        campaign, count = self.campaign, min(count or self.campaign.pages_per_kit, MOST_PAGES)
        waits = campaign.waits_for_validation and scribe.pk in self._waiting
        self._check(scribe, kind, waits=waits and not override)
        rows = self._texts(scribe, count, partition) if kind == Kind.TEXT else self._others(scribe, kind)[:count]
        if not rows:
            raise Refused(
                _(
                    "The campaign has no page left that this scribe may copy. "
                    "A manager can add more text, or change the plan."
                )
            )
        if kind == Kind.TEXT and campaign.form == Form.PARAGRAPHS:
            rows = [*self._others(scribe, Kind.PERSONAL)[:1], *rows, *self._others(scribe, Kind.TASK)[:1]]
        kit = Kit.objects.create(campaign=campaign, scribe=scribe, due=self.due)
        for row in rows:
            row.kit, row.scribe, row.campaign = kit, scribe, campaign
            self._had.add((scribe.pk, row.prompt_page_id))
            if row.kind not in UNRELEASED:
                row.implement, row.paper, row.speed = self._mixer.next(fixed or ())
                row.page_mills, row.currency = scribe.site.page_mills, scribe.site.currency
        self._new += rows if campaign.form == Form.PARAGRAPHS else sorted(rows, key=_desk_order)
        self._open[scribe.pk] += 1
        record(self.user, "kit.assigned", kit, scribe=scribe.pk, pages=len(rows))
        if waits:
            record(self.user, "kit.wait_overridden", kit, scribe=scribe.pk)
        return kit

    def save(self) -> None:
        Assignment.objects.bulk_create(self._new, batch_size=500)
        Sheet.objects.bulk_create(map(new_sheet, self._new), batch_size=500)

    @cached_property
    def _allocator(self) -> Allocator:
        return allocator_of(self.campaign)

    def _check(self, scribe: Scribe, kind: str, *, waits: bool) -> None:
        if scribe.state != ScribeState.ACTIVE:
            raise Refused(_("This scribe is not active: %(state)s.") % {"state": scribe.get_state_display()})
        if scribe.pk not in self._consenting:
            raise Refused(_("This scribe has not agreed to the campaign's present consent form."))
        unscreened = self.campaign.needs_screening and scribe.screening == Screening.NONE
        if kind != Kind.SAMPLE and (unscreened or scribe.screening == Screening.FAILED):
            raise Refused(_("This scribe has not passed screening. Give them the sample page first."))
        if self._open[scribe.pk] >= self.campaign.open_kits:
            raise Refused(_("This scribe holds as many kits as the campaign allows."))
        if waits:
            raise Refused(_("This scribe's last pages are not yet reviewed."))

    def _texts(self, scribe: Scribe, count: int, partition: str) -> list[Assignment]:
        taken = self._allocator.take(scribe.pk, count, "" if self.campaign.split_by == SplitBy.WRITER else partition)
        rows = [Assignment(prompt_page_id=page, partition=name) for page, name in taken]
        shared = [page for page, kind in self._standing if kind == Kind.SHARED]
        if shared and self.campaign.form == Form.PARAGRAPHS:
            for place, row in enumerate(rows):
                row.shared_page_id, row.shared_first = shared[-1], place % 2 == 0
        return rows

    def _others(self, scribe: Scribe, kind: str) -> list[Assignment]:
        """Every scribe may write these, so they go to the split of the hand."""
        partition = Partition.EVAL if scribe.exposure == Exposure.UNEXPOSED else Partition.TRAIN
        return [
            Assignment(prompt_page_id=page, kind=kind, partition=partition * (self.campaign.split_by == SplitBy.TEXT))
            for page, own in self._standing
            if own == kind and (scribe.pk, page) not in self._had
        ]


def _desk_order(row: Assignment) -> tuple[int, int, int]:
    """The pen changes once, and the paper at most twice."""
    pencil, paper = Implement.values.index(row.implement), Paper.values.index(row.paper)
    return pencil, -paper if pencil else paper, Speed.values.index(row.speed)
