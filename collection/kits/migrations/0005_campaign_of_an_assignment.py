"""Each assignment gets its kit's campaign."""

from typing import Any

from django.db import migrations, models


def fill_in(apps: Any, schema_editor: Any) -> None:
    kits = apps.get_model("kits", "Kit").objects.filter(pk=models.OuterRef("kit"))
    apps.get_model("kits", "Assignment").objects.update(campaign=models.Subquery(kits.values("campaign")))


class Migration(migrations.Migration):
    dependencies = [("kits", "0004_index_for_totals")]

    operations = [
        migrations.AddField(
            "assignment",
            "campaign",
            models.ForeignKey("campaigns.campaign", models.PROTECT, null=True, related_name="+"),
        ),
        migrations.RunPython(fill_in, migrations.RunPython.noop),
    ]
