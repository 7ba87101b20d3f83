"""How far a campaign's verification has come, and how each person works."""

from collections import Counter, defaultdict
from typing import Any

from django.db import connection
from django.db.models import Avg, Count, F, Max, Q, QuerySet, Sum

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
    sums: dict[int, Counter[str]] = defaultdict(Counter)
    for author, pages, seconds, words, changed in _passes(versions, "author"):
        sums[author].update(pages=pages, seconds=seconds, words=words, changed=changed)
    second = versions.annotate(first_by=F("capture__truth__first_pass_by")).filter(second_pass=True)
    checks = second.filter(first_by__isnull=False).exclude(author=F("first_by"))
    for author, _, _, words, changed in _passes(checks, "first_by"):
        sums[author].update(checked=words, overturned=changed)
    return {
        author: {
            "pages": row["pages"],
            "seconds_a_page": row["seconds"] / max(row["pages"], 1),
            "corrections_per_100_words": 100 * row["changed"] / max(row["words"], 1),
            "agreement": max(100 - 100 * row["overturned"] / row["checked"], 0) if row["checked"] else None,
        }
        for author, row in sums.items()
    }


def _passes(versions: QuerySet[Version], person: str) -> list[tuple[Any, ...]]:
    """For each person, the passes over a page, with their seconds, words and corrections."""
    passes = versions.values("author", "capture", "second_pass", person=F(person))
    passes = passes.annotate(spent=Sum("seconds"), words=Max("word_count"), changed=Sum("corrections"))
    sql, parameters = passes.query.sql_with_params()
    with connection.cursor() as cursor:  # the ORM cannot group what it has grouped
        sums = "COUNT(*), SUM(spent), SUM(words), CAST(SUM(changed) AS bigint)"
        cursor.execute(f"SELECT person, {sums} FROM ({sql}) AS passes GROUP BY person ORDER BY person", parameters)
        return list(cursor.fetchall())
