"""The `warraq` command. Only the command that is asked for is imported, so that each starts quickly."""

import argparse
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

from handwriting.errors import InputError

COMMANDS = {
    "demo": "build a sample campaign and serve it",
    "serve": "serve the site, with its own workers unless REDIS_URL is set",
    "worker": "run a Celery worker",
    "scheduler": "hand overdue jobs back to the Celery workers",
    "segment": "find the lines and words of scans or ink, with no database",
    "convert": "convert between ink formats, or between formats of ground truth",
    "push": "upload a folder of scans or ink, and go on where it was cut off",
    "export": "write the latest release to a folder",
    "train": "adapt the aligner's model to line images with their text",
    "recognise": "read scans or ink with a baseline recogniser",
    "score": "give the error rates of recognised or translated text",
    "backup": "write the whole collection to one file, while it runs",
    "restore": "put a backup into an empty installation",
    "verify": "find missing, changed and orphaned files",
    "manage": "run one of Django's own commands, such as changepassword",
}
INTERRUPTED = 130  # the shell's status for Ctrl-C


class CommandError(Exception):
    """Stops a command with a message and no traceback."""


@contextmanager
def naming(name: object) -> Iterator[None]:
    """Turns trouble with a file into a message that names it."""
    try:
        yield
    except InputError as error:
        raise CommandError(f"{name}: {error}") from error
    except OSError as error:
        raise CommandError(f"{name}: {error.strerror}.") from error


def main(argv: Sequence[str] | None = None) -> int:
    # Our matrices are small, and the threads that NumPy would start for them only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    argv = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="warraq", description="Collect handwriting corpora.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        if argv[:1] == [name]:
            module = import_module(f"warraq.commands.{name}")
            command.description = module.__doc__
            module.add_arguments(command)
    args = parser.parse_args(argv)
    try:
        return int(module.run(args))
    except CommandError as error:
        print(f"warraq {args.command}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
