"""A small campaign, built through the real services with simulated handwriting, with work in every state."""

from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings
from django.core.files.base import ContentFile
from django.db import transaction
from django.utils import timezone
from tqdm import tqdm

from annotation.releases.models import Format
from annotation.releases.services import make_release
from annotation.review.models import Outcome
from annotation.review.services import review
from collection.campaigns.models import Campaign, Partition, Verification
from collection.campaigns.services import create_campaign
from collection.campaigns.texts import add_document
from collection.core import accounts, jobs
from collection.core.access import Role
from collection.core.audit import record
from collection.core.models import AuditEvent, Site, User
from collection.intake import services as intake
from collection.intake.models import Capture, CaptureState
from collection.kits import services as kits
from collection.kits.assigning import assign_kit
from collection.kits.models import Assignment, Fault, Implement, Paper, Speed
from collection.kits.printing import kit_page
from collection.scribes import consent
from collection.scribes.models import Exposure, Scribe
from collection.scribes.services import register
from handwriting.formats.inkml import inkml_bytes
from handwriting.forms.codes import Kind
from handwriting.scans.encode import preview_bytes
from handwriting.scans.resample import Grey
from handwriting.simulate.sheet import blank_sheet, fill_sheet, simulated_ink
from handwriting.simulate.wear import scanned

PASSWORD = "warraq-demo"
LOGINS = {role.value: role for role in Role if role != Role.SCRIBE} | {"S0001": Role.SCRIBE}
DPI = 200
MARK = "demo.built"
TEXTS = {"market": Partition.TRAIN, "garden": Partition.DEV, "harbour": Partition.EVAL}
SETTINGS: dict[str, Any] = {"lines_per_page": 12, "least_dpi": DPI, "verification": Verification.DOUBLE}
SETTINGS |= {"pencil_share": 10, "lined_share": 25, "fast_share": 5, "careful_share": 5}


def holds_real_collection() -> bool:
    return User.objects.exists() and not AuditEvent.objects.filter(action=MARK).exists()


def samples_folder() -> Path:
    return Path(settings.DATA) / "sample-scans"


@transaction.atomic  # so that a demo that was interrupted is never taken for a real collection
def build_once() -> None:
    if User.objects.exists():
        return
    manager = accounts.create_manager(username=Role.MANAGER, password=PASSWORD)
    north, south = (accounts.create_site(manager, name=name) for name in ("North site", "South site"))
    coordinator, reviewer, _ = (
        accounts.create_account(manager, username=role, password=PASSWORD, role=role, site=site)
        for role, site in ((Role.COORDINATOR, north), (Role.REVIEWER, None), (Role.ANNOTATOR, None))
    )
    campaign = create_campaign(
        manager,
        name="Demo: simulated handwriting",
        slug="demo",
        **SETTINGS,
        deadline=timezone.localdate() + timedelta(weeks=8),
    )
    consent.write_form(manager, campaign, **consent.draft_for(campaign))
    accounts.set_rate(manager, north, page_rate=Decimal("0.375"), currency="JOD")
    accounts.set_rate(manager, south, page_rate=Decimal("25"), currency="EGP")
    for name, partition in TEXTS.items():
        text = (Path(__file__).parent / "texts" / f"{name}.txt").read_bytes()
        add_document(manager, campaign, file=ContentFile(text, f"{name}.txt"), partition=partition)
    demo = _Demo(manager, coordinator, reviewer, campaign)
    for step in tqdm(
        [demo.first_scribe, demo.unexposed_scribe, demo.late_scribe], "Building the demo", leave=False, disable=None
    ):
        step(north)
    demo.other_site(south)
    make_release(manager, campaign=campaign, formats=[Format.MADCAT, Format.PAGE, Format.LINES])
    _finish_jobs()
    record(None, MARK, campaign)


@dataclass
class _Demo:
    manager: User
    coordinator: User
    reviewer: User
    campaign: Campaign

    def first_scribe(self, site: Site) -> None:
        scribe = self._scribe(site, password=PASSWORD)
        good, skipping, cropped, hasty = self._kit(scribe, 4, partition=Partition.TRAIN)
        cut_off = _written(cropped)
        cut_off[:, : cut_off.shape[1] // 2] = 255
        first = _file(good, _written(good))
        self._upload(
            first,
            _file(skipping, _written(skipping, skipping=(7,))),
            _file(cropped, cut_off),
            _file(hasty, _written(hasty, skipping=tuple(range(10, 25)))),
            _file(good, blank_sheet(kit_page(good), DPI, kind=Kind.PROMPT), "prompt"),
            ContentFile(b"", "empty.tif"),
        )
        intake.discard(self.coordinator, Capture.objects.get(state=CaptureState.UNMATCHED))
        self._decide(good, Outcome.ACCEPT)
        self._decide(cropped, Outcome.RESCAN, Fault.CROPPED)
        self._decide(hasty, Outcome.REWRITE, Fault.INCOMPLETE)
        self._upload(first, _file(good, _written(good, seed=1), "again"))
        samples_folder().mkdir(exist_ok=True)
        for assignment in self._kit(scribe, 2, partition=Partition.DEV, paper=Paper.LINED):
            sample = _file(assignment, _written(assignment), "simulated")
            (samples_folder() / str(sample.name)).write_bytes(sample.read())

    def unexposed_scribe(self, site: Site) -> None:
        scribe = self._scribe(site, exposure=Exposure.UNEXPOSED)
        good, plain = self._kit(scribe, 2, partition=Partition.EVAL, implement=Implement.PENCIL, paper=Paper.LINED)
        own_paper = _written(plain)
        self._upload(
            _file(good, _written(good)), _file(plain, own_paper[len(own_paper) // 11 : -len(own_paper) // 8], "no-code")
        )
        self._decide(good, Outcome.ACCEPT)

    def late_scribe(self, site: Site) -> None:
        scribe = self._scribe(site)
        kit = self._kit(scribe, 3, speed=Speed.CAREFUL)[0].kit
        kits.change_due_date(self.coordinator, kit, due=timezone.localdate() - timedelta(days=3))
        kits.cancel_kit(self.coordinator, self._kit(scribe, 1)[0].kit)

    def other_site(self, site: Site) -> None:
        good, waiting = self._kit(self._scribe(site), 2, partition=Partition.DEV, speed=Speed.FAST)
        self._upload(_file(good, _written(good)), _file(waiting, _written(waiting)), by=self.manager)
        self._decide(good, Outcome.ACCEPT)
        (on_pad,) = self._kit(good.scribe, 1, partition=Partition.TRAIN)
        ink = ContentFile(inkml_bytes(simulated_ink(on_pad.prompt, seed=good.scribe_id)), "simulated.inkml")
        intake.receive(self.manager, [ink], on_pad)
        _finish_jobs()

    def _scribe(self, site: Site, **values: Any) -> Scribe:
        number = Scribe.objects.count()
        traits: dict[str, Any] = {
            "gender": ("female", "male")[number % 2],
            "handedness": "right" if number % 3 else "left",
            "age": 22 + 11 * number,
        }
        scribe = register(self.manager, site=site, name=f"Simulated scribe {number + 1}", **traits | values)
        scribe.duplicates.all().delete()
        consent.give(self.manager, scribe=scribe, form=self.campaign.consent_forms.get(), uses=["research"])
        return scribe

    def _kit(self, scribe: Scribe, pages: int, **values: Any) -> list[Assignment]:
        due = timezone.localdate() + timedelta(weeks=2)
        kit = assign_kit(self.manager, campaign=self.campaign, scribe=scribe, due=due, pages=pages, **values)
        return list(kit.assignments.all())

    def _upload(self, *files: ContentFile, by: User | None = None) -> None:
        intake.receive(by or self.coordinator, files)
        _finish_jobs()

    def _decide(self, assignment: Assignment, outcome: str, *faults: str) -> None:
        review(self.reviewer, assignment.captures.get(), outcome=outcome, faults=faults)


def _written(assignment: Assignment, *, skipping: tuple[int, ...] = (), seed: int = 0) -> Grey:
    sheet = fill_sheet(kit_page(assignment), seed=assignment.scribe_id, dpi=DPI, skipping=skipping)
    return np.array(scanned(sheet.grey, dpi=DPI, seed=100 * seed + assignment.pk).grey)


def _file(assignment: Assignment, grey: Grey, kind: str = "scan") -> ContentFile:
    return ContentFile(preview_bytes(grey, max(grey.shape)), f"{kind}-{assignment.pk:03d}.jpg")


def _finish_jobs() -> None:
    while jobs.run_next():
        pass
