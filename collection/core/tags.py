"""Template tags that every page has."""

from datetime import date, datetime
from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html

from collection.core.charts import share_bar
from collection.core.errors import translated
from collection.core.money import amount_of
from handwriting.text.prompts import line_text

register = template.Library()
register.filter("translated", translated)
register.filter("line_text", line_text)
register.simple_tag(share_bar)


@register.filter
def money(mills: int, currency: str) -> str:
    return format_html('<span class="money" dir="ltr">{} {}</span>', f"{amount_of(mills, currency):,}", currency)


@register.filter
def at(mapping: dict[Any, Any], key: Any) -> Any:
    return mapping.get(key)


@register.filter
def figure(value: float | None, places: int = 1) -> str:
    """With a point, in every language."""
    return "–" if value is None else f"{value:,.{places}f}"


@register.simple_tag
def badge(row: Any) -> str:
    """A row's state."""
    return format_html('<span class="badge {}">{}</span>', row.state, row.get_state_display())


@register.filter(expects_localtime=True)
def when(moment: date | None) -> str:
    """Year first, which no site reads the wrong way round."""
    if moment is None:
        return ""
    shown = moment.strftime("%Y-%m-%d %H:%M" if isinstance(moment, datetime) else "%Y-%m-%d")
    return format_html('<time dir="ltr" datetime="{}">{}</time>', moment.isoformat(), shown)


@register.simple_tag(takes_context=True)
def tab(context: Any, name: str, pk: int | None, label: str) -> str:
    url = reverse(name, args=[pk] if pk else [])
    return format_html(
        '<a href="{}" aria-current="{}">{}</a>', url, "page" if context.request.path == url else "false", label
    )
