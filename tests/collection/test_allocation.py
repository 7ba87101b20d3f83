import random
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from collection.kits.allocation import Allocator, Mixer, Person, Target

SHARES = [{"pen": 0.9, "pencil": 0.1}, {"unlined": 0.75, "lined": 0.25}, {"normal": 0.9, "fast": 0.05, "careful": 0.05}]


@st.composite
def plans(draw):
    copies, scribes, unexposed = draw(st.integers(1, 4)), draw(st.integers(4, 9)), draw(st.integers(0, 3))
    return {
        "train": Target(copies, draw(st.integers(9, 40)), scribes),
        "dev": Target(
            draw(st.integers(1, 2)), draw(st.integers(8, 15)), unexposed + draw(st.integers(2, 4)), unexposed
        ),
        "eval": Target(1, 0),
    }


@given(plans(), st.integers(), st.booleans())
def test_whatever_the_order_and_whoever_drops_out_the_plan_is_met_and_nothing_leaks(targets, seed, dropouts):
    chance = random.Random(seed)
    pages = {
        name: [1000 * n + page for page in range(target.pages + 3)] for n, (name, target) in enumerate(targets.items())
    }
    people, history = {scribe: Person(unexposed=scribe % 3 == 0) for scribe in range(30)}, []
    for turn in range(400):
        allocator, before = Allocator(targets, pages, people, history), len(history)
        for scribe in chance.sample(sorted(people), len(people)):
            if people[scribe].present:
                history += [(scribe, *taken, True) for taken in allocator.take(scribe, chance.randint(1, 6))]
        if dropouts and turn < 3:
            gone = chance.choice(history)[0]
            people[gone] = people[gone]._replace(present=False)
            history = [(*row[:3], row[3] and (row[0] != gone or chance.random() < 0.3)) for row in history]
        elif len(history) == before:
            break
    assert len({row[:2] for row in history}) == len(history)
    assert not [row for row in history if row[2] == "train" and people[row[0]].unexposed]
    for name in ("train", "dev"):
        target, rows = targets[name], [row for row in history if row[2] == name and row[3]]
        assert Counter(Counter(row[1] for row in rows).values()) == {target.copies: target.pages}
        scribes = {row[0] for row in rows}
        if not dropouts:
            assert (len(scribes), sum(people[own].unexposed for own in scribes)) == (
                target.scribes,
                target.unexposed or 0,
            )
            assert {own for own in scribes if not people[own].unexposed} <= {
                row[0] for row in history if row[2] == "train"
            }


@given(st.integers(), st.floats(0, 0.4))
def test_the_conditions_of_500_pages_are_within_a_point_though_scribes_drop_out(seed, dropping):
    chance, accepted = random.Random(seed), Counter()
    while accepted.total() < 500:
        mixer = Mixer(SHARES, accepted)
        for kit in [[mixer.next() for _ in range(chance.randint(1, 15))] for _ in range(20)]:
            accepted.update(kit if chance.random() > dropping else kit[: chance.randrange(len(kit))])
    for value, share in (SHARES[0] | SHARES[1] | SHARES[2]).items():
        assert abs(sum(count for cell, count in accepted.items() if value in cell) / accepted.total() - share) <= 0.01


def test_conditions_are_mixed_independently_and_a_share_of_nothing_is_never_given():
    mixer = Mixer(SHARES, {})
    cells = Counter(mixer.next() for _ in range(4000))
    assert abs(cells["pencil", "lined", "normal"] - 4000 * 0.1 * 0.25 * 0.9) < 12
    mixer = Mixer([{"pen": 1, "pencil": 0}], {("pencil",): 5})
    assert {mixer.next() for _ in range(20)} == {("pen",)} and mixer.next(["pencil"]) == ("pencil",)
