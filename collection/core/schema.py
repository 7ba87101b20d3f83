"""What the OpenAPI schema says of every endpoint: the shape of an error, and the idempotency key."""

from typing import Any, cast

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils.csp import CSP
from django.views.decorators.csp import csp_override
from drf_spectacular.views import SpectacularSwaggerSplitView

from collection.core.replays import HEADER

_ERROR = {
    "type": "object",
    "required": ["code", "message", "fields"],
    "properties": {"code": {"type": "string"}, "message": {"type": "string"}, "fields": {"type": "object"}},
    "example": {
        "code": "invalid",
        "message": "Some fields are not valid.",
        "fields": {"due": ["This field is required."]},
    },
}
_KEY = {
    "in": "header",
    "name": HEADER,
    "schema": {"type": "string"},
    "description": "A repeat within a day replays the answer.",
}
_EXAMPLES = {
    "sites_create": {"name": "Cairo"},
    "campaigns_create": {"name": "News", "slug": "news", "preset": "madcat", "deadline": "2099-06-30"},
    "campaigns_plan_create": {"dev": {"pages": 320, "scribes_per_page": 2, "scribes": 50, "unexposed": 25}},
    "documents_create": {"campaign": 1, "text": "جلس الوراق في دكانه ينسخ كتابا.", "partition": "train"},
    "scribes_create": {"site": 1, "name": "Sample scribe", "handedness": "left", "age": 31},
    "consents_create": {"scribe": 1, "form": 1, "uses": ["research"], "age": 31},
    "kits_create": {"campaign": 1, "scribe": 1, "pages": 5},
    "kits_assign_site_create": {"campaign": 1, "site": 1, "kits": 2},
    "reviews_create": {"capture": 1, "outcome": "rewrite", "faults": ["line_breaks"]},
    "releases_create": {"campaign": 1, "formats": ["madcat", "page", "lines"], "use": "research"},
}


def finish(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    result["components"]["schemas"]["Error"] = _ERROR
    error = {
        "description": "It was not done.",
        "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}},
    }
    for path, methods in result["paths"].items():
        for method, operation in methods.items():
            operation["responses"]["4XX"] = error
            for parameter in operation.get("parameters", ()):
                if parameter["in"] == "path":
                    parameter["schema"] = {"type": "integer", "minimum": 1, "example": 1}
            if method == "post" and not path.endswith(("/token/", "/join/", "/transfers/")):
                operation.setdefault("parameters", []).append(_KEY)
            if example := _EXAMPLES.get(operation["operationId"]):
                operation["requestBody"]["content"]["application/json"]["example"] = example
    return result


@login_not_required
@csp_override({**cast(Any, settings.SECURE_CSP), "style-src": [CSP.SELF, CSP.UNSAFE_INLINE]})
def docs(request: HttpRequest) -> HttpResponseBase:
    return SpectacularSwaggerSplitView.as_view(url_name="api:schema")(request)
