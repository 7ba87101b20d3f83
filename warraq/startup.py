"""Starting Django, for the commands that need it."""

import os

from warraq.cli import CommandError


def start_django() -> None:
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "warraq.settings"
    try:
        django.setup()
    except OSError as error:
        raise CommandError(f"cannot use {error.filename}: {error.strerror}. Set WARRAQ_DATA to a folder.") from error


def connect() -> None:
    start_django()
    from django.db import OperationalError, connection

    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise CommandError(f"cannot open the database: {str(error).strip()}") from error


def open_database(*, migrate: bool) -> None:
    """Start Django, with a database that is reachable and up to date."""
    connect()
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        if not migrate:
            raise CommandError("the database is empty or out of date. Check WARRAQ_DATA, or run `warraq serve` first.")
        call_command("migrate", verbosity=0)


def share_cores() -> None:
    """For a worker. Each core has one, so threads would only contend, and the web server goes first."""
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
    if hasattr(os, "nice"):
        os.nice(5)


def need_broker() -> None:
    if not os.environ.get("REDIS_URL"):
        raise CommandError("REDIS_URL is not set. Without a broker, `warraq serve` runs the jobs itself.")
