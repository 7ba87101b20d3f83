"""Each segmented page gets its standing, and workers prepare the accepted ones for the editor and the galleries."""

from typing import Any

from django.db import migrations
from django.db.models import F


def fill_in(apps: Any, schema_editor: Any) -> None:
    captures, truth, job = (
        apps.get_model(*name) for name in (("intake", "Capture"), ("truth", "Truth"), ("core", "Job"))
    )
    captures.objects.update(coded=F("sheet"))
    for file in (
        apps.get_model("intake", "UploadedFile").objects.exclude(stored=None).select_related("stored").iterator()
    ):
        file.sha256, file.size = file.stored.sha256, file.stored.size
        file.save(update_fields=["sha256", "size"])
    segmented = list(captures.objects.filter(versions__isnull=False).distinct().values_list("pk", "state"))
    truth.objects.bulk_create(truth(capture_id=pk) for pk, _ in segmented)
    job.objects.bulk_create(
        job(kind="truth.index", subject_id=pk, slow=True) for pk, state in segmented if state == "accepted"
    )


class Migration(migrations.Migration):
    dependencies = [
        ("truth", "0002_drafts_and_verification"),
        ("intake", "0002_ink_checks_and_transfers"),
        ("core", "0002_sign_in_pay_and_queues"),
    ]

    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
