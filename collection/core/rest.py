"""What every REST endpoint shares: paging, and the shape of an error."""

from functools import partial
from typing import Any, cast

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import TooManyFilesSent, ValidationError
from django.http import HttpRequest, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions, pagination, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import exception_handler

from collection.core.errors import Refused
from collection.core.paging import Capped
from collection.core.replays import Answered

COUNTED = 50_000  # rows past the page: all the pages of a MADCAT phase


class Pagination(pagination.PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 500
    last_page_strings = ()

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any] | None:
        asked = request.query_params.get(self.page_query_param, "")
        self.django_paginator_class = cast(Any, partial(Capped, asked=asked, ahead=COUNTED))
        return super().paginate_queryset(queryset, request, view)

    def get_paginated_response(self, data: Any) -> Response:
        response, pages = super().get_paginated_response(data), cast(Any, self.page).paginator
        if pages.count == pages.most:
            response.data["count"] = None
        return response

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        described = super().get_paginated_response_schema(schema)
        said = f"Null if {COUNTED:,} rows or more follow this page."
        described["properties"]["count"] |= {"nullable": True, "description": said}
        return described


@login_not_required
@csrf_exempt
def not_found(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"code": "not_found", "message": exceptions.NotFound.default_detail, "fields": {}}, status=404)


def error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    """Always `{"code", "message", "fields"}`."""
    if isinstance(error, Answered):
        return error.response
    if isinstance(error, Refused):
        fields = {error.field: [str(error)]} if error.field else {}
        return Response(
            {"code": error.code, "message": str(error), "fields": fields}, error.status or (400 if error.field else 409)
        )
    if isinstance(error, ValidationError):
        error = exceptions.ValidationError(serializers.as_serializer_error(error))
    if isinstance(error, TooManyFilesSent):
        error = exceptions.ParseError(_("There are too many files for one upload. Send them in several."))
    response = exception_handler(error, context)
    if response is None:
        return None
    if isinstance(error, exceptions.ValidationError):
        fields = response.data if isinstance(response.data, dict) else {"non_field_errors": response.data}
        response.data = {"code": "invalid", "message": _("Some fields are not valid."), "fields": fields}
    else:
        detail = response.data["detail"]
        response.data = {"code": detail.code, "message": str(detail), "fields": {}}
    return response
