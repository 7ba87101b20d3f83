"""Teaching the aligner a campaign's own lines, and finding out whether that made it better."""

from collections.abc import Iterator, Sequence
from typing import cast

import msgspec
import numpy as np
from django.conf import settings
from django.db import transaction

from annotation.truth.models import Adaptation, AdaptationState, TruthState, Version
from annotation.truth.services import model_of, surface_of
from collection.campaigns.models import UNRELEASED, Partition
from collection.core.audit import move
from collection.core.files import store
from collection.core.jobs import job
from collection.intake.models import Capture, CaptureState
from handwriting.editing.measure import overlaps, true_lines
from handwriting.errors import InputError, Message
from handwriting.segment.model import Model, load_model

MOST_PAGES = 400  # to learn from, the latest
TESTED_PAGES = 60
PLACED = 0.9  # of a word's ink, as in the benchmarks


@transaction.atomic
def _fail(adaptation_id: int, reason: Message | None = None) -> None:
    adaptation = Adaptation.objects.all().locked(adaptation_id)
    if adaptation.state == AdaptationState.TRAINING:
        adaptation.reason = msgspec.to_builtins(reason)
        move(None, adaptation, "failed")


@job("truth.adapt", given_up=_fail, minutes=240)
def adapt(adaptation_id: int) -> None:
    adaptation = Adaptation.objects.get(pk=adaptation_id)
    try:
        if adaptation.state in (AdaptationState.TRAINING, AdaptationState.FAILED):
            _adapt(adaptation)
    except InputError as error:
        _fail(adaptation_id, error.message)
    except ImportError:
        _fail(adaptation_id, Message("The workers lack PyTorch. Install Warraq with its “train” extra."))


def pages_for(adaptation: Adaptation) -> tuple[list[Capture], list[Capture]]:
    """Training pages to learn from, and verified pages of other scribes, that neither model has seen, to test on."""
    pages = Capture.objects.filter(assignment__campaign=adaptation.campaign_id, state=CaptureState.ACCEPTED)
    pages = (
        pages.exclude(assignment__kind__in=UNRELEASED)
        .exclude(truth__surface=None)
        .select_related("assignment")
        .order_by("-id")
    )
    seen = Adaptation.objects.filter(
        campaign=adaptation.campaign_id, state=AdaptationState.IN_USE, learned__isnull=False
    )
    verified = pages.filter(truth__state=TruthState.VERIFIED).exclude(pk__in=seen.values("learned"))
    tested = list(verified.filter(assignment__partition=Partition.DEV)[:TESTED_PAGES])
    training = pages.filter(assignment__partition=Partition.TRAIN)
    if not tested:
        own = verified.filter(assignment__partition=Partition.TRAIN)
        scribes = sorted(set(own.values_list("assignment__scribe", flat=True)))[::4]
        tested, training = (
            list(own.filter(assignment__scribe__in=scribes)[:TESTED_PAGES]),
            training.exclude(assignment__scribe__in=scribes),
        )
    return list(training[:MOST_PAGES]), tested


def _adapt(adaptation: Adaptation) -> None:
    from handwriting.training.adapt import Example, adapt

    learned, tested = pages_for(adaptation)
    examples = [
        Example(*line) for capture in learned for line in true_lines(_latest(capture).page, surface_of(capture))
    ]
    if not examples or not tested:
        raise InputError(
            "It takes accepted training pages to learn from, and verified pages of another scribe to test on."
        )
    adaptation.learned.set(learned)
    data = adapt(load_model(), examples, steps=settings.ADAPTATION_STEPS, seed=adaptation.pk)
    before, after = (
        np.array(list(_overlaps(tested, model))) for model in (model_of(adaptation.campaign_id), Model(data))
    )
    scores = [100 * float(np.mean(own >= PLACED)) for own in (before, after)]
    stored = store(data, ".onnx") if scores[1] > scores[0] else None
    with transaction.atomic():
        adaptation = Adaptation.objects.all().locked(adaptation.pk)
        if adaptation.state == AdaptationState.RETIRED:  # one of its scribes has been erased meanwhile
            return
        adaptation.line_count, adaptation.tested_words, adaptation.reason = len(examples), len(before), None
        adaptation.before, adaptation.after = scores
        if stored is None:
            move(None, adaptation, "declined")
            return
        for former in Adaptation.objects.filter(campaign=adaptation.campaign_id, state=AdaptationState.IN_USE):
            move(None, former, "retired")
        adaptation.file = stored
        move(None, adaptation, "adopted")


def _overlaps(captures: Sequence[Capture], model: Model) -> Iterator[float]:
    for capture in captures:
        yield from overlaps(_latest(capture).page, surface_of(capture), model)


def _latest(capture: Capture) -> Version:
    return cast(Version, capture.versions.last())
