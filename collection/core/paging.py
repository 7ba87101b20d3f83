"""Paging that stops counting, since in a long list the count would be most of the time."""

from functools import cached_property
from typing import Any

from django.core.paginator import Paginator
from django.db.models import QuerySet


def count_up_to(most: int, rows: QuerySet[Any] | list[Any]) -> int:
    return rows.order_by()[:most].count() if isinstance(rows, QuerySet) else min(len(rows), most)


def counted(count: int, most: int) -> str:
    return f"{count}{'+' * (count == most)}"


class Capped(Paginator[Any]):
    """It counts no further than `ahead` rows past the page that is `asked` for."""

    def __init__(self, rows: QuerySet[Any] | list[Any], per_page: int, *, asked: str, ahead: int) -> None:
        super().__init__(rows, per_page)
        self._rows, self.most = rows, ahead + per_page * (int(asked[:9]) if asked.isdecimal() else 1)

    @cached_property
    def count(self) -> int:
        return count_up_to(self.most, self._rows)
