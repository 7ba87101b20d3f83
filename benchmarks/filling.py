"""A collection of any size, made of copies of the demo's rows. They share its images."""

from typing import Any

from django.db import connection

from annotation.releases.models import ReleasePage
from annotation.truth.models import Sample
from collection.core.models import AuditEvent, Job
from collection.intake.models import Capture
from warraq.oversight import demo

BASE = 1000  # the id of each table's first copy
SCRIBES, PER_KIT, COPIES, PER_UPLOAD, DAYS = 400, 10, 5, 100, 120
WHOLE = 40_000  # pages that hold their words. Any others hold none, to spare the disk.
BLANK = '{"frame": {"width": 1, "height": 1}, "direction": "rtl"}'


def fill(pages: int) -> None:
    """Nine pages in ten are accepted, paid for and released. Each has a machine's version and a person's."""
    demo.build_once()
    capture = Capture.objects.filter(state="accepted").earliest("pk")
    assignment: Any = capture.assignment
    scribe, version, each, n = assignment.scribe, capture.versions.get(), pages // SCRIBES, f"{BASE} + n"
    scribe_id, done = f"{BASE} + n / {each}", "n % 10 > 0"
    _copy(scribe, SCRIBES, subject_id="'S9' || n", account_id="NULL", site_id="1 + n % 2")
    _copy(scribe.identity, SCRIBES, scribe_id=n, name="'Simulated scribe 9' || n")
    _copy(scribe.consents.get(), SCRIBES, scribe_id=n)
    _copy(assignment.prompt_page, pages // COPIES, number=n)
    _copy(assignment.kit, pages // PER_KIT, scribe_id=f"{BASE} + n * {PER_KIT} / {each}")
    _copy(
        assignment,
        pages,
        kit_id=f"{BASE} + n / {PER_KIT}",
        scribe_id=scribe_id,
        prompt_page_id=f"{BASE} + n % {pages // COPIES}",
        state=f"CASE WHEN {done} THEN 'accepted' ELSE 'submitted' END",
        assigned_on=_days_ago(f"14 + n / {PER_KIT} % {DAYS}"),
        submitted_on=_days_ago(f"7 + n / {PER_KIT} % {DAYS} - n / {each} % 5"),
        accepted_on=_days_ago(f"n / {PER_KIT} % {DAYS} + n / {each} % 3"),
    )
    _copy(capture.sheet, pages, assignment_id=n, serial="'B' || n")
    _copy(capture.file.upload, pages // PER_UPLOAD)
    _copy(capture.file, pages, upload_id=f"{BASE} + n / {PER_UPLOAD}")
    state = f"CASE WHEN {done} THEN 'accepted' ELSE 'ready' END"
    _copy(
        capture, pages, file_id=n, sheet_id=n, coded_id=n, assignment_id=n, state=state, site_id=f"1 + n / {each} % 2"
    )
    state = f"CASE WHEN n % 10 > 2 THEN 'verified' WHEN {done} THEN 'waiting' ELSE 'open' END"
    _copy(capture.truth, pages, capture_id=n, state=state)
    content = f"CASE WHEN n >= {pages - WHOLE} THEN content ELSE '{BLANK}' END"
    _copy(version, pages, capture_id=n, content=content)
    person = {"author_id": "3 + n % 2", "algorithm": "''", "origin": "'pass'", "number": "2", "parent_id": n}
    _copy(version, pages, where=done, id=f"{n} + {pages}", capture_id=n, content=content, **person)
    _copy(capture.reviews.get(), pages, where=done, capture_id=n, version_id=n)
    _copy(assignment.entries.get(), pages, where=done, scribe_id=scribe_id, assignment_id=n)
    _copy(ReleasePage.objects.filter(version=version).get(), pages, where=done, version_id=n, name="'page-' || n")
    for index, sample in enumerate(samples := list(Sample.objects.filter(capture=capture))):
        own = {"id": f"{BASE} + n * {len(samples)} + {index}", "capture_id": f"{n} + {max(pages - WHOLE, 0)}"}
        _copy(sample, min(pages, WHOLE), where=done, **own)
    _copy(Job.objects.earliest("pk"), 4 * pages)
    _copy(AuditEvent.objects.earliest("pk"), 8 * pages, subject_id="n")
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE" if connection.vendor == "postgresql" else "ANALYZE")


def _copy(row: Any, count: int, where: str = "true", **values: str) -> None:
    """`values` are SQL, in which n counts the copies from 0."""
    table, values = row._meta.db_table, {"id": f"{BASE} + n"} | values
    columns = {field.column: f'"{field.column}"' for field in row._meta.concrete_fields}
    assert values.keys() <= columns.keys(), (table, values.keys() - columns.keys())
    with connection.cursor() as cursor:
        cursor.execute(
            f"WITH RECURSIVE counted(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM counted WHERE n + 1 < {count}) "
            f"INSERT INTO {table} ({', '.join(columns.values())}) SELECT {', '.join((columns | values).values())} "
            f"FROM {table}, counted WHERE id = {row.pk} AND {where}"
        )
        if connection.vendor == "postgresql":
            cursor.execute(f"SELECT setval(pg_get_serial_sequence('{table}', 'id'), max(id)) FROM {table}")


def _days_ago(days: str) -> str:
    return f"current_date - ({days})" if connection.vendor == "postgresql" else f"date('now', -({days}) || ' days')"
