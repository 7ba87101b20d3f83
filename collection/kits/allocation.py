"""Which pages a scribe gets next, and under which conditions. No database is touched here."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import NamedTuple

TRAIN = "train"
JOINT = 0.1  # what a combination's shortfall counts against each of its conditions'


class Target(NamedTuple):
    """A partition's plan. None is no limit."""

    copies: int
    pages: int | None = None
    scribes: int | None = None
    unexposed: int | None = None


class Person(NamedTuple):
    unexposed: bool
    present: bool = True


@dataclass
class Pool:
    """A partition's pages. A scribe who holds any of them has one of its seats."""

    target: Target
    wanted: dict[int, int] = field(default_factory=dict)  # copies still to give, by page
    held: Counter[int] = field(default_factory=Counter)  # pages, by scribe

    @property
    def total(self) -> int:
        return self.held.total() + sum(self.wanted.values())


class Allocator:
    def __init__(
        self,
        targets: Mapping[str, Target],
        pages: Mapping[str, Sequence[int]],
        people: Mapping[int, Person],
        history: Iterable[tuple[int, int, str, bool]],
    ) -> None:
        """`history` has each assignment's scribe, page and partition, and whether it stands."""
        self.people, self.pools = people, {name: Pool(target) for name, target in targets.items()}
        self._had: dict[int, set[int]] = defaultdict(set)
        copies: Counter[int] = Counter()
        for scribe, page, partition, stands in history:
            self._had[scribe].add(page)
            if stands:
                copies[page] += 1
                self.pools[partition].held[scribe] += 1
        for name, pool in self.pools.items():
            planned = sorted(pages.get(name, ()), key=lambda page: page not in copies)[: pool.target.pages]
            pool.wanted = {page: left for page in planned if (left := pool.target.copies - copies[page]) > 0}

    def take(self, scribe: int, count: int, partition: str = "") -> list[tuple[int, str]]:
        """Up to `count` pages with their partitions, first from the partition that is furthest behind."""
        names = [partition] if partition else sorted(self.pools, key=self._share_given)
        taken: list[tuple[int, str]] = []
        for name in names + names:  # a seat in training may open the others
            pool = self.pools[name]
            for page in self._choose(scribe, name, count - len(taken)) if len(taken) < count else ():
                self._had[scribe].add(page)
                pool.held[scribe] += 1
                pool.wanted[page] -= 1
                if not pool.wanted[page]:
                    del pool.wanted[page]
                taken.append((page, name))
        return taken

    def seated(self, name: str) -> list[int]:
        """One who left with their share unwritten gives their seat to someone new."""
        pool = self.pools[name]
        share = (pool.target.pages or 0) * pool.target.copies // (pool.target.scribes or 1)
        return [scribe for scribe, held in pool.held.items() if self.people[scribe].present or held >= share > 0]

    def _choose(self, scribe: int, name: str, count: int) -> list[int]:
        pool, seated = self.pools[name], self.seated(name)
        if not pool.wanted or (scribe not in seated and not self._may_join(scribe, name, seated)):
            return []
        pages = [page for page in pool.wanted if page not in self._had[scribe]]
        rooms = self._rooms(pool, seated, scribe)
        if rooms is not None and rooms[scribe] > 0:
            count = min(count, rooms[scribe])
        elif rooms is not None:
            # Their share is done, but a last copy may be left that no one with room can take.
            others = [self._had[other] for other in seated if rooms[other] > 0]
            full = len(seated) >= (pool.target.scribes or 0)
            pages = [page for page in pages if full and all(page in had for had in others)]
        return heapq.nsmallest(count, pages, key=lambda page: (-pool.wanted[page], page))

    def _may_join(self, scribe: int, name: str, seated: list[int]) -> bool:
        target, unexposed = self.pools[name].target, self.people[scribe].unexposed
        if name == TRAIN and unexposed:
            return False
        if target.scribes is None:
            return True
        if target.unexposed is None:
            return len(seated) < target.scribes
        if not unexposed and name != TRAIN and self.pools[TRAIN].total and not self.pools[TRAIN].held[scribe]:
            return False  # an exposed hand of a test set is one that training has
        alike = sum(self.people[other].unexposed == unexposed for other in seated)
        seats = target.unexposed if unexposed else target.scribes - target.unexposed
        return alike < seats and len(seated) < target.scribes

    def _rooms(self, pool: Pool, seated: list[int], scribe: int) -> dict[int, int] | None:
        """How many more pages each may have, for equal shares. None if the plan sets no share."""
        target = pool.target
        if target.pages is None or target.scribes is None:
            return None
        left_behind = pool.held.total() - sum(pool.held[other] for other in seated)
        share, over = divmod(max(target.pages * target.copies - left_behind, 0), target.scribes)
        share += sum(pool.held[other] > share for other in seated) < over
        return {other: max(share, 1) - pool.held[other] for other in (*seated, scribe)}

    def _share_given(self, name: str) -> float:
        return self.pools[name].held.total() / max(self.pools[name].total, 1)


Conditions = tuple[str, ...]


class Mixer:
    """Gives each page the conditions that the collection is shortest of, so any run of pages is near the shares."""

    def __init__(self, shares: Sequence[Mapping[str, float]], given: Mapping[Conditions, int]) -> None:
        self._shares = {value: share for own in shares for value, share in own.items()}
        self._cells = {cell: prod(self._shares[value] for value in cell) for cell in product(*shares)}
        self._counts: Counter[Conditions | str] = Counter()
        self._total = 0
        for cell, count in given.items():
            self._add(cell, count)

    def next(self, fixed: Iterable[str] = ()) -> Conditions:
        required, total = set(fixed), self._total + 1

        def shortfall(cell: Conditions) -> tuple[int, float]:
            each = sum(self._shares[value] * total - self._counts[value] for value in cell)
            unwanted = sum(not self._shares[value] for value in cell)
            return -unwanted, each + JOINT * (self._cells[cell] * total - self._counts[cell])

        cell = max((cell for cell in self._cells if required.issubset(cell)), key=shortfall)
        self._add(cell, 1)
        return cell

    def _add(self, cell: Conditions, count: int) -> None:
        self._counts.update(dict.fromkeys((cell, *cell), count))
        self._total += count
