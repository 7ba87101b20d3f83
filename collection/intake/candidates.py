"""Whose an unmatched page may be."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.db.models import Exists, OuterRef

from collection.core.models import User
from collection.intake.models import Capture, CaptureState
from collection.kits.models import OUTSTANDING, Assignment, AssignmentState
from collection.scribes.forms import ScribeFilter
from collection.scribes.models import Scribe

OFFERED = 30  # assignments for one page
LEAD = 0.04  # of likeness over the next prompt, for the first to be chosen unasked


def candidates(user: User, capture: Capture, search: str = "", count: int = OFFERED) -> list[Any]:
    """Assignments, each with a `likeness`: that of its own code, then those that it reads like, then any that wait."""
    rows = Assignment.objects.visible_to(user)
    rows = rows.prefetch_related("scribe__identity", "prompt_page__document__campaign")
    if search := "".join(filter(str.isprintable, search)).strip():
        rows = rows.filter(scribe__in=ScribeFilter({"search": search}, Scribe.objects.visible_to(user)).qs)
    own = list(rows.filter(pk=capture.coded.assignment_id or 0)) if capture.coded else []
    counted = Capture.objects.filter(assignment=OuterRef("pk"), state=CaptureState.ACCEPTED, medium=capture.medium)
    rows, likeness = rows.exclude(state=AssignmentState.CANCELLED), dict(capture.likely)
    alike = list(rows.filter(~Exists(counted), prompt_page__in=likeness))
    alike.sort(key=lambda row: (-likeness[row.prompt_page_id], row.state not in OUTSTANDING))
    waiting = list(rows.filter(state__in=OUTSTANDING)[:count]) if len(alike) < count else []
    rest = list(rows.exclude(state__in=OUTSTANDING).order_by("-id")[:count]) if len(waiting + alike) < count else []
    found: list[Any] = list(dict.fromkeys([*own, *alike, *waiting, *rest]))[:count]
    for row in found:
        row.likeness = likeness.get(row.prompt_page_id)
    return found


def proposals(user: User, captures: Sequence[Capture], search: str = "") -> list[tuple[Capture, list[Any], Any]]:
    """Each page, its candidates, and the one that is proposed, if one stands out.

    Several scribes may hold one prompt, so the one who holds most of the pages' prompts is taken to have written all.
    """
    offered = [candidates(user, capture, search, 8) for capture in captures]
    best = []
    for capture, rows in zip(captures, offered, strict=True):
        first, second = [*(likeness for _, likeness in capture.likely), 0, 0][:2]
        best.append([row for row in rows if row.likeness == first and first - second >= LEAD])
    votes = Counter(row.scribe_id for rows in best for row in rows)
    chosen = []
    for rows in best:
        most = max((votes[row.scribe_id] for row in rows), default=0)
        leading = [row for row in rows if votes[row.scribe_id] == most]
        chosen.append(leading[0] if len(leading) == 1 else None)
    return list(zip(captures, offered, chosen, strict=True))
