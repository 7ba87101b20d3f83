"""The model that scores a line's columns."""

from pathlib import Path


class Model:
    """Knows no letters yet, so every script is aligned by widths and gaps."""


def load_model(path: Path | None = None) -> Model:
    return Model()
