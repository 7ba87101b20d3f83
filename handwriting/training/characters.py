"""Three classifiers of isolated letters and digits, and their vote."""

from collections.abc import Callable

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.svm import SVC
from torch import Tensor, nn
from torch.nn import functional

from handwriting.recognise.features import SIDE, Dictionary, Floats
from handwriting.training.fit import descend
from handwriting.training.networks import Layer

ATOMS = 400
BATCH = 64
EPOCHS = 40
DIRECTIONS, PLACES = 12, 6  # of the edges that the SVM sees; places along each side
VIEWS = 8  # shaken copies of a test picture that vote beside it

Labels = NDArray[np.intp]


def accuracies(train: Floats, labels: Labels, test: Floats, truth: Labels, *, seed: int = 0) -> dict[str, float]:
    """In percent, for pictures as `normalised` gives them, and classes from 0."""
    torch.manual_seed(seed)
    softmax, svm, network = (classify(train, labels, test) for classify in (_softmax, _svm, _network))
    vote = np.where(softmax == svm, svm, network)
    found = {"features and softmax": softmax, "SVM": svm, "network": network, "vote of the three": vote}
    return {name: round(100 * float(np.mean(guesses == truth)), 2) for name, guesses in found.items()}


def _softmax(train: Floats, labels: Labels, test: Floats) -> Labels:
    dictionary = Dictionary(train, ATOMS)
    known, unknown = dictionary.features(train), dictionary.features(test)
    mean, spread = known.mean(axis=0), known.std(axis=0) + 0.1
    network = nn.Sequential(nn.Dropout(0.5), nn.Linear(known.shape[1], int(labels.max()) + 1))
    return _fitted(network, (known - mean) / spread, labels, (unknown - mean) / spread, lambda batch: batch, 1e-3)


def _svm(train: Floats, labels: Labels, test: Floats) -> Labels:
    return np.asarray(SVC(C=10).fit(list(map(_edges, train)), labels).predict(list(map(_edges, test))))


def _edges(picture: Floats) -> Floats:
    """How much edge faces each direction around each place."""
    smooth = cv2.GaussianBlur(picture, (0, 0), 0.8)
    strengths, angles = cv2.cartToPolar(cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1))
    turns = (angles / (2 * np.pi) - np.arange(DIRECTIONS)[:, None, None] / DIRECTIONS + 0.5) % 1 - 0.5
    facing = strengths * (1 - DIRECTIONS * np.abs(turns)).clip(0)
    near = np.exp(-(((np.arange(SIDE) - np.linspace(4.5, SIDE - 5.5, PLACES)[:, None]) / 2.8) ** 2))
    return np.sqrt(near @ facing @ near.T, dtype=np.float32).ravel()


def _network(train: Floats, labels: Labels, test: Floats) -> Labels:
    layers = [
        Layer(1, 32, (5, 5), (2, 2)),
        Layer(32, 32),
        nn.MaxPool2d(2),
        Layer(32, 64),
        Layer(64, 64),
        nn.MaxPool2d(2),
    ]
    head = [Layer(64, 96), nn.Flatten(), nn.Dropout(0.3), nn.Linear(96 * (SIDE // 8) ** 2, int(labels.max()) + 1)]
    return _fitted(nn.Sequential(*layers, *head), train[:, None], labels, test[:, None], _shaken, 4e-3)


def _shaken(pictures: Tensor) -> Tensor:
    """Stretched, slanted, moved and bent."""
    moves = torch.eye(2, 3) + torch.randn(len(pictures), 2, 3) * torch.tensor([[0.1, 0.16, 0.05], [0.12, 0.1, 0.05]])
    bends = functional.interpolate(0.06 * torch.randn(len(pictures), 2, 4, 4), (SIDE, SIDE), mode="bicubic")
    grid = functional.affine_grid(moves, list(pictures.shape), False) + bends.permute(0, 2, 3, 1)
    return functional.grid_sample(pictures, grid, align_corners=False)


def _fitted(
    network: nn.Module, train: Floats, labels: Labels, test: Floats, vary: Callable[[Tensor], Tensor], rate: float
) -> Labels:
    inputs, wanted = torch.from_numpy(train), torch.from_numpy(labels).long()

    def loss() -> Tensor:
        batch = torch.randint(len(inputs), (BATCH,))
        return functional.cross_entropy(network(vary(inputs[batch])), wanted[batch], label_smoothing=0.05)

    descend(network, loss, max(EPOCHS * len(train) // BATCH, 100), rate)
    network.eval()

    def votes(part: Tensor) -> Tensor:
        return torch.stack([network(view).softmax(1) for view in (part, *(vary(part) for _ in range(VIEWS)))]).sum(0)

    with torch.no_grad():
        return np.concatenate([votes(part).argmax(1).numpy() for part in torch.from_numpy(test).split(500)])
