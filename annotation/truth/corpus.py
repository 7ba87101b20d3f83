"""Bringing in pages that were collected and labelled elsewhere. They then take the same road as any other."""

from collections.abc import Sequence
from pathlib import PurePath

from django.core.files import File
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.truth.models import Given
from collection.campaigns.models import Campaign, Document, Form, Kind, Partition, Sentence, SplitBy
from collection.campaigns.sifting import fingerprint
from collection.campaigns.texts import fingerprint_of, save_document
from collection.core.access import require
from collection.core.errors import Refused, translated
from collection.core.files import store
from collection.core.models import Site, User
from collection.intake.models import Upload
from collection.intake.services import add_file, open_upload, stored_file
from collection.kits.models import Assignment, Kit
from collection.kits.sheets import issue_sheet
from collection.scribes.models import Identity, Scribe
from collection.scribes.services import register
from handwriting.errors import InputError
from handwriting.formats.truth import MAX_BYTES, read_truth
from handwriting.page import Prompt
from handwriting.text.prompts import line_text, prompt_from_text
from handwriting.text.reading import clean_text


def import_corpus(
    user: User, campaign: Campaign, *, site: Site, files: Sequence[File], partition: str = Partition.TRAIN
) -> Upload:
    """Each XML file with the image of the same name. All are taken or none, and each writer becomes a scribe."""
    require(user)
    if campaign.form == Form.PARAGRAPHS:
        raise Refused(_("Bring a corpus into a campaign with another form."))
    images = {_stem(file): file for file in files if not _is_xml(file)}
    pages = []
    for file in filter(_is_xml, files):
        try:
            page, document = read_truth(data := file.read(MAX_BYTES + 1))
            prompt = prompt_from_text(
                "\n".join(map(line_text, page.prompt.lines if page.prompt else [])), campaign.language
            )
            if _stem(file) not in images:
                raise InputError("No image has the same name.")
        except InputError as error:
            raise Refused(f"{file.name}: {translated(error.message)}", "files") from error
        pages.append((prompt, clean_text(document.writer)[:100], store(data, ".xml"), stored_file(images[_stem(file)])))
    if not pages:
        raise Refused(_("Choose each page's image and its XML file."), "files")
    with transaction.atomic():
        campaign, upload = Campaign.objects.all().locked_for(user, campaign), open_upload(user)
        kits: dict[str, Kit] = {}
        for prompt, writer, truth, image in pages:
            if writer not in kits:
                kits[writer] = Kit.objects.create(
                    campaign=campaign, scribe=_scribe(user, campaign, site, writer), due=timezone.localdate()
                )
            image.assignment = _assignment(user, kits[writer], prompt, image.name, partition)
            add_file(upload, image)
            Given.objects.create(file=image, truth=truth)
    return upload


def _scribe(user: User, campaign: Campaign, site: Site, writer: str) -> Scribe:
    name = f"{campaign.slug}/{writer}"
    known = Identity.objects.filter(name=name, scribe__site=site).first()
    scribe = known.scribe if known else register(user, site=site, name=name)
    scribe.duplicates.all().delete()
    return scribe


def _assignment(user: User, kit: Kit, prompt: Prompt, title: str, partition: str) -> Assignment:
    """Writers who copied one text share its page."""
    campaign = kit.campaign
    rows = [
        Sentence(position=n, text=f"{text}\n", fingerprint=fingerprint(text))
        for n, text in enumerate(map(line_text, prompt.lines))
    ]
    document = campaign.documents.filter(fingerprint=fingerprint_of(Kind.TEXT, rows)).first()
    if document is None:
        save_document(
            user, document := Document(campaign=campaign, title=title, partition=partition, frozen=True), rows, [prompt]
        )
    page = document.pages.get() if document.pages.count() == 1 else None
    if page is None or page.assignments.filter(scribe=kit.scribe).exclude(state="cancelled").exists():
        raise Refused(
            f"{title}: " + _("This text is already in the campaign, as %(document)s.") % {"document": document}, "files"
        )
    own = document.partition * (campaign.split_by == SplitBy.TEXT)
    assignment = Assignment.objects.create(
        kit=kit, scribe=kit.scribe, campaign_id=kit.campaign_id, prompt_page=page, partition=own
    )
    issue_sheet(assignment)
    return assignment


def _is_xml(file: File) -> bool:
    return (file.name or "").lower().endswith(".xml")


def _stem(file: File) -> str:
    stem = PurePath(file.name or "").stem
    return stem.removesuffix(".madcat").removesuffix(".gedi").removesuffix(".page").removesuffix(".alto")
