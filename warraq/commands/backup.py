"""Write every row and file of the collection to one file. The site may go on running.

The file holds personal data and is not encrypted. Only its owner can read it.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from warraq.cli import naming
from warraq.startup import open_database


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")


def run(args: Namespace) -> int:
    open_database(migrate=False)
    from warraq.oversight.backup import write_backup

    with naming(args.file):
        rows, files = write_backup(args.file)
    print(f"Wrote {rows} rows and {files} files to {args.file}")
    return 0
