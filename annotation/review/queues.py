"""Who gets which page next. A claim keeps two people from being handed the same one."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotation.review.models import Claim
from annotation.truth.models import TruthState
from collection.core.models import User
from collection.intake.models import Capture, Captures, CaptureState

HELD = timedelta(minutes=15)
TRIED = 20  # pages, in case others are claiming at the same moment


def to_review(user: User) -> Captures:
    return Capture.objects.all().visible_to(user).filter(state=CaptureState.READY)


def to_verify(user: User) -> Captures:
    waiting = Q(truth__state=TruthState.WAITING) | Q(truth__state=TruthState.SECOND) & ~Q(truth__first_pass_by=user)
    return Capture.objects.all().visible_to(user).filter(waiting, state=CaptureState.ACCEPTED)


def free(user: User, pages: Captures, after: int = 0) -> list[Capture]:
    """Those that no one else holds: the oldest after this one, and then the oldest of all."""
    pages = pages.exclude(pk__in=Claim.objects.filter(until__gt=timezone.now()).exclude(holder=user).values("capture"))
    return list(pages.filter(pk__gt=after)[:TRIED]) or list(pages[:TRIED])


def take_next(user: User, pages: Captures, after: int = 0) -> Capture | None:
    return next((capture for capture in free(user, pages, after) if claim(user, capture) == user), None)


@transaction.atomic
def claim(user: User, capture: Capture) -> User:
    """Whoever holds the page now. A person holds one page at a time."""
    now = timezone.now()
    Capture.objects.all().locked(capture.pk)
    held = Claim.objects.filter(capture=capture).first() or Claim(capture=capture, holder=user, until=now)
    if held.until > now and held.holder != user:
        return held.holder
    held.holder, held.since, held.until = user, held.since if held.until > now else now, now + HELD
    held.save()
    Claim.objects.filter(holder=user).exclude(capture=capture).delete()
    return user


def renew(user: User, capture: Capture) -> None:
    Claim.objects.filter(capture=capture, holder=user).update(until=timezone.now() + HELD)


def release(user: User, capture: Capture) -> float | None:
    """The seconds for which the person had held it."""
    held = Claim.objects.filter(capture=capture, holder=user, until__gt=timezone.now()).first()
    Claim.objects.filter(capture=capture).delete()
    return (timezone.now() - held.since).total_seconds() if held else None
