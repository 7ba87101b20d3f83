"""Time the steps of setting a campaign up, at MADCAT's size, over REST on SQLite.

python -m benchmarks.campaign [--shared ../shared]
"""

import argparse
import json
import random
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import pypdfium2

from handwriting.text.coverage import choose_for_coverage, word_paws
from handwriting.text.reading import read_text
from tests.support.rest import Client, first_manager
from tests.support.tools import WARRAQ, environment, eventually, serving


@contextmanager
def timed(step: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(f"| {step} | {time.perf_counter() - start:.1f} |", flush=True)


def shuffled(news: list[str], count: int) -> list[str]:
    """Sentences that all differ, of the news's words and lengths."""
    chance, words = random.Random(0), " ".join(news).split()
    return [" ".join(chance.choices(words, k=len(chance.choice(news).split()))).strip(".") + "." for _ in range(count)]


def coverage(news: list[str]) -> None:
    paws = [[paw for word in sentence.split() for paw in word_paws(word)] for sentence in news]
    wanted = {paw for paw, count in Counter(chain.from_iterable(paws)).items() if count > 1}

    def words_needed(order: list[int]) -> int:
        lacking, words = set(wanted), 0
        for index in order:
            if len(lacking) <= 0.02 * len(wanted):
                break
            lacking, words = lacking.difference(paws[index]), words + len(news[index].split())
        assert len(lacking) <= 0.02 * len(wanted)
        return words

    by_chance = [words_needed(random.Random(seed).sample(range(len(news)), len(news))) for seed in range(5)]
    share = words_needed(list(choose_for_coverage(news).chosen)) / statistics.mean(by_chance)
    print(f"98% of the PAWs of the news take {share:.1%} of the words that a random order needs.\n")


def imported(manager: Client, campaign: Any, sentences: list[str], **options: Any) -> None:
    rows = "\n".join(json.dumps({"text": text, "doc": n // 30}, ensure_ascii=False) for n, text in enumerate(sentences))
    files = {"files": ("news.jsonl", rows.encode())}
    batch = manager.http.post(f"campaigns/{campaign['id']}/import-texts/", files=files, data=options).json()["id"]
    eventually(lambda: manager.get(f"text-imports/{batch}/")["preview"], 600)
    manager.post(f"text-imports/{batch}/confirm/")
    eventually(lambda: manager.get(f"text-imports/{batch}/")["state"] == "saved", 600)


def steps(manager: Client, news: list[str]) -> None:
    print("| step | seconds |\n|---|---|")
    many = shuffled(news, 100_000)
    with timed("Import 100,000 sentences, and choose those that cover 98% of their PAWs"):
        imported(manager, manager.post("campaigns/", name="Covered", slug="covered"), many, coverage=98)
    campaign = manager.post("campaigns/", name="Phase 1", slug="phase1", preset="madcat")
    with timed("Import 16,000 sentences into prompt pages"):
        imported(manager, campaign, many[:16_000])
    form, sites = manager.consent_form(campaign), [manager.post("sites/", name=name) for name in "ABC"]
    for number in range(140):
        scribe = manager.post("scribes/", site=sites[number % 3]["id"], name=f"Simulated {number * 7919}", age=30)
        manager.post("consents/", scribe=scribe["id"], form=form["id"], uses=["research"])
        manager.post(f"scribes/{scribe['id']}/screen/", screening="passed")
    with timed("Assign the phase 1 plan"):
        manager.post(f"campaigns/{campaign['id']}/hold-out/")
        for site in sites * 2:
            manager.post("kits/assign-site/", campaign=campaign["id"], site=site["id"], pages=20, kits=5)
    print(f"| which is {manager.get('assignments/')['count']} assignments | |")
    scribe = manager.post("scribes/", site=manager.post("sites/", name="D")["id"], name="Simulated copyist")
    other = manager.post("campaigns/", name="Printed", slug="printed")
    imported(manager, other, many[:6500])
    manager.consent_form(other)
    for _ in range(10):
        manager.assign(other, scribe, pages=100)
    with timed("Print 1,000 sheets, each with its prompt"):
        pdf = manager.http.get("kits/pdf/", params={"campaign": other["id"]}).raise_for_status().content
    print(f"| which is {len(pypdfium2.PdfDocument(pdf))} pages, in {len(pdf) / 1e6:.0f} MB | |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--shared", type=Path, default=Path(__file__).parents[2] / "shared")
    text = read_text((parser.parse_args().shared / "corpus/text/newstest2019-ref.arb.txt").read_bytes()).splitlines()
    coverage(text)
    with tempfile.TemporaryDirectory() as folder, serving([*WARRAQ, "serve"], env=environment(folder)) as (address, _):
        first_manager(environment(folder))
        steps(Client(address, "manager"), text)
