"""The URL map, as text."""

import re

from django.urls import URLResolver, get_resolver

PUBLIC = {"healthz", "login/", "setup/", "language/", "join/<slug:invitation>/", "api/v1/schema/"}
PUBLIC |= {"api/v1/docs/", "api/v1/.*/", "forgotten/", "reset/<int:account>/<slug:token>/"}


def routes(resolver=None, prefix=""):
    for entry in (resolver or get_resolver()).url_patterns:
        route = prefix + re.sub(r"\(\?P<pk>.*?\)", "<int:pk>", str(entry.pattern)).strip("^$")
        yield from routes(entry, route) if isinstance(entry, URLResolver) else [route]


def collection_of(route):
    return route.removeprefix("api/v1/").split("/")[0]
