"""Where a collection keeps its data, and the secret that is generated there."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    folder = Path(os.environ.get("WARRAQ_DATA") or user_data_path("warraq", appauthor=False)).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    """Processes that start together all end up with the first one's key, since a link never replaces a file."""
    path = folder / "secret"
    if not path.exists():
        with tempfile.NamedTemporaryFile(dir=folder) as draft:
            draft.write(secrets.token_urlsafe(50).encode())
            draft.flush()
            os.fsync(draft.fileno())
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()
