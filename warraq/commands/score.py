"""Error rates of recognised or translated text: CER, WER and TER.

Each is a file, or a folder whose files pair by name. A file is plain text or ground truth in any format that
`warraq convert` reads. From MADCAT references come the rates by scribe, condition and line attribute as well.
"""

import json
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from handwriting.formats.truth import read_truth
from handwriting.recognise.scoring import MEASURES, Pair, accuracy_on, score
from handwriting.text.reading import clean_text, decode_text
from warraq.cli import CommandError, naming

_SUFFIX = re.compile(r"(\.(madcat|gedi|page|page2013|alto))?\.xml$|(\.gt)?\.txt$", re.IGNORECASE)

Rows = list[tuple[str, list[str]]]  # each line's text and attributes


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("reference", type=Path, metavar="REFERENCE")
    parser.add_argument("hypothesis", type=Path, metavar="HYPOTHESIS")
    parser.add_argument("--translation", action="store_true", help="take the translations of a MADCAT reference")
    parser.add_argument("--post-edit", action="store_true", help="the reference is a post-edit, so TER is HTER")
    parser.add_argument(
        "--documents",
        type=float,
        nargs="+",
        default=[50, 70, 90],
        metavar="Y",
        help="for “X%% accuracy on Y%% of documents”",
    )
    parser.add_argument("--json", action="store_true")


def run(args: Namespace) -> int:
    references, hypotheses = _files(args.reference), _files(args.hypothesis)
    if args.reference.is_file() and args.hypothesis.is_file():
        hypotheses = dict.fromkeys(references, args.hypothesis)
    if not references.keys() & hypotheses.keys():
        raise CommandError("no reference has a hypothesis of the same name.")
    if not all(0 < share <= 100 for share in args.documents):
        raise CommandError("--documents takes shares in percent, above 0.")
    pairs, problems = list[Pair](), []
    for name, path in tqdm(references.items(), unit="page", delay=2, leave=False, disable=None):
        try:
            pairs += _pairs(name, path, hypotheses.get(name), translation=args.translation)
        except CommandError as error:
            problems.append(str(error))
    problems += [
        f"{references[name]}: it has no hypothesis, so all of it counts as wrong."
        for name in references
        if name not in hypotheses
    ]
    print(*problems, sep="\n", end="\n" * bool(problems), file=sys.stderr)
    if pairs:
        _report(score(pairs), args)
    return int(bool(problems))


def _report(found: dict[str, dict[str, dict[str, float]]], args: Namespace) -> None:
    names = {name: "H" * (name == "TER" and args.post_edit) + name for name in MEASURES}
    measure = "TER" if args.translation or args.post_edit else "WER"
    goals = {f"{share:g}": accuracy_on(found["page"], measure, share / 100) for share in args.documents}
    if args.json:
        named = {
            group: {key: {names[name]: rate for name, rate in own.items()} for key, own in rows.items()}
            for group, rows in found.items()
        }
        print(json.dumps(named | {"accuracy_on_documents": goals}, ensure_ascii=False, indent=1))
        return
    width = max(len(f"{group} {key}") for group, rows in found.items() for key in rows)
    print(" " * width, *(f"{name:>7}" for name in names.values()))
    for group in sorted(found, key=lambda group: (group == "all", group != "page")):
        for key, own in found[group].items():
            print(f"{key if group == 'all' else f'{group} {key}':<{width}}", *(f"{rate:7.2f}" for rate in own.values()))
    for share, accuracy in goals.items():
        print(f"{accuracy:g}% accuracy on {share}% of documents, by {names[measure]}")


def _files(path: Path) -> dict[str, Path]:
    if not path.exists():
        raise CommandError(f"{path}: there is no such file or folder.")
    paths = [own for own in sorted(path.rglob("*")) if _SUFFIX.search(own.name)] if path.is_dir() else [path]
    return {_SUFFIX.sub("", own.name): own for own in paths}


def _pairs(name: str, reference: Path, hypothesis: Path | None, *, translation: bool) -> Iterator[Pair]:
    """Line by line if both have as many, and otherwise the page as a whole."""
    rows, groups = _read(reference, translation=translation)
    guesses = [text for text, _ in _read(hypothesis, translation=translation)[0]] if hypothesis else []
    if len(rows) != len(guesses):
        rows, guesses = [(" ".join(text for text, _ in rows), [])], [" ".join(guesses)]
    for (text, attributes), guess in zip(rows, guesses, strict=True):
        yield Pair(text, guess, groups | {"page": [name], "line": attributes})


def _read(path: Path, *, translation: bool) -> tuple[Rows, dict[str, list[str]]]:
    with naming(path):
        if path.suffix.lower() != ".xml":
            return [(row, []) for row in clean_text(decode_text(path.read_bytes())).splitlines()], {}
        page, document = read_truth(path.read_bytes())
    groups = {key: [own] for key in ("implement", "paper", "speed") if (own := document.metadata.get(key))}
    groups |= {"scribe": [document.writer]} if document.writer != "unknown" else {}
    if translation:
        return [(own.translation, []) for own in (page.prompt.sentences if page.prompt else ())], groups
    texts = page.texts
    return [
        (page.text_of(line, texts), [name for name, own in line.attributes.items() if own]) for line in page.lines
    ], groups
