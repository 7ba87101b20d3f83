"""Write a campaign's latest release to a folder."""

import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tqdm import tqdm

from warraq.cli import CommandError, naming
from warraq.startup import open_database


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--out", required=True, type=Path, metavar="DIR")
    parser.add_argument("--format", choices=["madcat"], default="madcat")
    parser.add_argument("--campaign", metavar="SLUG", help="needed if several campaigns have releases")


def run(args: Namespace) -> int:
    open_database(migrate=False)
    from annotation.releases.models import Release, ReleaseState
    from collection.core.audit import record

    releases = Release.objects.filter(state=ReleaseState.READY)
    slugs = sorted(set(releases.values_list("campaign__slug", flat=True)))
    if not slugs:
        raise CommandError("there is no release yet. A manager makes one under Releases.")
    if args.campaign not in slugs and (args.campaign or len(slugs) > 1):
        raise CommandError(f"give --campaign one of those that have a release: {', '.join(slugs)}.")
    release = releases.filter(campaign__slug=args.campaign or slugs[0]).latest("number")
    files = {args.out / file.path: file.stored for file in release.files.select_related("stored")}
    # Pages left from another release would pass for part of this one.
    if other := next(
        (p for top in ("data", "docs") for p in (args.out / top).rglob("*") if p.is_file() and p not in files), None
    ):
        raise CommandError(f"{other} is no part of this release. Give --out an empty folder.")
    for path, stored in tqdm(files.items(), unit="file", delay=1):
        with naming(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with stored.open() as source, path.open("wb") as target:
                shutil.copyfileobj(source, target)
    record(None, "release.exported", release)
    print(f"Wrote {release}, of {release.page_count} pages, to {args.out}")
    return 0
