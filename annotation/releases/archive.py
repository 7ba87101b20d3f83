"""A release as a zip that is never stored, whose every byte is known beforehand, so that a download can resume.

Zip libraries work out each checksum as they write, and so cannot start in the middle. This writes plain Zip64 entries.
"""

import re
import struct
from collections.abc import Iterator
from typing import Any

from django.core.files.storage import default_storage
from django.db.models import Count, QuerySet, Sum
from django.db.models.functions import Length
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from annotation.releases.models import Format, Release, ReleaseFile, ReleaseState
from collection.core.access import require
from collection.core.audit import record
from collection.core.errors import Refused
from collection.core.models import User

CHUNK = 1 << 20
_LOCAL, _LOCAL_SIZES = struct.Struct("<4s5H3I2H"), struct.Struct("<2H2Q")
_CENTRAL, _CENTRAL_SIZES = struct.Struct("<4s6H3I5H2I"), struct.Struct("<2H3Q")
_END = struct.Struct("<4sQ2H2I4Q4sIQI4s4H2IH")
_VERSION, _DATE, _SEE_ZIP64, _READABLE = 45, 20 << 9 | 1 << 5 | 1, 0xFFFFFFFF, 0o100644 << 16


def files_of(release: Release, format_: str) -> QuerySet[ReleaseFile]:
    if release.state != ReleaseState.READY:
        raise Refused(_("This release cannot be downloaded: %(state)s.") % {"state": release.get_state_display()})
    if format_ not in release.formats:
        raise Refused(_("This release was not made in that format. Make another: only what is new will be built."))
    return release.files.filter(format=format_).select_related("stored")


def chunks_of(file: ReleaseFile, start: int = 0) -> Iterator[bytes]:
    with default_storage.open(file.stored.path) as stored:
        stored.seek(file.offset + start)
        for at in range(start, file.size, CHUNK):
            yield stored.read(min(CHUNK, file.size - at))


def download(request: HttpRequest, user: User, release: Release, format_: str = "") -> HttpResponseBase:
    require(user)
    format_ = format_ or release.formats[0]
    files, folder = files_of(release, format_), str(release) + f"-{format_}" * (format_ != Format.MADCAT)
    sums = files.aggregate(count=Count("pk"), size=Sum("size"), names=Sum(Length("path")))
    headers_size = sum(own.size for own in (_LOCAL, _LOCAL_SIZES, _CENTRAL, _CENTRAL_SIZES)) + 2 * (len(folder) + 1)
    length, tag = (
        sums["count"] * headers_size + 2 * sums["names"] + sums["size"] + _END.size,
        f'"{folder}-{release.created.timestamp():.0f}"',
    )
    headers = {
        "Accept-Ranges": "bytes",
        "ETag": tag,
        "Content-Disposition": content_disposition_header(True, f"{folder}.zip") or "",
    }
    asked = re.fullmatch(r"bytes=(\d{1,18})-(\d{0,18})", request.headers.get("Range", ""))
    start, stop, status = 0, length, 200
    if asked and request.headers.get("If-Range", tag) == tag:
        start, stop, status = int(asked[1]), min(int(asked[2] or length) + 1, length), 206
        if start >= stop:
            return HttpResponse(status=416, headers={"Content-Range": f"bytes */{length}"})
        headers["Content-Range"] = f"bytes {start}-{stop - 1}/{length}"
    record(user, "release.downloaded", release, format=format_, start=start)
    stream = _between(_pieces(files, folder), start, stop)
    return StreamingHttpResponse(
        stream, "application/zip", status, headers=headers | {"Content-Length": str(stop - start)}
    )


def _pieces(files: QuerySet[ReleaseFile], folder: str) -> Iterator[bytes | ReleaseFile]:
    for file in files.iterator():
        name = f"{folder}/{file.path}".encode()
        local = _LOCAL.pack(
            b"PK\3\4", _VERSION, 0, 0, 0, _DATE, file.crc, _SEE_ZIP64, _SEE_ZIP64, len(name), _LOCAL_SIZES.size
        )
        yield local + name + _LOCAL_SIZES.pack(1, _LOCAL_SIZES.size - 4, file.size, file.size)
        yield file
    at = size = count = 0
    for path, length, crc in files.values_list("path", "size", "crc").iterator():
        name = f"{folder}/{path}".encode()
        fields: list[Any] = [
            b"PK\1\2",
            3 << 8 | _VERSION,
            _VERSION,
            0,
            0,
            0,
            _DATE,
            crc,
            _SEE_ZIP64,
            _SEE_ZIP64,
            len(name),
        ]
        entry = _CENTRAL.pack(*fields, _CENTRAL_SIZES.size, 0, 0, 0, _READABLE, _SEE_ZIP64)
        yield (entry := entry + name + _CENTRAL_SIZES.pack(1, _CENTRAL_SIZES.size - 4, length, length, at))
        at, size, count = at + _LOCAL.size + len(name) + _LOCAL_SIZES.size + length, size + len(entry), count + 1
    record64 = (b"PK\6\6", 44, _VERSION, _VERSION, 0, 0, count, count, size, at, b"PK\6\7", 0, at + size, 1)
    yield _END.pack(*record64, b"PK\5\6", 0, 0, 0xFFFF, 0xFFFF, _SEE_ZIP64, _SEE_ZIP64, 0)


def _between(pieces: Iterator[bytes | ReleaseFile], start: int, stop: int) -> Iterator[bytes]:
    at = 0
    for piece in pieces:
        size, skipped = len(piece) if isinstance(piece, bytes) else piece.size, max(start - at, 0)
        at += min(skipped, size)
        for chunk in (
            () if skipped >= size else [piece[skipped:]] if isinstance(piece, bytes) else chunks_of(piece, skipped)
        ):
            yield chunk[: stop - at]
            if (at := at + len(chunk)) >= stop:
                return
