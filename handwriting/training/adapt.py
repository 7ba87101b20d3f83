"""Adapt the letter network to line images with their text, and no word labels.

Each round aligns the lines with the model so far, and trains on that alignment. Letters that the model has never seen
start from their widths and the gaps between words.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
import torch
from numpy.random import Generator
from tqdm import tqdm

from handwriting.errors import InputError
from handwriting.page import Prompt
from handwriting.scans.resample import Grey
from handwriting.segment.alphabet import Alphabet, letter_forms
from handwriting.segment.chain import ADDED, Chain
from handwriting.segment.evidence import weigh
from handwriting.segment.model import Model
from handwriting.segment.paper import line_ink
from handwriting.segment.posteriors import posteriors
from handwriting.segment.spelling import spell
from handwriting.segment.strips import LineInk
from handwriting.text.prompts import prompt_from_text
from handwriting.training.fit import fit_letters
from handwriting.training.hands import Hands
from handwriting.training.lines import UNLABELLED, LineSample, line_sample
from handwriting.training.networks import LetterNetwork, load_weights

ROUNDS = 4
RATE = 1e-3
MOST_LETTERS = 400  # in a line
MOST_FORMS = 1500  # the commonest new letter forms that get classes of their own
SAMPLES_A_STEP = 8  # shaken copies are made until there are this many for each step of a round
REHEARSAL = 0.25  # simulated lines for each real one, so that what was known is not forgotten
MISMATCH = 0.4  # a line with more than this share of its frames outside its text has the wrong text


@dataclass
class Example:
    ink: LineInk
    prompt: Prompt


def example(grey: Grey, text: str) -> Example:
    if len(text) > MOST_LETTERS:
        raise InputError("The text is over %(limit)s characters, which is more than one line.", limit=MOST_LETTERS)
    if (ink := line_ink(grey)) is None:
        raise InputError("No writing was found in this image.")
    return Example(ink, prompt_from_text(text))


def adapt(model: Model, examples: Sequence[Example], *, steps: int, seed: int) -> bytes:
    random = np.random.default_rng(seed)
    torch.manual_seed(seed)
    forms = Counter(
        form for one in examples for token in one.prompt.tokens for form in letter_forms(token.text) if form
    )
    new = [form for form, _ in forms.most_common() if model.alphabet.left_half(form) is None][:MOST_FORMS]
    alphabet = Alphabet(model.alphabet.forms + new)
    network, hands = LetterNetwork(len(alphabet)), Hands.bundled()
    load_weights(network, model.data)
    steps = max(steps // ROUNDS, 2)
    for number in range(1, ROUNDS + 1):
        turns = np.resize(random.permutation(len(examples)), SAMPLES_A_STEP * steps).tolist()
        aligned = (
            _labelled(examples[turn], model, alphabet, random) for turn in tqdm(turns, f"Round {number} of {ROUNDS}")
        )
        samples = [sample for sample in aligned if sample]
        if not samples:
            raise InputError(
                "No image could be aligned with its text. Check that each row has the text of its own file."
            )
        samples += [line_sample(hands, alphabet, random) for _ in range(int(REHEARSAL * len(samples)))]
        model = Model(fit_letters(network, alphabet, samples, steps, RATE, random))
    return model.data


def _labelled(one: Example, model: Model, alphabet: Alphabet, random: Generator) -> LineSample | None:
    tokens = spell(one.prompt, model.alphabet)
    slanted = (one.ink.xs + random.normal(0, 0.12) * one.ink.offsets).astype(np.int32)
    ink = LineInk(replace(one.ink.pixels, xs=slanted))
    letters = sum(len(token.letters) + 1 for token in tokens) * np.exp(random.normal(0, 0.1))
    evidence = weigh([ink], round(letters), model)[0].turned(one.prompt.direction)
    everything = range(len(tokens))
    chain = Chain(tokens, everything)
    states = posteriors([chain], [chain.odds(evidence)], tokens)[0].argmax(axis=1)
    if np.mean(chain.kinds[states] == ADDED) > MISMATCH:
        return None
    classes = Chain(spell(one.prompt, alphabet), everything).classes[states][:: -1 if evidence.backwards else 1]
    image = evidence.strip.image
    # Where each letter's ink lies is not known, so the model keeps to what it thought before.
    shifts = model.read(image)[1]
    shifts[cv2.resize(image, shifts.shape[::-1], interpolation=cv2.INTER_AREA) < 0.05] = np.nan
    classes = np.where(classes < 0, UNLABELLED, classes).astype(np.int16)
    return LineSample((image * 255).astype(np.uint8), classes, shifts.astype(np.float16))
