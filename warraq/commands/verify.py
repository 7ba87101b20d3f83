"""Read every stored file, and list those that are missing, changed, or named by no row."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from tqdm import tqdm

from warraq.startup import open_database


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--delete-orphans", action="store_true", help="delete the files that no row has named for an hour"
    )


def run(args: Namespace) -> int:
    open_database(migrate=False)
    from django.core.files.storage import default_storage
    from django.utils import timezone

    from collection.core.files import UNCLAIMED, forget, unnamed_files
    from collection.core.models import StoredFile

    present, rows = set(_paths(default_storage)), list(StoredFile.objects.all())
    with ThreadPoolExecutor(4) as pool:
        faults = list(zip(rows, tqdm(pool.map(_fault, rows), total=len(rows), unit="file", delay=1), strict=True))
    # The site may be running: what has just been deleted is not missing, and what has just come is no orphan.
    problems = [
        f"{fault}: {row.path}" for row, fault in faults if fault and StoredFile.objects.filter(pk=row.pk).exists()
    ]
    since, unnamed = timezone.now() - UNCLAIMED, list(unnamed_files())
    strays = [
        path
        for path in sorted(present - {row.path for row in rows})
        if default_storage.exists(path) and default_storage.get_modified_time(path) < since
    ]
    if args.delete_orphans:
        forget(row.pk for row in unnamed)
        for path in strays:
            default_storage.delete(path)
    else:
        problems += [f"orphaned: {path}" for path in (*strays, *(row.path for row in unnamed))]
    print(*problems, f"Files checked: {len(rows)}. Problems: {len(problems)}.", sep="\n")
    return int(bool(problems))


def _fault(row: Any) -> str:
    from collection.core.files import digests_of

    try:
        with row.open() as file:
            return "changed" * (digests_of(file)[0] != row.sha256)
    except OSError:
        return "missing"


def _paths(storage: Any, folder: str = "") -> Iterator[str]:
    try:
        folders, files = storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (folder + name for name in files)
    for name in folders:
        yield from _paths(storage, f"{folder}{name}/")
