"""Kill each process again and again while pages flow in, and count what came of them.

python -m benchmarks.faults [--pages 500] [--disk FOLDER]
"""

import argparse
import tempfile

from tests.support.faults import flow

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pages", type=int, default=500)
    parser.add_argument(
        "--disk", metavar="FOLDER", help="a small file system of its own, which is filled again and again"
    )
    args = parser.parse_args()
    for name, celery in (("PostgreSQL, Redis and Celery", True), ("One command, on SQLite", False)):
        with tempfile.TemporaryDirectory(dir=args.disk) as folder:
            print(f"{name}:", flow(folder, args.pages, celery=celery, pause=12, own_disk=bool(args.disk)), flush=True)
