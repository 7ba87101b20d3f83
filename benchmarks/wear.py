"""How many worn sheets are matched to their serials with no person, and how exactly they are straightened.

python benchmarks/wear.py [--sheets 1000] [--seed 0]
"""

import argparse
import random
import time
from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from handwriting.errors import InputError
from handwriting.forms.codes import clean_serial
from handwriting.forms.kit import KitPage
from handwriting.forms.layout import MM_PER_INCH, Layout, writing_layout
from handwriting.scans.codes import one_page, read_codes
from handwriting.scans.decode import Scan
from handwriting.scans.register import Registration, register
from handwriting.scans.resample import Grey, project
from handwriting.simulate.sheet import blank_sheet, fill_sheet
from handwriting.simulate.wear import Worn, mishandled, photographed
from handwriting.text.prompts import prompt_from_text

DPI = 300
PHOTOS = 0.3  # the share of sheets that are photographed; the rest go through a feeder
PROMPT = prompt_from_text("جلس الوراق في دكانه ينسخ كتابا قديما\nثم وضع القلم ونظر إلى السوق\n" * 10)
LAYOUTS = [writing_layout(paper, lined=lined) for paper in ("a4", "letter") for lined in (False, True)]


@dataclass
class Outcome:
    groups: list[str]
    seconds: float
    wrong: bool = False
    error: float | None = None  # mm, at the worst corner of the writing area; None if the sheet was not matched


@cache
def handwritten(index: int) -> Grey:
    """The writing alone, drawn once for each layout, since it only has to be in the way."""
    page = KitPage(PROMPT, serial_from(random.Random(index)), LAYOUTS[index])
    filled = fill_sheet(page, seed=index, dpi=DPI).grey
    return np.where(filled < blank_sheet(page, DPI), filled, np.uint8(255))


def serial_from(chance: random.Random) -> str:
    while not (serial := clean_serial("".join(chance.choices("0123456789ACDEFGHJKMNPQRTVWXY", k=10)))):
        pass
    return serial


def registration_error(registration: Registration, worn: Worn, layout: Layout) -> float:
    assert registration.dpi
    true = np.array(layout.areas[0].box.quad)
    found = project(np.array(registration.matrix) @ worn.matrix, true * DPI / MM_PER_INCH)
    return float(np.linalg.norm(found * MM_PER_INCH / registration.dpi - true, axis=1).max())


def trial(seed: int) -> Outcome:
    chance = random.Random(seed)
    index = chance.randrange(len(LAYOUTS))
    page = KitPage(PROMPT, serial_from(chance), LAYOUTS[index], "Wear benchmark", "pen, normal speed")
    wear = photographed if chance.random() < PHOTOS else mishandled
    worn = wear(np.minimum(blank_sheet(page, DPI), handwritten(index)), dpi=DPI, seed=seed)
    start = time.process_time()
    codes = read_codes(worn.grey)
    groups = ["all", wear.__name__, *worn.mishaps, f"codes read: {len(codes)}"]
    try:
        payload, registration = one_page(codes), register(Scan(worn.grey, None), codes, page.layout)
    except InputError:
        return Outcome(groups, time.process_time() - start)
    seconds = time.process_time() - start
    if not payload or payload.serial != page.serial:
        return Outcome(groups, seconds, wrong=True)
    return Outcome(groups, seconds, error=registration_error(registration, worn, page.layout))


def report(outcomes: list[Outcome]) -> None:
    groups = defaultdict(list)
    for outcome in outcomes:
        for group in outcome.groups:
            groups[group].append(outcome)
    print("| wear | sheets | matched | wrong | error in mm: median | 95th centile | worst | CPU ms |")
    print("|---" * 8 + "|")
    for name, members in sorted(groups.items(), key=lambda group: (group[0] != "all", group[0])):
        errors = [member.error for member in members if member.error is not None]
        spread = " | ".join(f"{np.percentile(errors, centile):.2f}" if errors else "" for centile in (50, 95, 100))
        print(
            f"| {name} | {len(members)} | {len(errors) / len(members):.1%} | {sum(m.wrong for m in members)} "
            f"| {spread} | {1000 * np.mean([member.seconds for member in members]):.0f} |"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sheets", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0, help="that of the first sheet")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    report([trial(args.seed + number) for number in range(args.sheets)])
