"""A random audit of the words that the machine accepted, which gives their error rate."""

import math
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, Exists, Max, OuterRef, Q
from django.utils.translation import gettext as _

from annotation.review.models import Spot
from annotation.truth.models import Sample, Version
from collection.campaigns.models import Campaign
from collection.core.access import QC, require
from collection.core.audit import record
from collection.core.errors import Refused
from collection.core.models import User

Z = 1.96  # for 95%


class ErrorRate(NamedTuple):
    """In percent."""

    words: int
    wrong: int
    rate: float
    low: float
    high: float


def draw(user: User, campaign: Campaign, *, count: int) -> Campaign:
    require(user)
    drawn = Spot.objects.filter(capture=OuterRef("capture"), word=OuterRef("word"))
    words = Sample.objects.filter(~Exists(drawn), campaign=campaign, trusted=True)
    chosen = list(words.order_by("?").values_list("capture", "word")[:count])
    if not chosen:
        raise Refused(_("There is no word that only the machine vouches for."))
    latest = Version.objects.filter(capture__in={capture for capture, _word in chosen}).order_by()
    versions = dict(latest.values_list("capture").annotate(Max("pk")))
    with transaction.atomic():
        Spot.objects.bulk_create(
            Spot(campaign=campaign, capture_id=own, version_id=versions[own], word=word) for own, word in chosen
        )
        record(user, "campaign.audit_drawn", campaign, words=len(chosen))
    return campaign


@transaction.atomic
def judge(user: User, spot: Spot, *, right: bool) -> Spot:
    require(user, *QC)
    spot = Spot.objects.all().locked_for(user, spot)
    spot.right, spot.judge = right, user
    spot.save()
    record(user, "spot.judged", spot, right=right)
    return spot


def error_rate(campaign: Campaign) -> ErrorRate | None:
    """With Wilson's interval, which holds even when no word is wrong."""
    counts = campaign.spots.aggregate(words=Count("right"), wrong=Count("pk", filter=Q(right=False)))
    if not (words := counts["words"]):
        return None
    share, pull = counts["wrong"] / words, Z**2 / words
    middle, reach = share + pull / 2, math.sqrt(pull * (share * (1 - share) + pull / 4))
    low, high = (round(100 * max(middle + sign * reach, 0) / (1 + pull), 2) for sign in (-1, 1))
    return ErrorRate(words, counts["wrong"], round(100 * share, 2), low, high)
