"""Choosing what a release holds, and the checks that need no page to be opened."""

import hashlib
from collections import Counter, defaultdict
from typing import Any

import msgspec
from django.db.models import Count, OuterRef, Subquery
from django.utils.translation import gettext as _

from annotation.releases.models import Release, ReleasePage
from annotation.releases.splits import coarsened, split_writers
from annotation.review.audit import error_rate
from annotation.review.models import Outcome, Review
from annotation.truth.models import Version
from collection.campaigns.models import UNRELEASED, Campaign, Kind, Partition, Sentence, SplitBy
from collection.core.errors import Refused
from collection.intake.models import Capture, CaptureState, Medium
from collection.kits.models import Assignment, AssignmentState, Fault
from collection.scribes.consent import permitting
from collection.scribes.models import Exposure, Identity
from collection.scribes.traits import traits_of
from handwriting.text.sources import DETAILS

WRITING = 1  # part of each page's key: raise it when the files that a page gives change
SHARES = {"train": 70, "dev": 15, "eval": 15}  # of the writers, where the plan does not say
_CONDITIONS = ("implement", "paper", "speed")
_FIELDS = {
    "scribe": "assignment__scribe",
    "writer": "assignment__scribe__subject_id",
    "exposure": "assignment__scribe__exposure",
    "document": "assignment__prompt_page__document",
    "number": "assignment__prompt_page__document__number",
    "page": "assignment__prompt_page__number",
    **{name: f"assignment__prompt_page__document__{name}" for name in DETAILS},
    **{name: f"assignment__{name}" for name in (*_CONDITIONS, "observed", "partition", "kind")},
    **{name: name for name in ("pk", "assignment", "medium", "part", "registration", "latest")},
}


def freeze(release: Release) -> list[ReleasePage]:
    """Its pages, not yet saved. It also fills in the release's own facts."""
    campaign, rows = release.campaign, _accepted(release.campaign)
    allowed = permitting(campaign, release.use)
    reviews = Review.objects.filter(capture__assignment__campaign=campaign, outcome=Outcome.ACCEPT)
    verdicts = {capture: rest for capture, *rest in reviews.values_list("capture", "faults", "legibility")}
    reasons = {
        row["pk"]: "consent"
        if row["scribe"] not in allowed
        else "personal" * (Fault.PERSONAL in verdicts.get(row["pk"], [[]])[0])
        for row in rows
    }
    rows = [row for row in rows if not reasons[row["pk"]]]
    traits = {
        own.scribe_id: traits_of(own) for own in Identity.objects.filter(scribe__in={row["scribe"] for row in rows})
    }
    if campaign.split_by == SplitBy.WRITER:
        _fix_split(campaign, rows, traits, {key: own[1] for key, own in verdicts.items()})
    _check_splits(campaign, rows)
    kept = [row for row in rows if not (release.holds_back_eval and row["partition"] == Partition.EVAL)]
    release.left_out = dict(+Counter(filter(None, reasons.values())) + Counter(eval=len(rows) - len(kept)))
    audited = error_rate(campaign)
    release.facts = {
        "title": campaign.name,
        "language": campaign.language,
        "licence": campaign.licence,
        "audit": audited and audited._asdict(),
        "writers": coarsened({row["writer"]: traits[row["scribe"]] for row in kept}),
    }
    elsewhere = _elsewhere(kept)
    return [_page(campaign, row, elsewhere.get(row["pk"], []), verdicts.get(row["pk"], ["", ""])[1]) for row in kept]


def _accepted(campaign: Campaign) -> list[dict[str, Any]]:
    latest = Version.objects.filter(capture=OuterRef("pk")).order_by("-number").values("pk")[:1]
    rows = Capture.objects.filter(
        assignment__campaign=campaign, assignment__state=AssignmentState.ACCEPTED, state=CaptureState.ACCEPTED
    )
    rows = rows.exclude(assignment__kind__in=UNRELEASED).annotate(latest=Subquery(latest))
    return [dict(zip(_FIELDS, row, strict=True)) for row in rows.values_list(*_FIELDS.values())]


def _fix_split(
    campaign: Campaign, rows: list[dict[str, Any]], traits: dict[int, dict[str, str]], grades: dict[int, str]
) -> None:
    """A writer's partition is that of their assignments, from their first release on."""
    assignments = Assignment.objects.filter(campaign=campaign).order_by()
    fixed = dict(
        assignments.exclude(partition="").filter(scribe__in=traits).values_list("scribe", "partition").distinct()
    )
    legibility: dict[int, Counter[str]] = defaultdict(Counter)
    for row in rows:
        legibility[row["scribe"]][grades.get(row["pk"], "")] += 1
    planned = {quota.partition: quota.scribes or quota.pages or 0 for quota in campaign.quotas.all()}
    planned = planned if any(planned.values()) else SHARES
    split = split_writers(
        {writer: own | {"legibility": legibility[writer].most_common(1)[0][0]} for writer, own in traits.items()},
        fixed,
        {partition: count / sum(planned.values()) for partition, count in planned.items()},
        {row["scribe"] for row in rows if row["exposure"] == Exposure.UNEXPOSED},
    )
    for partition in Partition.values:
        assignments.filter(
            partition="", scribe__in=[writer for writer, own in split.items() if own == partition]
        ).update(partition=partition)
    for row in rows:
        row["partition"] = split[row["scribe"]]


def _check_splits(campaign: Campaign, rows: list[dict[str, Any]]) -> None:
    if leak := next(
        (row for row in rows if (row["exposure"], row["partition"]) == (Exposure.UNEXPOSED, Partition.TRAIN)), None
    ):
        raise Refused(_("%(scribe)s is unexposed, yet has a page in training.") % {"scribe": leak["writer"]})
    texts = [row for row in rows if row["kind"] == Kind.TEXT]
    pages = Counter(page for page, _partition in {((row["number"], row["page"]), row["partition"]) for row in texts})
    crossing = [number for (number, _page), partitions in pages.items() if partitions > 1]
    if campaign.split_by == SplitBy.TEXT:
        own = (
            Sentence.objects.filter(document__in={row["document"] for row in texts}, dropped="")
            .exclude(fingerprint=None)
            .order_by()
        )
        shared = (
            own.values("fingerprint")
            .annotate(partitions=Count("document__partition", distinct=True))
            .filter(partitions__gt=1)
        )
        crossing += own.filter(fingerprint__in=shared.values("fingerprint")[:1]).values_list(
            "document__number", flat=True
        )
    if crossing:
        said = _("The same text is in two partitions: %(documents)s. Reopen and reject its pages in one of them.")
        raise Refused(
            said % {"documents": ", ".join(f"{campaign.slug}-{number:04d}" for number in sorted(set(crossing))[:5])}
        )


def _elsewhere(rows: list[dict[str, Any]]) -> dict[int, list[str]]:
    """A sheet that goes on from another holds only its own tokens, and the first holds all the rest."""
    sheets: dict[tuple[int, str], list[dict[str, Any]]] = defaultdict(list)
    for row in rows:
        sheets[row["assignment"], row["medium"]].append(row)
    found: dict[int, list[str]] = {}
    for own in (sorted(own, key=lambda row: row["part"]) for own in sheets.values() if len(own) > 1):
        first, *later = (Version.objects.get(pk=row["latest"]).page for row in own)
        found |= {row["pk"]: [token.id for token in page.skipped] for row, page in zip(own[1:], later, strict=True)}
        written = {word.token for page in later for word in page.words}
        found[own[0]["pk"]] = [token.id for token in first.skipped if token.id in written]
    return found


def _page(campaign: Campaign, row: dict[str, Any], elsewhere: list[str], legibility: str) -> ReleasePage:
    source = f"{campaign.slug}-{row['number']:04d}"
    name = (
        f"{source}_{row['page']}_{row['writer']}"
        + "-ink" * (row["medium"] == Medium.INK)
        + f"-{row['part'] + 1}" * bool(row["part"])
    )
    optional = {
        "genre": row["genre"],
        "topic": row["topic"],
        "origin": row["source"],
        "licence": row["licence"],
        "legibility": legibility,
    }
    metadata = {"source": source, "source_page": str(row["page"]), "partition": row["partition"]}
    metadata |= {name: row["observed"].get(name, row[name]) for name in _CONDITIONS} | {
        key: own for key, own in optional.items() if own
    }
    metadata |= {key: row[key] for key in ("writer", "exposure", "medium", "kind")}
    key = hashlib.sha256(
        msgspec.json.encode([WRITING, name, row["latest"], row["registration"], metadata, elsewhere], order="sorted")
    )
    frozen = {"registration": row["registration"], "metadata": metadata, "elsewhere": elsewhere, "key": key.hexdigest()}
    return ReleasePage(assignment_id=row["assignment"], name=name, version_id=row["latest"], **frozen)
