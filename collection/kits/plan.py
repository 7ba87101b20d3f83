"""A campaign's plan and conditions, and how far the assignments have come."""

from collections import Counter, defaultdict

from django.db import transaction
from django.db.models import BooleanField, Count, ExpressionWrapper, OuterRef, Q, Subquery, Value
from django.utils import timezone
from django.utils.translation import gettext as _

from collection.campaigns.models import UNRELEASED, Campaign, Kind, Partition, PromptPage, SplitBy
from collection.core.access import require
from collection.core.audit import record
from collection.core.errors import Refused
from collection.core.models import User
from collection.kits.allocation import Allocator, Mixer, Person, Target
from collection.kits.models import IN_TOTALS, TO_WRITE, Assignment, AssignmentState, Implement, Paper, Speed
from collection.kits.totals import totals
from collection.scribes.models import PRESENT, Exposure, Scribe, ScribeState
from collection.scribes.traits import TRAITS


def allocator_of(campaign: Campaign) -> Allocator:
    """In a split by writer there is one pool, whose name is empty."""
    quotas = list(campaign.quotas.all())
    targets = {own.partition: Target(own.copies, own.pages, own.scribes, own.unexposed) for own in quotas}
    by_writer = campaign.split_by == SplitBy.WRITER
    if by_writer:
        sums = [[getattr(own, name) for own in quotas] for name in ("pages", "scribes")]
        targets = {"": Target(1, *(None if None in values else sum(values) for values in sums))}
    pages: dict[str, list[int]] = defaultdict(list)
    texts = PromptPage.objects.filter(document__campaign=campaign, document__kind=Kind.TEXT)
    for page, partition in texts.values_list("pk", "document__partition"):
        pages["" if by_writer else partition].append(page)
    people = {
        pk: Person(exposure == Exposure.UNEXPOSED, state in PRESENT)
        for pk, exposure, state in Scribe.objects.values_list("pk", "exposure", "state")
    }
    given = Assignment.objects.filter(campaign=campaign, kind=Kind.TEXT).order_by()
    history = given.values_list(
        "scribe",
        "prompt_page",
        Value("") if by_writer else "partition",
        ExpressionWrapper(~Q(state=AssignmentState.CANCELLED), BooleanField()),
    )
    return Allocator(targets, pages, people, history)


def condition_shares(campaign: Campaign) -> list[dict[str, float]]:
    """In percent. The usual value of each condition is first."""
    fast, careful = campaign.fast_share, campaign.careful_share
    return [
        {Implement.PEN: 100 - campaign.pencil_share, Implement.PENCIL: campaign.pencil_share},
        {Paper.UNLINED: 100 - campaign.lined_share, Paper.LINED: campaign.lined_share},
        {Speed.NORMAL: 100 - fast - careful, Speed.FAST: fast, Speed.CAREFUL: careful},
    ]


def mixer_of(campaign: Campaign) -> Mixer:
    """Overdue pages may never come, so they are not counted on."""
    rows = Assignment.objects.filter(IN_TOTALS, campaign=campaign).order_by()
    rows = rows.exclude(state__in=TO_WRITE, kit__due__lt=timezone.localdate())
    given = {
        tuple(cell): count for *cell, count in rows.values_list("implement", "paper", "speed").annotate(Count("pk"))
    }
    return Mixer([{value: share / 100 for value, share in own.items()} for own in condition_shares(campaign)], given)


def plan_table(campaign: Campaign) -> dict[str, dict[str, int]]:
    """What each partition has so far, in the terms of its quota."""
    texts, pages = campaign.documents.filter(kind=Kind.TEXT).order_by(), Counter[str]()
    counted = PromptPage.objects.filter(document=OuterRef("pk")).order_by().values("document").annotate(n=Count("*"))
    for partition, count in texts.values_list("partition", Subquery(counted.values("n"))):
        pages[partition] += count or 0
    unexposed = set(Scribe.objects.filter(exposure=Exposure.UNEXPOSED).values_list("pk", flat=True))
    by_writer = campaign.split_by == SplitBy.WRITER
    table = {
        name: {"pages": pages.total() if by_writer else pages[name], "assigned": 0, "accepted": 0, "scribes": 0}
        | {"unexposed": 0}
        for name in (["all"] if by_writer else Partition.values)
    }
    seen = set()
    for scribe, state, partition, count in totals("scribe", "state", "partition", campaign=campaign, kind=Kind.TEXT):
        row = table[name := "all" if by_writer else partition]
        row["assigned"] += count
        row["accepted"] += count * (state == AssignmentState.ACCEPTED)
        if (name, scribe) not in seen:
            seen.add((name, scribe))
            row["scribes"] += 1
            row["unexposed"] += scribe in unexposed
    return table


@transaction.atomic
def hold_out(user: User, campaign: Campaign) -> Campaign:
    """Make as many scribes unexposed as the plan lacks, from those who have had no text, evenly over the sites."""
    require(user)
    active = Scribe.objects.filter(state=ScribeState.ACTIVE)
    lacking = (
        sum(quota.unexposed or 0 for quota in campaign.quotas.all())
        - active.filter(exposure=Exposure.UNEXPOSED).count()
    )
    written = Assignment.objects.exclude(kind__in=UNRELEASED).values("scribe")
    free = list(active.filter(exposure=Exposure.EXPOSED).exclude(pk__in=written).select_for_update(no_key=True))
    if lacking <= 0 or not free:
        raise Refused(_("The plan needs no more unexposed scribes, or every scribe has had a kit."))
    sizes, places, turns = Counter(scribe.site_id for scribe in free), Counter[int](), {}
    for scribe in free:
        places[scribe.site_id] += 1
        turns[scribe] = (places[scribe.site_id] - 0.5) / sizes[scribe.site_id]
    for scribe in sorted(free, key=turns.__getitem__)[:lacking]:
        scribe.exposure = Exposure.UNEXPOSED
        scribe.save()
        record(user, "scribe.changed", scribe, exposure=scribe.exposure)
    return campaign


@transaction.atomic
def set_targets(user: User, campaign: Campaign, **targets: int | None) -> Campaign:
    require(user)
    campaign = Campaign.objects.all().locked_for(user, campaign)
    campaign.targets = {key: value for key, value in targets.items() if value is not None}
    for trait, (label, _values) in TRAITS.items():
        if sum(value for key, value in campaign.targets.items() if key.startswith(trait)) > 100:
            raise Refused(_("%(trait)s: the shares add up to more than 100.") % {"trait": label})
    campaign.save()
    record(user, "campaign.targets_set", campaign)
    return campaign
