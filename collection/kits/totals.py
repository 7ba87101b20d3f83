"""Counting assignments, from the indexes alone."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Count, QuerySet

from collection.kits.models import IN_TOTALS, Assignment
from collection.scribes.models import Scribe


def totals(*fields: str, of: QuerySet[Scribe] | None = None, **lookup: Any) -> Iterator[tuple[Any, ...]]:
    """The values of the fields, and how many have them. To be quick, give the fields in the order of an index."""
    rows = Assignment.objects.filter(IN_TOTALS, **lookup).order_by()
    if of is not None and of.query.has_filters():  # by their ids, since a join would lose the index's order
        rows = rows.filter(scribe__in=list(of.values_list("pk", flat=True)))
    return iter(rows.values_list(*fields).annotate(count=Count("*")))
