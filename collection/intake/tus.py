"""The tus protocol 1.0.0 for resumable uploads, with its creation, termination and expiration extensions."""

from base64 import b64decode
from typing import Any, cast

from django.conf import settings
from django.shortcuts import get_object_or_404
from django.utils.http import http_date
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import exceptions, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from collection.core.access import Role, require
from collection.core.endpoints import BINARY
from collection.core.errors import Refused
from collection.core.models import User
from collection.intake import transfers
from collection.intake.models import Transfer, Upload

VERSION = "1.0.0"
PIECE = "application/offset+octet-stream"


def _header(name: str, kind: Any = str, **options: Any) -> OpenApiParameter:
    options.setdefault("required", True)
    return OpenApiParameter(name, kind, OpenApiParameter.HEADER, **options)


_ALWAYS = [_header("Tus-Resumable", enum=[VERSION])]
_ONE = [*_ALWAYS, OpenApiParameter("id", int, OpenApiParameter.PATH)]


class _TooLarge(exceptions.APIException):
    status_code, default_code = 413, "too_large"


class _OtherVersion(exceptions.APIException):
    status_code, default_code = 412, "version"


class Transfers(viewsets.ViewSet):
    lookup_value_regex = "[0-9]{1,18}"

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        response["Tus-Resumable"] = response["Tus-Version"] = VERSION
        return super().finalize_response(request, response, *args, **kwargs)

    def options(self, request: Any, *args: Any, **kwargs: Any) -> Response:
        headers = {"Tus-Extension": "creation,termination,expiration", "Tus-Max-Size": str(settings.MAX_UPLOAD_BYTES)}
        return Response(status=204, headers=headers)

    @extend_schema(
        request=None,
        responses={201: None},
        parameters=[*_ALWAYS, _header("Upload-Length", int), _header("Upload-Metadata", required=False)],
    )
    def create(self, request: Request) -> Response:
        """The metadata may hold `filename`, `upload` (from `uploads/open/`) and a `fingerprint` to resume by."""
        user, length = self._user(), self._number("Upload-Length")
        if length > settings.MAX_UPLOAD_BYTES:
            raise _TooLarge(_("This is too much for one upload. Send it in parts."))
        try:
            pairs = (pair.strip().partition(" ") for pair in request.headers.get("Upload-Metadata", "").split(","))
            given = {key: b64decode(value).decode() for key, _space, value in pairs}
            number = int(given.get("upload", "0")[:18])
        except ValueError as error:
            raise exceptions.ParseError(
                _("The header %(name)s is missing or not valid.") % {"name": "Upload-Metadata"}
            ) from error
        upload = get_object_or_404(Upload.objects.filter(uploader=user), pk=number) if number else None
        name, fingerprint = given.get("filename", ""), given.get("fingerprint", "")
        transfer = transfers.begin(user, name=name, length=length, fingerprint=fingerprint, upload=upload)
        return _state(
            transfer,
            201,
            transfers.offset(transfer),
            Location=f"{request.build_absolute_uri(request.path)}{transfer.pk}/",
        )

    @extend_schema(responses={200: None}, parameters=_ONE)
    def retrieve(self, request: Request, pk: str) -> Response:
        """Or HEAD. `Upload-Offset` says how much has come, and `Warraq-Upload` names the receipt."""
        transfer = self._own(pk)
        return _state(transfer, 200, transfers.offset(transfer))

    @extend_schema(request={PIECE: BINARY}, responses={204: None}, parameters=[*_ONE, _header("Upload-Offset", int)])
    def partial_update(self, request: Request, pk: str) -> Response:
        transfer, at = self._own(pk), self._number("Upload-Offset")
        if request.content_type != PIECE:
            raise exceptions.UnsupportedMediaType(request.content_type)
        if at != transfers.offset(transfer):
            raise Refused(_("This piece does not start where the last one ended. Ask for the offset again."))
        size = int(request.headers.get("Content-Length") or 0)
        if at + size > transfer.length:
            raise _TooLarge(_("This piece runs past the end of the file."))
        return _state(
            transfer, 204, transfers.append(transfer, at, iter(lambda: request.read(1 << 20), b"")) if size else at
        )

    @extend_schema(responses={204: None}, parameters=_ONE)
    def destroy(self, request: Request, pk: str) -> Response:
        transfers.abandon(self._own(pk))
        return Response(status=204)

    def _user(self) -> User:
        user = cast(User, self.request.user)
        require(user, Role.COORDINATOR, Role.SCRIBE)
        if self.request.method not in ("GET", "HEAD") and self.request.headers.get("Tus-Resumable") != VERSION:
            raise _OtherVersion(_("The header %(name)s is missing or not valid.") % {"name": "Tus-Resumable"})
        return user

    def _own(self, pk: str) -> Transfer:
        transfer = get_object_or_404(Transfer, upload__uploader=self.request.user, pk=pk)
        self._user()
        return transfer

    def _number(self, name: str) -> int:
        if not (value := self.request.headers.get(name, "")).isdecimal() or len(value) > 18:
            raise exceptions.ParseError(_("The header %(name)s is missing or not valid.") % {"name": name})
        return int(value)


def _state(transfer: Transfer, status: int, offset: int, **more: str) -> Response:
    headers = {
        "Upload-Offset": str(offset),
        "Upload-Length": str(transfer.length),
        "Upload-Expires": http_date((transfer.created + transfers.KEPT).timestamp()),
        "Warraq-Upload": str(transfer.upload_id),
        "Cache-Control": "no-store",
    }
    return Response(status=status, headers=headers | more)
