"""Write a campaign's latest release to a folder."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tqdm import tqdm

from warraq.cli import CommandError, naming
from warraq.startup import open_database


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--out", required=True, type=Path, metavar="DIR")
    parser.add_argument(
        "--format",
        default="madcat",
        help="madcat, gedi, page, page2013, alto, khatt, inkml, unipen, lines, words, characters or kraken",
    )
    parser.add_argument("--release", type=int, metavar="N", help="its number (default: the latest)")
    parser.add_argument("--campaign", metavar="SLUG", help="needed if several campaigns have releases")


def run(args: Namespace) -> int:
    open_database(migrate=False)
    from annotation.releases.archive import chunks_of, files_of
    from annotation.releases.models import Release, ReleaseState
    from collection.core.audit import record

    releases = Release.objects.filter(state=ReleaseState.READY)
    slugs = sorted(set(releases.values_list("campaign__slug", flat=True)))
    if not slugs:
        raise CommandError("there is no release yet. A manager makes one under Releases.")
    if args.campaign not in slugs and (args.campaign or len(slugs) > 1):
        raise CommandError(f"give --campaign one of those that have a release: {', '.join(slugs)}.")
    releases = releases.filter(
        campaign__slug=args.campaign or slugs[0], **{"number": args.release} if args.release else {}
    )
    if (release := releases.order_by("delivery", "number").last()) is None:
        raise CommandError(f"there is no release {args.release} that is ready.")
    if args.format not in release.formats:
        raise CommandError(
            f"{release} was made only as {', '.join(release.formats)}. A manager can make one as {args.format}."
        )
    files = files_of(release, args.format)
    # Pages left from another release would pass for part of this one.
    there = (path for top in ("data", "docs") for path in (args.out / top).rglob("*") if path.is_file())
    if other := next(
        (path for path in there if not files.filter(path=path.relative_to(args.out).as_posix()).exists()), None
    ):
        raise CommandError(f"{other} is no part of this release. Give --out an empty folder.")
    for file in tqdm(files.iterator(), total=files.count(), unit="file", delay=1):
        with naming(path := args.out / file.path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as target:
                target.writelines(chunks_of(file))
    record(None, "release.exported", release, format=args.format)
    print(f"Wrote {release}, of {release.page_count} pages, to {args.out}")
    return 0
