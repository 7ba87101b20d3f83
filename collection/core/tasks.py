from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from collection.core.files import forget, unnamed_files
from collection.core.jobs import job
from collection.core.models import Replay
from collection.core.replays import KEPT


@job("core.tidy", minutes=60)
def tidy(_day: int) -> None:
    SessionStore.clear_expired()
    Replay.objects.filter(created__lt=timezone.now() - KEPT).delete()
    forget(unnamed_files().values_list("pk", flat=True))
