"""Template tags that every page has."""

from datetime import date, datetime
from typing import Any

from django import template
from django.utils.html import format_html

from collection.core.errors import translated
from handwriting.text.prompts import line_text

register = template.Library()
register.filter("translated", translated)
register.filter("line_text", line_text)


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
