from collections.abc import Sequence

from django.db import transaction
from django.db.models import Max, Q, QuerySet
from django.utils.translation import gettext as _

from annotation.releases.freezing import freeze
from annotation.releases.models import Format, Release, ReleaseFile, ReleasePage, ReleaseState
from annotation.releases.splits import coarsened
from collection.campaigns.models import Campaign
from collection.core.access import require
from collection.core.audit import move, record
from collection.core.errors import Refused
from collection.core.jobs import enqueue
from collection.core.models import AuditEvent, User
from collection.scribes.models import Scribe, Use

AT_ONCE = 100  # pages in one job, all of one scribe


@transaction.atomic
def make_release(
    user: User,
    *,
    campaign: Campaign,
    formats: Sequence[str] = (Format.MADCAT,),
    use: str = Use.RESEARCH,
    **options: bool,
) -> Release:
    """Freeze which pages it holds, for workers to build. `options` are `holds_back_eval` and `with_baselines`."""
    require(user)
    campaign = Campaign.objects.all().locked_for(user, campaign)
    release = Release(
        campaign=campaign,
        use=use,
        formats=[own for own in Format.values if own in formats] or [Format.MADCAT],
        **options,
    )
    if not (pages := freeze(release)):
        if release.left_out:
            raise Refused(
                _("No accepted page can go into this release. Check the scribes' consent to this use."), "use"
            )
        raise Refused(_("No page of this campaign is accepted yet, so there is nothing to release."))
    return _start(user, release, pages)


def withdraw(user: User | None, scribe: Scribe) -> list[int]:
    """Replace each release that holds the scribe by one that does not. Gives the files to `forget`."""
    theirs, unnamed = ReleasePage.objects.filter(assignment__scribe=scribe), list[int]()
    for release in Release.objects.filter(pk__in=theirs.values("release")).order_by("number"):
        Campaign.objects.all().locked(release.campaign_id)
        release = Release.objects.all().locked(release.pk)
        files = release.files.filter(Q(page=None) | Q(page__in=theirs))
        unnamed += set(files.values_list("stored", flat=True))
        ReleaseFile.objects.filter(pk__in=files.values("pk")).delete()
        release.facts.get("writers", {}).pop(scribe.subject_id, None)
        stood = release.state != ReleaseState.WITHDRAWN
        move(user, release, "withdrawn")
        if stood and (others := list(release.pages.exclude(assignment__scribe=scribe))):
            _start(user, _successor(release), others)
    theirs.update(version=None, registration=None, summary=None, metadata={})
    return unnamed


def downloads_of(release: Release) -> QuerySet[AuditEvent]:
    events = AuditEvent.objects.filter(subject_type="release", subject_id=release.pk)
    return events.filter(action__in=["release.downloaded", "release.exported"]).select_related("actor")


def _successor(release: Release) -> Release:
    kept = ("campaign", "use", "formats", "holds_back_eval", "with_baselines", "delivery", "left_out")
    facts = release.facts | {"writers": coarsened(release.facts.get("writers", {}))}
    return Release(replaces=release, facts=facts, **{name: getattr(release, name) for name in kept})


def _start(user: User | None, release: Release, pages: list[ReleasePage]) -> Release:
    release.number = (release.campaign.releases.aggregate(last=Max("number"))["last"] or 0) + 1
    release.delivery, release.page_count = release.delivery or release.number, len(pages)
    release.save()
    pages.sort(key=lambda page: (page.metadata["writer"], page.name))
    for page in pages:
        page.pk, page.release, page.summary = None, release, None
    ReleasePage.objects.bulk_create(pages, batch_size=500)
    record(user, "release.made", release, pages=len(pages))
    first = 0
    for index, page in enumerate(pages):
        if not index or index - first == AT_ONCE or page.metadata["writer"] != pages[first].metadata["writer"]:
            first = index
            enqueue("releases.pages", page)
    return release
