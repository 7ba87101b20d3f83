"""Idempotency keys: a POST that is sent again with the same key gets its first answer, and does nothing."""

import hashlib
import json
from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.encoders import JSONEncoder

from collection.core.errors import Refused
from collection.core.files import digests_of
from collection.core.models import Replay

HEADER = "Idempotency-Key"
KEPT = timedelta(days=1)


class Answered(Exception):
    def __init__(self, response: Response) -> None:
        self.response = response


def begin(request: Request) -> Replay | None:
    if request.method != "POST" or not (key := request.headers.get(HEADER)) or not request.user.is_authenticated:
        return None
    data: Any = request.data
    parts = sorted(data.lists()) if hasattr(data, "lists") else data
    asked = json.dumps([request.path, parts], sort_keys=True, default=lambda file: digests_of(file)[0])
    for _name, files in request.FILES.lists():
        for file in files:
            file.seek(0)
    Replay.objects.filter(created__lt=timezone.now() - KEPT).delete()
    digest = salted_hmac("replay", asked, algorithm="sha256").hexdigest()  # the request may hold a password
    replay, new = Replay.objects.get_or_create(
        user=request.user, key=hashlib.sha256(key.encode()).hexdigest(), defaults={"digest": digest}
    )
    if new:
        return replay
    if replay.digest != digest:
        raise Refused(_("This idempotency key was used for another request."), HEADER)
    if replay.status is None:
        raise Refused(
            _("The first request with this key is still running, or was cut off. Look whether it took effect.")
        )
    raise Answered(Response(json.loads(replay.body), replay.status, headers={"Idempotent-Replayed": "true"}))


def end(replay: Replay, response: Any) -> None:
    """Only what was done is kept, so that a request that was refused can be put right and sent again."""
    if isinstance(response, Response) and response.status_code < 300:
        Replay.objects.filter(pk=replay.pk).update(
            status=response.status_code, body=json.dumps(response.data, cls=JSONEncoder)
        )
    else:
        replay.delete()
