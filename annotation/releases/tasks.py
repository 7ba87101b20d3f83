from django.db import transaction
from django.db.models import Sum

from annotation.releases import madcat
from annotation.releases.models import Release, ReleasePage, ReleaseState
from collection.core.audit import move
from collection.core.files import store
from collection.core.jobs import job
from collection.core.models import StoredFile
from collection.intake.images import full_image

CHECKSUMS = "docs/SHA256SUMS"


@transaction.atomic
def _finish(release_id: int, event: str = "failed") -> None:
    release = Release.objects.all().locked(release_id)
    if release.state != ReleaseState.READY:
        release.size = release.files.aggregate(size=Sum("stored__size"))["size"] or 0
        move(None, release, event)


@job("releases.build", given_up=_finish, minutes=24 * 60)
def build(release_id: int) -> None:
    """If it is cut off, it goes on from the page that it had reached."""
    release = Release.objects.get(pk=release_id)
    if release.state == ReleaseState.READY:
        return
    pages = release.pages.select_related("assignment__scribe", "assignment__prompt_page__document__campaign")
    pages = pages.order_by("assignment__prompt_page_id", "assignment__scribe_id")
    for built, pk in enumerate(
        list(pages.values_list("pk", flat=True))[release.pages_built :], release.pages_built + 1
    ):
        _build_page(release, pages.select_related("version__capture__image").get(pk=pk), built)
    for path, content in madcat.lists(page.assignment for page in pages.defer("registration").iterator()):
        _add(release, path, store(content, ".txt"))
    files = sorted(release.files.exclude(path=CHECKSUMS).values_list("path", "stored__sha256"))
    _add(release, CHECKSUMS, store("".join(f"{digest}  {path}\n" for path, digest in files).encode(), ".txt"))
    _finish(release_id, "built")


def _build_page(release: Release, page: ReleasePage, built: int) -> None:
    capture = page.version.capture
    if capture.registration != page.registration:
        capture.registration, capture.image = page.registration, None
    image, xml = full_image(capture), store(madcat.page_xml(page.assignment, page.version.page), ".xml")
    with transaction.atomic():
        _add(release, madcat.image_path(page.assignment), image)
        _add(release, madcat.xml_path(page.assignment), xml)
        Release.objects.filter(pk=release.pk).update(pages_built=built)


def _add(release: Release, path: str, stored: StoredFile) -> None:
    release.files.get_or_create(path=path, defaults={"stored": stored})
