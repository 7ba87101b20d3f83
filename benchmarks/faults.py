"""Kill each process again and again while pages flow in, and count what came of them.

python -m benchmarks.faults [--pages 500]
"""

import argparse
import tempfile

from tests.support.faults import flow

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pages", type=int, default=500)
    pages = parser.parse_args().pages
    for name, celery in (("PostgreSQL, Redis and Celery", True), ("One command, on SQLite", False)):
        with tempfile.TemporaryDirectory() as folder:
            print(f"{name}: {flow(folder, pages, celery=celery, pause=12)}", flush=True)
