from collections.abc import Iterator

from django.db import transaction
from django.db.models import Max, OuterRef, Subquery
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from zipstream import ZipStream

from annotation.releases.models import Release, ReleasePage, ReleaseState
from annotation.truth.models import Version
from collection.campaigns.models import Campaign
from collection.core.access import require
from collection.core.audit import record
from collection.core.errors import Refused
from collection.core.jobs import enqueue
from collection.core.models import StoredFile, User
from collection.intake.models import Capture, CaptureState


@transaction.atomic
def make_release(user: User, *, campaign: Campaign) -> Release:
    """Freeze which pages it holds. A worker then builds its files."""
    require(user)
    campaign = Campaign.objects.all().locked_for(user, campaign)
    latest = Version.objects.filter(capture=OuterRef("pk")).order_by("-number").values("pk")[:1]
    accepted = Capture.objects.visible_to(user).filter(assignment__kit__campaign=campaign, state=CaptureState.ACCEPTED)
    frozen = list(accepted.values_list("assignment", Subquery(latest), "registration"))
    if not frozen:
        raise Refused(_("No page of this campaign is accepted yet, so there is nothing to release."))
    number = (campaign.releases.aggregate(last=Max("number"))["last"] or 0) + 1
    release = Release.objects.create(campaign=campaign, number=number, page_count=len(frozen))
    pages = (
        ReleasePage(release=release, assignment_id=assignment, version_id=version, registration=registration)
        for assignment, version, registration in frozen
    )
    ReleasePage.objects.bulk_create(pages, batch_size=1000)
    record(user, "release.made", release, pages=len(frozen))
    enqueue("releases.build", release)
    return release


def download(user: User, release: Release) -> StreamingHttpResponse:
    """A zip that is made as it is sent, so that a release is never stored twice."""
    require(user)
    if release.state != ReleaseState.READY:
        raise Refused(_("This release is not built yet."))
    archive, folder = ZipStream(sized=True), str(release)
    for file in release.files.select_related("stored").iterator():
        archive.add(_chunks(file.stored), f"{folder}/{file.path}", size=file.stored.size)
    record(user, "release.downloaded", release)
    disposition = content_disposition_header(True, f"{folder}.zip") or ""
    headers = {"Content-Length": str(len(archive)), "Content-Disposition": disposition}
    return StreamingHttpResponse(archive, content_type="application/zip", headers=headers)


def _chunks(stored: StoredFile) -> Iterator[bytes]:
    with stored.open() as file:
        yield from file.chunks(1 << 20)
