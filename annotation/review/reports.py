"""How far a campaign's verification has come, and how each person works."""

from collections import Counter, defaultdict
from typing import Any

from django.db.models import Avg, Count, Max, Q, Sum

from annotation.review.audit import error_rate
from annotation.review.models import Outcome, Review
from annotation.truth.models import Origin, Truth, Version
from collection.campaigns.models import Campaign
from collection.core.models import User
from collection.intake.models import CaptureState


def quality_of(campaign: Campaign) -> dict[str, Any]:
    own = Q(capture__assignment__campaign=campaign)
    states = Truth.objects.filter(own, capture__state=CaptureState.ACCEPTED).values_list("state").annotate(Count("pk"))
    reviews = Review.objects.filter(own).order_by().values("reviewer")
    decided = reviews.annotate(
        pages=Count("pk"), accepted=Count("pk", filter=Q(outcome=Outcome.ACCEPT)), mean=Avg("seconds")
    )
    names, audited = dict(User.objects.values_list("pk", "username")), error_rate(campaign)
    return {
        "verification": dict(states),
        "audit": audited and audited._asdict(),
        "audit_waiting": campaign.spots.filter(right=None).count(),
        "reviewers": [
            {
                "account": names[row["reviewer"]],
                "pages": row["pages"],
                "accepted": row["accepted"],
                "seconds_a_page": row["mean"],
            }
            for row in decided
        ],
        "editors": [{"account": names[author], **figures} for author, figures in _editors(own).items()],
    }


def _editors(own: Q) -> dict[int, dict[str, float | None]]:
    """A first pass agrees with the second in the words that the second left as they were."""
    versions = Version.objects.filter(own, author__isnull=False).exclude(origin=Origin.SET_ASIDE).order_by()
    pages = versions.values_list("author", "capture", "second_pass")
    first_by = dict(Truth.objects.filter(own).exclude(first_pass_by=None).values_list("capture", "first_pass_by"))
    sums: dict[int, Counter[str]] = defaultdict(Counter)
    for author, capture, second, seconds, words, changed in pages.annotate(
        Sum("seconds"), Max("word_count"), Sum("corrections")
    ):
        sums[author].update(pages=1, seconds=seconds, words=words, changed=changed)
        if second and first_by.get(capture, author) != author:
            sums[first_by[capture]].update(checked=words, overturned=changed)
    return {
        author: {
            "pages": row["pages"],
            "seconds_a_page": row["seconds"] / max(row["pages"], 1),
            "corrections_per_100_words": 100 * row["changed"] / max(row["words"], 1),
            "agreement": max(100 - 100 * row["overturned"] / row["checked"], 0) if row["checked"] else None,
        }
        for author, row in sums.items()
    }
