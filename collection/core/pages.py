"""What every page shares: the role check, paged lists, and forms that call a service."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.functional import Promise

from collection.core.access import Role, require
from collection.core.errors import Refused
from collection.core.models import User
from collection.core.paging import Capped, counted
from handwriting.text.reading import plain_digits

ROWS = 50  # on a page of a list
COUNTED = 10_000  # rows past the page

FormClass = Any  # a form's class, whose `base_fields` the stubs lack
View = Callable[..., HttpResponseBase]


class Request(HttpRequest):
    """The middleware lets no one else reach a view."""

    user: User


def for_roles(*roles: Role) -> Callable[[View], View]:
    """For these roles and managers. An action that a rule refuses leads back, with the reason."""

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: Request, **arguments: Any) -> HttpResponseBase:
            require(request.user, *roles)
            try:
                return view(request, **arguments)
            except Refused as refusal:
                messages.error(request, str(refusal))
                came_from = request.headers.get("Referer", "")
                return redirect(came_from if came_from.startswith(request.build_absolute_uri("/")) else "home")

        return checked

    return decorate


def find[Row: Model](request: Request, model: type[Row], **lookup: Any) -> Row:
    rows: Any = model._default_manager
    return get_object_or_404(rows.visible_to(request.user), **lookup)


def listed(
    request: Request, rows: QuerySet[Any] | list[Any], filterset: Any = None, per_page: int = ROWS
) -> dict[str, Any]:
    """The context for one page of a list."""
    filtered = filterset(request.GET, rows, request=request) if filterset else None
    asked = request.GET.get("page", "")
    pages = Capped(filtered.qs if filtered else rows, per_page, asked=asked, ahead=COUNTED)
    total = counted(pages.count, pages.most)
    return {"rows": pages.get_page(asked), "total": total, "filters": filtered and filtered.form}


def bound(request: HttpRequest, form: FormClass, **options: Any) -> Any:
    """Numbers and dates may be typed in either kind of digits."""
    if request.method != "POST":
        return form(**options)
    data = request.POST.copy()
    for name, field in form.base_fields.items():
        if isinstance(field, forms.IntegerField | forms.DateField) and name in data:
            data[name] = plain_digits(request.POST.get(name, ""))
    return form(data, request.FILES, **options)


def submitted(form: forms.BaseForm, act: Callable[..., Any]) -> Any:
    """What `act` gives for the form's values; None if the form is unsent, or it or a rule objects."""
    if not form.is_valid():
        return None
    try:
        return act(**form.cleaned_data)
    except Refused as refusal:
        form.add_error(refusal.field if refusal.field in form.fields else None, str(refusal))
    except ValidationError as error:
        named = getattr(error, "error_dict", {})
        form.add_error(None, error if named and set(named) <= set(form.fields) else ValidationError(error.messages))
    return None


def form_page(
    request: HttpRequest,
    form: forms.BaseForm,
    act: Callable[..., HttpResponseBase],
    *,
    title: str | Promise,
    submit: str | Promise,
    intro: str | Promise = "",
) -> HttpResponseBase:
    context = {"form": form, "title": title, "submit": submit, "intro": intro}
    return submitted(form, act) or render(request, "form.html", context)


def done(request: HttpRequest, message: str, to: Any, *arguments: Any) -> HttpResponseBase:
    if message:
        messages.success(request, message)
    return redirect(to, *arguments)
