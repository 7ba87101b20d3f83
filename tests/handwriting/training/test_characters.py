import cv2
import numpy as np

from handwriting.recognise.features import normalised


def simulated(count, seed):
    random, labels = np.random.default_rng(seed), np.arange(count) % 4
    pictures = []
    for label in labels:
        picture = cv2.putText(
            np.zeros((90, 90), np.uint8), "0247"[label], (25, 65), cv2.FONT_HERSHEY_SIMPLEX, 2, 255, 3
        )
        turn = cv2.getRotationMatrix2D((45, 45), random.normal(0, 8), random.uniform(0.6, 1.1))
        pictures.append(normalised(cv2.warpAffine(picture, turn, (90, 90))))
    return np.stack(pictures), labels


def test_each_classifier_learns_turned_digits(torch):
    from handwriting.training.characters import accuracies

    found = accuracies(*simulated(60, 0), *simulated(40, 1))
    assert len(found) == 4 and min(found.values()) >= 90
