"""A campaign's progress, for all sites or one: stages over time, a forecast, and shares against their targets."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from collection.campaigns.models import Campaign
from collection.core.charts import Series, line_chart
from collection.core.models import Site, User
from collection.kits.models import AssignmentState, Implement, Paper, Speed
from collection.kits.plan import condition_shares
from collection.kits.totals import totals
from collection.scribes.models import Identity, Scribe
from collection.scribes.traits import TRAITS, target_key, traits_of

LATELY = 14  # days that the pace is taken from
FURTHEST = 3650  # days: a forecast beyond this says nothing


@dataclass
class Share:
    group: str
    label: str
    share: float  # percent
    target: float | None


@dataclass
class Day:
    """Pages so far."""

    day: date
    assigned: int
    submitted: int
    accepted: int


@dataclass
class Progress:
    planned: int | None  # for all sites together
    assigned: int
    submitted: int
    accepted: int
    pace: float  # pages accepted a day
    finish: date | None
    late: bool
    needed_pace: float | None
    days: list[Day]
    conditions: list[Share]
    traits: list[Share]
    sites: list[dict[str, Any]]


def progress_of(user: User, campaign: Campaign, site: Site | None = None) -> Progress:
    """One site is measured against what it has been given, and the whole against the plan."""
    scribes = Scribe.objects.visible_to(user)
    counted = partial(totals, of=scribes.filter(site=site) if site else scribes, campaign=campaign)
    days, today = _days(counted("assigned_on", "submitted_on", "accepted_on", "state")), timezone.localdate()
    now = days[-1] if days else Day(today, 0, 0, 0)
    quotas = [quota.handwritten for quota in campaign.quotas.all()]
    planned = sum(filter(None, quotas)) if any(quotas) and not site and user.manages else None
    before = next((day.accepted for day in reversed(days) if (today - day.day).days >= LATELY), 0)
    pace = (now.accepted - before) / (min((today - days[0].day).days + 1, LATELY) if days else 1)
    left = max((planned or now.assigned) - now.accepted, 0)
    finish = today + timedelta(math.ceil(min(left / pace, FURTHEST))) if pace and left else None
    deadline = campaign.deadline
    cells = list(counted("scribe", "campaign", "state", "kind", "partition", "implement", "paper", "speed"))
    identities = Identity.objects.select_related("scribe__site").filter(scribe__in={row[0] for row in cells})
    people = {identity.scribe_id: identity for identity in identities}
    sites: dict[str, Counter[str]] = {}
    conditions = Counter[str]()
    for identity in people.values():
        sites.setdefault(identity.scribe.site.name, Counter()).update(scribes=1)
    for scribe, _campaign, state, _kind, _partition, *cell, assigned in cells:
        accepted = assigned * (state == AssignmentState.ACCEPTED)
        sites[people[scribe].scribe.site.name].update(assigned=assigned, accepted=accepted)
        conditions.update(dict.fromkeys(cell, accepted if now.accepted else assigned))
    return Progress(
        planned,
        now.assigned,
        now.submitted,
        now.accepted,
        pace,
        finish,
        bool(finish and deadline and finish > deadline),
        left / (deadline - today).days if left and deadline and deadline > today else None,
        days,
        _conditions(campaign, conditions),
        _traits(campaign, [traits_of(identity) for identity in people.values()]),
        [{"site": name, **counts} for name, counts in sorted(sites.items())],
    )


def stage_chart(progress: Progress, deadline: date | None) -> str:
    days = [Day(progress.days[0].day - timedelta(1), 0, 0, 0), *progress.days]
    stages = {"assigned": _("Pages assigned"), "submitted": _("Handed in"), "accepted": _("Accepted")}
    series = [
        Series(label, [(day.day.toordinal(), getattr(day, name)) for day in days]) for name, label in stages.items()
    ]
    now, goal = series[-1].points[-1], progress.planned or progress.assigned
    if progress.finish:
        end = min(progress.finish, max(deadline or days[-1].day, days[-1].day + timedelta(60))).toordinal()
        series.append(
            Series(_("Forecast"), [now, (end, min(now[1] + progress.pace * (end - now[0]), goal))], dashed=True)
        )
    if deadline and deadline > days[-1].day:
        series.append(Series(_("To meet the deadline"), [now, (deadline.toordinal(), goal)], dashed=True))
    return line_chart(_("Pages by stage"), series, lambda day: date.fromordinal(round(day)).isoformat())


def _days(rows: Iterable[tuple[Any, ...]]) -> list[Day]:
    events: dict[date, Counter[int]] = {timezone.localdate(): Counter()}
    for *dates, state, count in rows:
        reached = {AssignmentState.ACCEPTED: 3, AssignmentState.SUBMITTED: 2}.get(state, 1)
        for stage, day in enumerate(dates[:reached]):
            events.setdefault(day or dates[0], Counter())[stage] += count
    days, total = [], Counter[int]()
    for day, counts in sorted(events.items()):
        total += counts
        days.append(Day(day, total[0], total[1], total[2]))
    return days if total else []


def _conditions(campaign: Campaign, counts: Counter[str]) -> list[Share]:
    labels = dict(Implement.choices + Paper.choices + Speed.choices)
    return [
        Share(group, str(labels[value]), 300 * counts[value] / max(counts.total(), 1), target)
        for group, shares in zip((_("Implement"), _("Paper"), _("Speed")), condition_shares(campaign), strict=True)
        for value, target in shares.items()
    ]


def _traits(campaign: Campaign, people: list[dict[str, str]]) -> list[Share]:
    shares = []
    for trait, (group, values) in TRAITS.items():
        counts = Counter(person[trait] for person in people)
        for value, label in (values | {"": _("Not known")}).items():
            if (target := campaign.targets.get(target_key(trait, value))) is not None or counts[value]:
                shares.append(Share(str(group), str(label), 100 * counts[value] / max(len(people), 1), target))
    return shares
