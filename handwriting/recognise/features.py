"""Features of isolated characters that are learned with no labels: a dictionary of whitened patches, by k-means."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Floats = NDArray[np.float32]

SIDE = 32  # pixels
SPREAD = 6.5  # pixels: the standard deviation of the ink along its longer axis
PATCH, STRIDE, POOLS = 8, 2, 3
PATCHES = 60_000  # to learn from


def normalised(ink: NDArray[np.generic]) -> Floats:
    """A picture with ink above 0, centred and sized in a square of SIDE, with 1 on ink."""
    left, top, width, height = cv2.boundingRect((np.asarray(ink, np.float32) > 0).view(np.uint8))
    picture = np.zeros((SIDE, SIDE), np.float32)
    if width:
        cut, scale = ink[top : top + height, left : left + width].astype(np.float32), (SIDE - 6) / max(width, height)
        across, down = max(round(width * scale), 1), max(round(height * scale), 1)
        sized = cv2.resize(cut, (across, down), interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
        picture[(SIDE - down) // 2 :, (SIDE - across) // 2 :][:down, :across] = sized / sized.max()
        picture = _by_moments(picture)
    return picture


def _by_moments(picture: Floats) -> Floats:
    """Placed and sized by the mass of its ink, which one long tail hardly moves. A narrow shape is widened halfway."""
    moments = cv2.moments(picture)
    centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
    spreads = np.sqrt(np.abs([moments["mu20"], moments["mu02"]]) / moments["m00"]) + 0.3
    steps = np.sqrt(spreads * spreads.max()) / SPREAD
    sources = np.column_stack([np.diag(steps), centre - steps * (SIDE - 1) / 2])
    moved = cv2.warpAffine(picture, sources, (SIDE, SIDE), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    return np.asarray(moved, np.float32)


class Dictionary:
    def __init__(self, pictures: Sequence[Floats] | Floats, size: int, seed: int = 0, patches: int = PATCHES) -> None:
        random = np.random.default_rng(seed)
        some = np.asarray(pictures)[random.permutation(len(pictures))[: patches // 40]]
        sample = _patches(some).reshape(-1, PATCH**2)
        sample = random.permutation(sample[np.abs(sample).sum(axis=1) > 0] if sample.any() else sample)[:patches]
        values, vectors = np.linalg.eigh(sample.T @ sample / len(sample))
        whitening = (vectors / np.sqrt(values + 0.1)) @ vectors.T
        sample, atoms = sample @ whitening, random.standard_normal((size, PATCH**2), np.float32)
        for _ in range(10):  # spherical k-means
            atoms /= np.linalg.norm(atoms, axis=1, keepdims=True)
            likeness = sample @ atoms.T
            atoms += np.where(likeness == likeness.max(axis=1, keepdims=True), likeness, 0).T @ sample
        self._filters = (whitening @ (atoms / np.linalg.norm(atoms, axis=1, keepdims=True)).T).astype(np.float32)

    def features(self, pictures: Sequence[Floats] | Floats) -> Floats:
        """How strongly each atom shows in each ninth of each picture."""
        count = (SIDE - PATCH) // STRIDE + 1
        centres = (np.arange(POOLS) + 0.5) * count / POOLS - 0.5
        weights = np.exp(-(((np.arange(count) - centres[:, None]) / 3) ** 2))
        pooling = np.kron(weights, weights).astype(np.float32)
        parts = np.array_split(np.asarray(pictures), len(pictures) // 100 + 1)
        pooled = [pooling @ np.maximum(_patches(part) @ self._filters - 0.5, 0) for part in parts]
        return np.sqrt(np.concatenate(pooled).reshape(len(pictures), -1))


def oddness(pictures: Sequence[Floats]) -> Floats:
    """How far each lies from its nearest fellows: there may be several right ways to write one letter."""
    if len(pictures) < 3:
        return np.zeros(len(pictures), np.float32)
    features = Dictionary(pictures, 32, patches=4000).features(pictures)
    features /= np.linalg.norm(features, axis=1, keepdims=True) + 1e-9
    return np.asarray(
        1 - np.sort(features @ features.T)[:, -max(len(pictures) // 4, 2) - 1 : -1].mean(axis=1), np.float32
    )


def _patches(pictures: Floats) -> Floats:
    windows = sliding_window_view(pictures, (PATCH, PATCH), axis=(1, 2))[:, ::STRIDE, ::STRIDE]
    flat = windows.reshape(len(pictures), -1, PATCH**2)
    flat = flat - flat.mean(axis=2, keepdims=True)
    return np.asarray(flat / np.sqrt(flat.var(axis=2, keepdims=True) + 0.02), np.float32)
