"""Put a backup into an installation that has no account yet. Its database may be of another kind.

Scribes who were erased after the backup was made are erased again, from erasures.txt in WARRAQ_DATA.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from warraq.cli import naming
from warraq.startup import connect


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument(
        "--erasures", type=Path, metavar="FILE", help="the erasures.txt of the installation that was lost"
    )


def run(args: Namespace) -> int:
    connect()
    from warraq.oversight.backup import read_backup
    from warraq.oversight.erasure import register

    if args.erasures:
        with naming(args.erasures), register().open("ab") as file:
            file.write(args.erasures.read_bytes() + b"\n")
    with naming(args.file):
        erased = read_backup(args.file)
    print(f"Restored {args.file}. Scribes erased again: {erased}.")
    return 0
