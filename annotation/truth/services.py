"""Making versions of a page's truth: from a draft, from an older version, or from another program's file."""

from functools import lru_cache
from typing import cast

import msgspec
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation.truth.models import (
    Adaptation,
    AdaptationState,
    Draft,
    Given,
    Origin,
    Sample,
    Truth,
    TruthState,
    Version,
)
from collection.core.access import QC, require
from collection.core.audit import move, record
from collection.core.errors import Refused, translated
from collection.core.jobs import enqueue
from collection.core.models import User
from collection.intake.models import Capture, CaptureState
from collection.intake.services import lock
from handwriting.editing.changes import corrections
from handwriting.editing.outside import taken_back
from handwriting.editing.surface import Surface
from handwriting.errors import InputError
from handwriting.formats.truth import MAX_BYTES, read_truth
from handwriting.page import Page
from handwriting.segment.model import Model, load_model

LONGEST = 3600  # seconds that one saving may claim: a page left open over lunch is no hour's work


def add_version(
    capture: Capture,
    page: Page,
    author: User | None,
    *,
    parent: Version | None = None,
    seconds: float = 0,
    **values: str,
) -> Version:
    """The caller holds the capture's lock. `parent` is by default the latest."""
    latest = capture.versions.last()
    parent = parent or latest
    version = Version.objects.create(
        capture=capture,
        number=latest.number + 1 if latest else 1,
        parent=parent,
        author=author,
        seconds=min(seconds, LONGEST),
        second_pass=Truth.objects.filter(capture=capture, state=TruthState.SECOND).exists(),
        word_count=sum(1 for _word in page.words),
        corrections=corrections(parent.page, page) if parent and author else 0,
        content=msgspec.json.encode(page).decode(),
        **values,
    )
    record(author, "version.created", version)
    if capture.state == CaptureState.ACCEPTED and version.origin != Origin.SET_ASIDE:
        enqueue("truth.index", capture)
    return version


def editable(user: User, capture: Capture) -> Capture:
    """The capture, locked."""
    require(user, *QC)
    capture = lock(capture, user)
    check_editable(capture)
    return capture


def check_editable(capture: Capture) -> None:
    truth = Truth.objects.filter(capture=capture).first()
    if truth is None or capture.state not in (CaptureState.READY, CaptureState.ACCEPTED):
        raise Refused(
            _("This cannot be done, because its state is now: %(state)s.") % {"state": capture.get_state_display()}
        )
    if truth.state == TruthState.VERIFIED:
        raise Refused(_("This page is verified. Reopen it to change it."))


@transaction.atomic
def restore(user: User, version: Version) -> Version:
    capture = editable(user, version.capture)
    if capture.versions.filter(number__gt=version.number, author=None).exists():
        raise Refused(_("The page has been attached anew since this version, so it no longer fits."))
    return add_version(capture, version.page, user, origin=Origin.RESTORED)


def import_truth(user: User, capture: Capture, *, file: File) -> Version:
    """A page that was exported and then corrected in another program."""
    require(user, *QC)
    check_editable(capture)
    latest = cast(Version, capture.versions.last())
    try:
        page = taken_back(read_truth(file.read(MAX_BYTES + 1))[0], latest.page, surface_of(capture))
    except InputError as error:
        raise Refused(translated(error.message), "file") from error
    with transaction.atomic():
        capture = editable(user, capture)
        return add_version(capture, page, user, parent=latest, origin=Origin.IMPORTED)


def surface_of(capture: Capture) -> Surface:
    stored = Truth.objects.filter(capture=capture).select_related("surface").get().surface
    if stored is None:
        raise Refused(_("This page is still being prepared for the editor. Try again in a moment."))
    return _surface(stored.path)


@lru_cache(maxsize=24)
def _surface(path: str) -> Surface:
    with default_storage.open(path) as file:
        return Surface.from_bytes(file.read())


def model_of(campaign_id: int) -> Model:
    adapted = (
        Adaptation.objects.filter(campaign=campaign_id, state=AdaptationState.IN_USE).select_related("file").first()
    )
    return _model(adapted.file.path) if adapted and adapted.file else load_model()


@lru_cache(maxsize=4)
def _model(path: str) -> Model:
    with default_storage.open(path) as file:
        return Model(file.read())


def shred_truth(captures: QuerySet[Capture]) -> list[int | None]:
    """Delete all that was made from these pages, a model that learned from them too. Gives the files to `forget`."""
    truths = Truth.objects.filter(capture__in=captures)
    unnamed = list(truths.values_list("surface", flat=True))
    given = Given.objects.filter(file__captures__in=captures)
    unnamed += given.values_list("truth", flat=True)
    given.delete()
    for adaptation in Adaptation.objects.filter(learned__in=captures).distinct():
        unnamed.append(adaptation.file_id)
        adaptation.file = None
        move(None, adaptation, "retired")
    Version.objects.filter(capture__in=captures).update(parent=None)
    for model in (Draft, Sample, Version, Truth):
        model._default_manager.filter(capture__in=captures).delete()
    return unnamed
