from collections.abc import Callable

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.middleware.gzip import GZipMiddleware

View = Callable[[HttpRequest], HttpResponseBase]


class CompressText(GZipMiddleware):
    """For poor links. Scans and archives are streamed, and are compressed already."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        return response if response.streaming else super().process_response(request, response)


def keep_private(view: View) -> View:
    """A shared computer keeps no copy of a page after signing out."""

    def respond(request: HttpRequest) -> HttpResponseBase:
        response = view(request)
        response.headers.setdefault("Cache-Control", "private, no-store")
        return response

    return respond
