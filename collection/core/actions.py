"""An action is declared once, and is then both a page with a form and a REST endpoint."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django import forms
from django.db.models import Model
from django.http.response import HttpResponseBase
from django.urls import URLPattern, path
from django.utils.functional import Promise

from collection.core.access import Role
from collection.core.forms import only_visible
from collection.core.pages import FormClass, Request, bound, done, find, for_roles, form_page

Text = str | Promise


@dataclass(frozen=True)
class Action:
    """`service` takes the user, then the row unless `on_row` is false, then the form's values by name."""

    model: type[Model]
    slug: str
    service: Callable[..., Any]
    title: Text
    roles: tuple[Role, ...] = ()  # besides managers
    form: FormClass = forms.Form
    intro: Text = ""
    said: Text | Callable[[Any], str] = ""  # afterwards; a function is given what the service returned
    then: str = ""  # the name of the page that follows; by default that of the result, or else of the row
    on_row: bool = True
    present: Callable[[Any], dict[str, Any]] | None = None  # the row's values now: REST may then leave any out

    @property
    def name(self) -> str:
        return self.slug.replace("-", "_")

    def page(self, prefix: str) -> URLPattern:
        """Its address is named after the model and the slug, as in `scribe_suspend`."""
        route = f"{prefix}/<int:pk>/{self.slug}/" if self.on_row else f"{prefix}/{self.slug}/"
        return path(route, for_roles(*self.roles)(self._view), name=f"{self.model._meta.model_name}_{self.name}")

    def _view(self, request: Request, pk: int | None = None) -> HttpResponseBase:
        rows = [find(request, self.model, pk=pk)] if self.on_row else []

        def act(**values: Any) -> HttpResponseBase:
            result = self.service(request.user, *rows, **values)
            following = self.then or next(row for row in (result, *rows) if hasattr(row, "get_absolute_url"))
            return done(request, self.said(result) if callable(self.said) else str(self.said), following)

        initial = self.present(*rows) if self.present else request.GET.dict()
        form = bound(request, self.form, initial=initial)
        only_visible(form, request.user)
        title = f"{self.title}: {rows[0]}" if rows else self.title
        return form_page(request, form, act, title=title, submit=self.title, intro=self.intro)


def values_of(form: FormClass) -> Callable[[Any], dict[str, Any]]:
    return lambda row: {name: getattr(row, name) for name in form.base_fields}
