"""A whole collection as one tar file: every stored file, and every row as JSON, which any database can take."""

import io
import os
import tarfile
import tempfile
from base64 import b64decode
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby, islice
from pathlib import Path
from typing import IO, Any, cast

import msgspec
from django.apps import apps
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import BinaryField, DateField
from tqdm import tqdm

from collection.core.files import digests_of
from collection.core.models import StoredFile, User
from handwriting.errors import InputError
from warraq.oversight.erasure import erase_again, register

MANIFEST, ROWS, ERASURES = "manifest.json", "rows.jsonl", "erasures.txt"
SNAPSHOTS = 5  # that are tried, while files that one names are being deleted
BATCH = 200  # rows
_NOT_KEPT = ("auth", "contenttypes", "sessions")


def write_backup(target: Path) -> tuple[int, int]:
    """The rows and the files. Those are copied first, so that the snapshot of the rows is followed by little."""
    draft, copied = target.with_name(f"{target.name}.part"), set[str]()
    try:
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
            with tarfile.open(fileobj=file, mode="w") as tar:
                _copy_files(tar, list(StoredFile.objects.all()), copied)
                count, stored = _add_rows(tar, copied)
                executor = MigrationExecutor(connection)
                _add(tar, MANIFEST, io.BytesIO(msgspec.json.encode({"migrations": executor.loader.graph.leaf_nodes()})))
                _add(tar, ERASURES, io.BytesIO(register().read_bytes() if register().exists() else b""))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
    return count, stored


def read_backup(source: Path) -> int:
    """Into an installation with no account. Gives the number of scribes who were erased again."""
    if User._meta.db_table in connection.introspection.table_names() and User.objects.values("pk").exists():
        raise InputError("This installation holds a collection already. Restore into an empty one.")
    try:
        with tarfile.open(source, "r:") as tar:
            entries = {entry.name: entry for entry in tar if entry.isfile()}

            def member(name: str) -> IO[bytes]:
                return cast(IO[bytes], tar.extractfile(entries[name]))

            models = _migrated_to(msgspec.json.decode(member(MANIFEST).read())["migrations"])
            with transaction.atomic():
                _load_rows(member(ROWS), models)
                for digest, suffix in tqdm(
                    list(models.get_model("core.StoredFile").objects.values_list("sha256", "suffix")),
                    unit="file",
                    delay=1,
                ):
                    path = StoredFile(sha256=digest, suffix=suffix).path
                    file = File(member(f"files/{path}"))
                    if digests_of(file)[0] != digest:
                        raise InputError("Its file %(path)s is damaged.", path=path)
                    default_storage.save(path, file)
            with register().open("ab") as erasures:
                erasures.write(member(ERASURES).read())
    except (tarfile.TarError, KeyError, msgspec.DecodeError) as error:
        raise InputError("This is not a backup of Warraq's, or it is cut short.") from error
    call_command("migrate", verbosity=0)
    return erase_again()


def _add_rows(tar: tarfile.TarFile, copied: set[str]) -> tuple[int, int]:
    for _ in range(SNAPSHOTS):
        with tempfile.TemporaryFile() as rows:
            with _snapshot():
                count, stored = sum(rows.write(row) > 0 for row in _rows()), list(StoredFile.objects.all())
            if not (missing := _copy_files(tar, stored, copied)):
                _add(tar, ROWS, rows)
                return count, len(stored)
    raise InputError("The stored file %(path)s is missing or changed. Run `warraq verify`.", path=missing[0])


@contextmanager
def _snapshot() -> Iterator[None]:
    """One view of every table, which holds up no writer."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _rows() -> Iterator[bytes]:
    for model in apps.get_models(include_auto_created=True):
        if model._meta.app_label not in _NOT_KEPT:
            for row in model._base_manager.order_by("pk").values().iterator(BATCH):
                yield msgspec.json.encode([model._meta.label, row]) + b"\n"


def _copy_files(tar: tarfile.TarFile, stored: list[StoredFile], copied: set[str]) -> list[str]:
    """Those that are missing or changed."""
    bad = []
    for own in tqdm([own for own in stored if own.path not in copied], unit="file", delay=1):
        try:
            with own.open() as file:
                if digests_of(file)[0] == own.sha256:
                    _add(tar, f"files/{own.path}", cast(IO[bytes], file))
                    copied.add(own.path)
                    continue
        except FileNotFoundError:
            pass
        bad.append(own.path)
    return bad


def _add(tar: tarfile.TarFile, name: str, file: IO[bytes]) -> None:
    entry = tarfile.TarInfo(name)
    entry.size = file.seek(0, io.SEEK_END)
    file.seek(0)
    tar.addfile(entry, file)


def _migrated_to(leaves: list[list[str]]) -> Any:
    """The models as they were when the backup was made, with their tables."""
    executor, targets = MigrationExecutor(connection), [(app, name) for app, name in leaves]
    if not set(targets) <= set(executor.loader.graph.nodes):
        raise InputError("This backup was made by a newer version. Upgrade Warraq first.")
    if any(backwards for _, backwards in executor.migration_plan(targets)):
        executor.migrate([(app, None) for app in executor.loader.migrated_apps])
        executor = MigrationExecutor(connection)
    executor.migrate(targets)
    return executor.loader.project_state(targets).apps


def _load_rows(lines: IO[bytes], models: Any) -> None:
    """Foreign keys are checked only at the end of the transaction, so the order does not matter."""
    models.get_model("core.Job").objects.all().delete()  # an empty site still has its daily chores
    for label, group in groupby(map(msgspec.json.decode, lines), key=lambda pair: pair[0]):
        model = models.get_model(label)
        fields = model._meta.concrete_fields
        readers: dict[str, Any] = {field.attname: field.to_python for field in fields if isinstance(field, DateField)}
        readers |= {field.attname: b64decode for field in fields if isinstance(field, BinaryField)}
        while batch := [row for _, row in islice(group, BATCH)]:
            model._base_manager.bulk_create(
                model(**row | {name: read(row[name]) for name, read in readers.items()}) for row in batch
            )
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(
            no_style(), list(models.get_models(include_auto_created=True))
        ):
            cursor.execute(statement)
