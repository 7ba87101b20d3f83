"""Releases keep their files. One that was still being built starts again."""

from typing import Any

from django.db import migrations


def fill_in(apps: Any, schema_editor: Any) -> None:
    for release in apps.get_model("releases", "Release").objects.select_related("campaign"):
        campaign, unfinished = release.campaign, release.state != "ready"
        release.delivery, release.pages_built = release.number, release.pages_built * (not unfinished)
        release.facts = {
            "title": campaign.name,
            "language": campaign.language,
            "licence": "",
            "audit": None,
            "writers": {},
        }
        release.save()
        if unfinished:
            release.files.all().delete()
        for file in release.files.select_related("stored").iterator():
            file.size, file.crc, file.sha256 = file.stored.size, file.stored.crc, file.stored.sha256
            file.save()
        writer, run = None, 0
        for page in release.pages.select_related("assignment__scribe", "assignment__prompt_page__document").order_by(
            "pk"
        ):
            own, scribe, prompt = page.assignment, page.assignment.scribe, page.assignment.prompt_page
            source = f"{campaign.slug}-{prompt.document.number:04d}"
            page.name, page.key = f"{source}_{prompt.number}_{scribe.subject_id}", f"version {page.version_id}"
            page.metadata = {name: getattr(own, name) for name in ("partition", "implement", "paper", "speed", "kind")}
            page.metadata |= {"source": source, "source_page": str(prompt.number), "medium": "scan"}
            page.metadata |= {"writer": scribe.subject_id, "exposure": scribe.exposure}
            page.save()
            writer, run = scribe, run + 1 if scribe == writer else 0
            if unfinished and not run % 100:
                apps.get_model("core", "Job").objects.create(kind="releases.pages", subject_id=page.pk, slow=True)


class Migration(migrations.Migration):
    dependencies = [
        ("releases", "0002_formats_and_withdrawal"),
        ("core", "0003_fill_in_checksums"),
        ("kits", "0003_fill_in_plans"),
    ]

    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
