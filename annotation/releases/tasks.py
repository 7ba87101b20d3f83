"""Building a release: its pages in many jobs at once, and then its own files."""

import hashlib
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile
from typing import IO, Any

import msgspec
from django.core.files import File
from django.db import transaction
from django.db.models import F, Sum

from annotation.releases.baselines import baselines_of
from annotation.releases.documents import common_files, own_files
from annotation.releases.models import Release, ReleaseFile, ReleasePage, ReleaseState
from annotation.releases.pages import Made, PageFiles
from annotation.releases.services import AT_ONCE
from annotation.truth.models import Version
from collection.core.audit import move
from collection.core.files import forget, store
from collection.core.jobs import enqueue, job
from collection.core.models import StoredFile
from handwriting.errors import InputError, Message

CHECKSUMS = "docs/SHA256SUMS"
_OPEN = (ReleaseState.BUILDING, ReleaseState.FAILED)


class _Pack:
    """Many small files as one stored file, so that a release of millions of crops is still quick to keep."""

    def __init__(self, file: IO[bytes], release: Release) -> None:
        self._file, self._release, self.rows = file, release, list[ReleaseFile]()

    def add(self, made: Made, format_: str, page: ReleasePage | None = None) -> ReleaseFile:
        row = ReleaseFile(release=self._release, page=page, format=format_, path=made.path)
        if isinstance(made.content, StoredFile):
            row.stored, row.size, row.sha256, row.crc = (
                made.content,
                made.content.size,
                made.content.sha256,
                made.content.crc,
            )
        else:
            row.offset, row.size = self._file.tell(), self._file.write(made.content)
            row.sha256, row.crc = hashlib.sha256(made.content).hexdigest(), zlib.crc32(made.content)
        self.rows.append(row)
        return row

    def copy(self, row: ReleaseFile, **changes: Any) -> None:
        kept = {name: getattr(row, name) for name in ("format", "path", "stored_id", "offset", "size", "crc", "sha256")}
        self.rows.append(ReleaseFile(release=self._release, **kept | changes))

    @contextmanager
    def saving(self) -> Iterator[Release]:
        """The release, locked. The rows are saved unless it has been finished or withdrawn meanwhile."""
        own, file = [row for row in self.rows if row.stored_id is None], File(self._file)
        file.size = self._file.tell()
        stored = store(file, ".pack") if own else None
        with transaction.atomic():
            release = Release.objects.all().locked(self._release.pk)
            if release.state in _OPEN:
                for row in own:
                    row.stored_id = stored.pk if stored else 0
                ReleaseFile.objects.bulk_create(self.rows, batch_size=500, ignore_conflicts=True)
            yield release
        if release.state not in _OPEN and stored:
            forget([stored.pk])


@transaction.atomic
def _fail(release_id: int, reason: Message | None = None) -> None:
    release = Release.objects.all().locked(release_id)
    if release.state in _OPEN:
        release.reason = msgspec.to_builtins(reason)
        move(None, release, "failed")


@job("releases.pages", given_up=lambda page_id: _fail(ReleasePage.objects.get(pk=page_id).release_id), minutes=120)
def build_pages(page_id: int) -> None:
    """This page, and those of the same scribe that follow it."""
    first = ReleasePage.objects.select_related("release", "assignment__scribe__identity").get(pk=page_id)
    release = first.release
    if release.state not in _OPEN or first.summary is not None:
        return
    following = release.pages.filter(pk__gte=page_id).order_by("pk")[:AT_ONCE]
    pages = list(takewhile(lambda page: page.metadata["writer"] == first.metadata["writer"], following))
    with tempfile.TemporaryFile() as file:
        pack = _Pack(file, release)
        try:
            _add_pages(pack, release, pages, first.assignment.scribe.identity.name)
        except InputError as error:
            _fail(release.pk, error.message)
            return
        with pack.saving() as release:
            if release.state in _OPEN and release.pages.filter(pk=page_id, summary__isnull=True).exists():
                for page in pages:
                    ReleasePage.objects.filter(pk=page.pk).update(summary=page.summary)
                Release.objects.filter(pk=release.pk).update(pages_built=F("pages_built") + len(pages))
                if release.pages_built + len(pages) == release.page_count:
                    enqueue("releases.build", release)


def _add_pages(pack: _Pack, release: Release, pages: Sequence[ReleasePage], scribe: str) -> None:
    """What an earlier release made of the very same page is used again."""
    earlier = ReleasePage.objects.filter(key__in=[page.key for page in pages], summary__isnull=False).order_by("pk")
    done = {
        page.key: page for page in earlier.select_related("release").defer("release__facts").prefetch_related("files")
    }
    to_make = {
        page.version_id
        for page in pages
        if page.key not in done or set(release.formats) - set(done[page.key].release.formats)
    }
    versions = Version.objects.select_related("capture__image", "capture__original").in_bulk(to_make)
    for page in pages:
        before = done.get(page.key)
        for row in before.files.all() if before else ():
            if row.format in release.formats:
                pack.copy(row, page=page)
        page.summary = before and before.summary
        if page.version_id in versions:
            page.version = versions[page.version_id]
            files = PageFiles(page)
            files.check(scribe)
            page.summary = files.summary()
            for format_ in (own for own in release.formats if not before or own not in before.release.formats):
                for made in files.files(format_):
                    pack.add(made, format_, page)


@job("releases.build", given_up=_fail, minutes=12 * 60)
def build(release_id: int) -> None:
    release = Release.objects.get(pk=release_id)
    if release.state not in _OPEN or release.pages_built < release.page_count:
        return
    common = common_files(release, baselines_of(release) if release.with_baselines else None)
    with tempfile.TemporaryFile() as file:
        pack = _Pack(file, release)
        for format_ in release.formats:
            rows = [pack.add(Made(*own), format_) for own in (common | own_files(release, format_)).items()]
            digests = [
                *release.files.filter(format=format_).values_list("path", "sha256"),
                *((row.path, row.sha256) for row in rows),
            ]
            pack.add(
                Made(CHECKSUMS, "".join(f"{digest}  {path}\n" for path, digest in sorted(digests)).encode()), format_
            )
        with pack.saving() as release:
            if release.state in _OPEN:
                release.size, release.reason = release.files.aggregate(size=Sum("size"))["size"], None
                move(None, release, "built")
