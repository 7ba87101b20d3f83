"""Choosing little text that shows much of a script: its PAWs and letter shapes, or its character n-grams."""

import heapq
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache
from itertools import chain
from math import ceil

import regex
from msgspec import Struct

from handwriting.text.joining import joining_type, paws, positions

GRAMS = (1, 2, 3)
FOREIGN = 3  # words: what one in another script costs, since it is hard to copy and shows nothing
LONGEST_WORD = 12  # letters
CURVE_POINTS = 100
ARABIC_LETTERS = "ءآأؤإئابةتثجحخدذرزسشصضطظعغفقكلمنهوىي"

_NO_LETTER = regex.compile(r"[\p{M}\u0640]+")
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
_ARABIC = regex.compile(r"\p{Script=Arabic}")
_CLAUSE = regex.compile(r"[^\p{Terminal_Punctuation}\n]+")
_PLAIN = regex.compile(r"[\p{L}\p{M}\u200c ]+")
_POSITIONS = {"D": ("isolated", "initial", "medial", "final"), "R": ("isolated", "final")}

Units = Callable[[str], tuple[str, ...]]  # of a word


class Choice(Struct):
    chosen: list[int]  # the passages' indices, in their own order
    wanted: int  # units that are common enough to count
    covered: int
    words: int
    curve: list[tuple[int, float]]  # words so far, and the share covered


def is_cursive(text: str) -> bool:
    sample = "".join(_LETTERS.findall(text[:20_000]))
    return len(_ARABIC.findall(sample)) > len(sample) / 2


@lru_cache(maxsize=500_000)
def word_paws(word: str) -> tuple[str, ...]:
    return tuple(paw for paw in paws(_NO_LETTER.sub("", word)) if _ARABIC.match(paw))


@lru_cache(maxsize=500_000)
def word_shapes(word: str) -> tuple[str, ...]:
    """Such as `ب:medial`. A letter of a script that does not join has one shape."""
    word = _NO_LETTER.sub("", word) if _ARABIC.search(word) else word
    return tuple(f"{letter}:{form}" for letter, form in zip(word, positions(word), strict=True) if letter.isalpha())


def word_grams(word: str) -> tuple[str, ...]:
    return tuple(run[at : at + n] for run in _LETTERS.findall(word) for n in GRAMS for at in range(len(run) - n + 1))


def arabic_shapes() -> set[str]:
    """Unicode lets alef maksura join onwards, but Arabic never does so."""
    kinds = {letter: "R" if letter == "ى" else joining_type(letter) for letter in ARABIC_LETTERS}
    return {f"{letter}:{form}" for letter, kind in kinds.items() for form in _POSITIONS.get(kind, ("isolated",))}


def choose_for_coverage(
    passages: Sequence[str], *, target: float = 0.98, floor: int = 2, already: Iterable[str] = ()
) -> Choice:
    """The passages that cover `target` of the units that occur `floor` times or more, given the text `already` there.

    In Arabic script the units are PAWs, and every letter shape that the passages have is covered besides.
    """
    cursive = is_cursive(" ".join(passages[:: len(passages) // 200 + 1]))
    split = [passage.split() for passage in passages]
    counts = Counter(chain.from_iterable(split))
    units_of: Units = word_paws if cursive else word_grams
    units = {word: units_of(word) for word in counts}
    frequency: Counter[str] = Counter()
    for word, count in counts.items():
        for unit in units[word]:
            frequency[unit] += count
    wanted = {unit for unit, count in frequency.items() if count >= floor}
    had = {word for text in already for word in text.split()}
    done = wanted.intersection(chain.from_iterable(map(units_of, had)))
    foreign = {word for word in counts if cursive and not units[word] and _LETTERS.search(word)}
    costs = [len(words) + (FOREIGN - 1) * len(foreign.intersection(words)) for words in split]
    open_ = wanted - done
    sets = [open_.intersection(chain.from_iterable(map(units.__getitem__, words))) for words in split]
    order = _cover(sets, costs, ceil(target * len(wanted)) - len(done))
    if cursive:
        shown = set(chain.from_iterable(map(word_shapes, had.union(*(split[index] for index in order)))))
        rare = {word: own for word in counts if units[word] and (own := set(word_shapes(word)) - shown)}
        lacking = [set().union(*(rare[word] for word in rare.keys() & words)) for words in split]
        order += _cover(lacking, costs, len(set().union(*rare.values())))
    curve, words = [(0, len(done) / max(len(wanted), 1))], 0
    for index in order:
        done |= sets[index]
        curve.append((words := words + len(split[index]), len(done) / max(len(wanted), 1)))
    return Choice(
        sorted(order), len(wanted), len(done), words, [*curve[: -1 : len(curve) // CURVE_POINTS + 1], curve[-1]]
    )


def covering_paragraph(texts: Iterable[str], shapes: Collection[str] = ()) -> str:
    """A few of the texts' clauses that show `shapes`, or else every shape that the texts have."""
    found = (" ".join(clause.split()) for text in texts for clause in _CLAUSE.findall(text))
    clauses = [clause for clause in dict.fromkeys(found) if _PLAIN.fullmatch(clause)]
    cursive = is_cursive(" ".join(clauses[:200]))
    clauses = [clause for clause in clauses if not cursive or all(map(_is_plain, clause.split()))]
    sets = [set(chain.from_iterable(map(word_shapes, clause.split()))) for clause in clauses]
    sets = [own.intersection(shapes) for own in sets] if shapes else sets
    # A word alone reads badly, so each clause costs a little more than its letters.
    chosen = _cover(sets, [len(clause) + 10 for clause in clauses], len(set().union(*sets)))
    return ("، " if cursive else ", ").join(clauses[index] for index in sorted(chosen)) + "." * bool(chosen)


def _is_plain(word: str) -> bool:
    """Of Arabic script, and not several words that lost their spaces."""
    return bool(word_paws(word)) and len(word) <= LONGEST_WORD


def _cover(sets: Sequence[set[str]], costs: Sequence[int], needed: int) -> list[int]:
    """Greedily by new units a word, in the order taken. Those that later ones made needless are then let go."""
    heap = [(-len(own) / cost, index) for index, (own, cost) in enumerate(zip(sets, costs, strict=True)) if own]
    heapq.heapify(heap)
    covered: Counter[str] = Counter()
    order = []
    while heap and len(covered) < needed:
        _, index = heapq.heappop(heap)
        gain = sum(unit not in covered for unit in sets[index]) / costs[index]
        if gain and heap and -gain > heap[0][0]:  # a gain only falls, so one that is still the best needs no rival's
            heapq.heappush(heap, (-gain, index))
        elif gain:
            covered.update(sets[index])
            order.append(index)
    spare, dropped = len(covered) - needed, set()
    for index in sorted(order, key=lambda index: sum(covered[unit] == 1 for unit in sets[index]) / costs[index]):
        if (alone := sum(covered[unit] == 1 for unit in sets[index])) <= spare:
            covered.subtract(sets[index])
            spare -= alone
            dropped.add(index)
    return [index for index in order if index not in dropped]
