"""Each stored file gets its CRC-32. One that is missing is left for `warraq verify` to report."""

import zlib
from contextlib import suppress
from typing import Any

from django.core.files.storage import default_storage
from django.db import migrations


def fill_in(apps: Any, schema_editor: Any) -> None:
    for stored in apps.get_model("core", "StoredFile").objects.iterator():
        with (
            suppress(FileNotFoundError),
            default_storage.open(f"{stored.sha256[:2]}/{stored.sha256}{stored.suffix}") as file,
        ):
            for chunk in file.chunks(1 << 20):
                stored.crc = zlib.crc32(chunk, stored.crc)
        stored.save(update_fields=["crc"])


class Migration(migrations.Migration):
    dependencies = [("core", "0002_sign_in_pay_and_queues")]

    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
