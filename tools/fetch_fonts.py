"""Fetch the open fonts that the simulator writes with when the shipped models are trained. Needs npm.

python tools/fetch_fonts.py DIR
"""

import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from fontTools.ttLib import TTFont


def fetch(folder: Path) -> None:
    for row in (Path(__file__).parent / "fonts.txt").read_text().splitlines():
        if row.startswith("#"):
            continue
        script, family, version, shares = row.split()
        (folder / script).mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as work:
            subprocess.run(["npm", "pack", "-s", f"@fontsource/{family}@{version}"], cwd=work, check=True)
            with tarfile.open(next(Path(work).iterdir())) as package:
                font = TTFont(package.extractfile(f"package/files/{family}-{script}-400-normal.woff"))
                font.flavor = None
                font.save(folder / script / f"{family}.{shares}.ttf")


if __name__ == "__main__":
    fetch(Path(sys.argv[1]))
