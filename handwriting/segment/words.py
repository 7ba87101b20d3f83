"""From the chances of a line's states to its words: which ink is whose, and how sure that is."""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from handwriting.page import Status
from handwriting.segment.alphabet import SCRIBBLE, SPACE
from handwriting.segment.chain import ADDED, GAP, LETTER, Chain, Chances
from handwriting.segment.evidence import UNLEARNED, Evidence
from handwriting.segment.order import BETWEEN_WORDS, by_writing_order
from handwriting.segment.pixels import Pixels, ranked
from handwriting.segment.spelling import Spelled

NEAREST = 0.03  # the vote that ink in a gap gives to the nearest word
PLAIN = 0.85  # a frame is plainly a word's if its chance is higher
CUT_FRAMES = 3  # a piece is cut if this many frames of it are plainly another word's...
CUT_SHARE = 0.22  # ...and hold this share of that word's ink
SQUEEZED = 2.5  # frames: a letter that got fewer was not really found
WIDEST_LETTER = 14  # frames
CROSSED_OUT = 0.5  # the average chance of a scribble, over a word that is crossed out

_NO_INK = Pixels.at(*np.zeros((3, 0)))


@dataclass
class ReadWord:
    spelled: Spelled | None
    frames: NDArray[np.intp]
    chances: Chances  # that each frame of the line is its own
    place: int = 0
    status: Status = Status.EXTRA
    fit: float | None = None  # the logarithm, for each frame, of its letters' odds over those of any word
    gains: Chances = field(default_factory=lambda: np.zeros(0))  # that logarithm, summed for each half of a letter
    inked: Chances = field(default_factory=lambda: np.zeros(0))  # the frames of ink that each of those sums is over
    edges: NDArray[np.float64] = field(default_factory=lambda: np.zeros(0))  # frames at which its letters start and end
    ink: Pixels = field(default_factory=lambda: _NO_INK)
    disputed: float = 0.0  # the ink that it may have won or lost wrongly along the line, as a share of its own
    unmet: int = 0  # the marks that its letters need and that were not found
    spare: int = 0  # its pixels in marks that none of its letters needs
    cut: bool = False  # whether it shares a piece of ink with a neighbour

    def for_each_frame(self, gain: float) -> float:
        """Drawn towards zero, since a short word says little."""
        return float(gain / (self.inked.sum() + 4))

    def give(self, piece: int, taker: ReadWord) -> None:
        """Unless it is all the ink that this word has."""
        if taker is not self and not (own := self.ink.pieces == piece).all():
            taker.ink, self.ink = Pixels.joined([taker.ink, self.ink[own]]), self.ink[~own]


def prompted_words(
    evidence: Evidence, chain: Chain, odds: Chances, chances: Chances, tokens: list[Spelled]
) -> list[ReadWord]:
    """Each frame goes to the median of its places, which never moves back along the line."""
    starts = np.flatnonzero(np.diff(chain.kinds, prepend=-1))
    groups = np.add.reduceat(chances, starts, axis=1)  # a gap, what is added, a token, and so on
    middles = (groups.cumsum(axis=1) >= 0.5).argmax(axis=1)
    median = np.maximum.accumulate(chain.places[starts[middles]])
    every = np.arange(len(evidence))
    firsts = np.flatnonzero(np.diff(median, prepend=-1)).tolist()
    spent, gains, inked = _by_state(evidence, chain, odds, chances, median)
    group_of = 3 * (median // 2 - chain.window.start)
    added = groups[every, group_of + ADDED] > groups[every, group_of + GAP]
    words = []
    for first, stop in pairwise([*firsts, len(every)]):
        place, group = int(median[first]), group_of[first]
        if place % 2:
            token, states = tokens[place // 2], slice(starts[group + LETTER], starts[group + LETTER + 1])
            words.append(word := ReadWord(token, every[first:stop], groups[:, group + LETTER], place, Status.OK))
            word.edges = spent[states.start - 1 : states.stop : 2] + (first - spent[states.start - 1])
            if token.is_word and UNLEARNED not in token.classes:
                word.gains, word.inked = gains[states], inked[states]
                word.fit = word.for_each_frame(word.gains.sum())
        elif added[first:stop].any():
            for run in _runs(added & (median == place)):
                near = (every >= run[0] - 2) & (every <= run[-1] + 2)
                words.append(ReadWord(None, run, groups[:, group + ADDED] * near, place))
    # To the chain, a line that the prompt lacks is cheapest as one long word.
    return _with_ink(evidence, words) if any(word.spelled for word in words) else unprompted_words(evidence)


def unprompted_words(evidence: Evidence) -> list[ReadWord]:
    """Words end where the network sees a space."""
    written = 1 - evidence.chances[:, SPACE].astype(np.float64)
    words = []
    for run in _runs(written > 0.35):
        if len(run) > 2:
            words.append(ReadWord(None, run, np.bincount(run, written[run], len(written)).astype(float)))
    return _with_ink(evidence, words)


def _runs(flags: NDArray[np.bool_]) -> list[NDArray[np.intp]]:
    return [np.arange(*run) for run in np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)]


def _by_state(
    evidence: Evidence, chain: Chain, odds: Chances, chances: Chances, places: NDArray[np.intp]
) -> tuple[Chances, Chances, Chances]:
    """Each frame is shared among the states of its place. For each: the frames up to it, its gain, and its ink."""
    firsts, stops = chain.places.searchsorted(places), chain.places.searchsorted(places, "right")
    counts = (stops - firsts) * (places % 2)
    frames = np.repeat(np.arange(len(places)), counts)
    states = np.arange(len(frames)) + (stops - counts.cumsum()).take(frames)
    shares = chances[frames, states]
    shares /= np.bincount(frames, shares).take(frames) + 1e-300
    inked = shares * (1 - evidence.chances[frames, SPACE])
    gains = inked * np.log(odds[frames, states] / evidence.any_word.take(frames) + 1e-300)
    spent, gains, inked = (np.bincount(states, own, len(chain.places)).astype(float) for own in (shares, gains, inked))
    return spent.cumsum(), gains, inked


def _with_ink(evidence: Evidence, words: list[ReadWord]) -> list[ReadWord]:
    """Each piece of ink goes to the word that most of it votes for. Words that get none are dropped."""
    line, length = evidence.line, len(evidence)
    words = words or [ReadWord(None, np.arange(length), np.full(length, 0.5))]
    bounds = [(before.frames[-1] + after.frames[0]) / 2 for before, after in pairwise(words)]
    nearest = np.searchsorted(bounds, np.arange(length))
    chances = np.column_stack([word.chances for word in words])
    chances[np.arange(length), nearest] += NEAREST
    pieces = ranked(line.pixels.pieces)
    inked = np.bincount(pieces * length + evidence.anchors, minlength=(pieces.max() + 1) * length).reshape(-1, length)
    votes = inked @ chances
    shares = votes / votes.sum(axis=1, keepdims=True)
    if line.strokes:
        shares = by_writing_order(shares, line.pixels, pieces, BETWEEN_WORDS)
    winners = shares.argmax(axis=1)
    plain = (chances > PLAIN).astype(float)
    held = inked @ plain
    claims = ((inked > 1) @ plain >= CUT_FRAMES) & (held >= CUT_SHARE * held.sum(axis=0))
    for index in set(range(len(words))) - set(winners.tolist()):  # a word with no piece touches its neighbour
        claims[:, index] |= held[:, index] > 0.3 * held[:, index].sum()
    # The tail of a long word is no word of its own: a piece that a token claims is never an added word's.
    added = np.array([word.spelled is None for word in words])
    claims[:, added] = False
    winners = np.where(added[winners] & claims.any(axis=1), (claims * votes).argmax(axis=1), winners)
    claims[np.arange(len(winners)), winners] = True
    owners, cut = winners.take(pieces), claims.sum(axis=1) > 1
    if cut.any() and not line.strokes:
        owners = np.where(claims[pieces, nearest[evidence.anchors]], nearest[evidence.anchors], owners)
    won = winners[:, None] == np.arange(len(words))
    disputed = (inked.sum(axis=1) * ~cut) @ np.abs(won - shares)
    shared = claims[cut].any(axis=0).tolist()
    for index, (word, ink) in enumerate(zip(words, line.pixels.shared_out(owners, len(words)), strict=True)):
        word.ink, word.disputed, word.cut = ink, disputed[index] / max(len(ink), 1), shared[index]
        if word.spelled is None and evidence.chances[word.frames, SCRIBBLE].mean() > CROSSED_OUT:
            word.status = Status.ERASED
    return _without_flourishes([word for word in words if word.ink])


def _without_flourishes(words: list[ReadWord]) -> list[ReadWord]:
    kept = words[:1]
    for word in words[1:]:
        before = kept[-1]
        if before.spelled and word.status is Status.EXTRA and _ends(before, word):
            before.ink, before.cut = Pixels.joined([before.ink, word.ink]), True
        else:
            kept.append(word)
    return kept


def _ends(word: ReadWord, added: ReadWord) -> bool:
    """Whether writing that the prompt lacks runs on from a word with no gap, or is its last letter, set apart."""
    lacking = word.fit is not None and word.edges[-1] - word.edges[-2] < SQUEEZED
    return _overlap(word.ink, added.ink) > 0 or bool(lacking and len(added.frames) <= WIDEST_LETTER)


def _overlap(one: Pixels, other: Pixels) -> int:
    return int(min(one.xs.max(), other.xs.max()) - max(one.xs.min(), other.xs.min()))
