import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0002_plans_imports_and_sentences"),
        ("core", "0002_sign_in_pay_and_queues"),
        ("kits", "0001_initial"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="sheet",
            options={"ordering": ["id"]},
        ),
        migrations.RemoveConstraint(
            model_name="sheet",
            name="one_sheet_to_write_on",
        ),
        migrations.AddField(
            model_name="assignment",
            name="accepted_on",
            field=models.DateField(null=True),
        ),
        migrations.AddField(
            model_name="assignment",
            name="assigned_on",
            field=models.DateField(default=django.utils.timezone.localdate),
        ),
        migrations.AddField(
            model_name="assignment",
            name="currency",
            field=models.CharField(blank=True, max_length=3),
        ),
        migrations.AddField(
            model_name="assignment",
            name="faults",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="assignment",
            name="kind",
            field=models.CharField(
                choices=[
                    ("text", "Text to copy"),
                    ("shared", "Fixed paragraph, which every scribe copies"),
                    ("task", "Task for free writing"),
                    ("grid", "Isolated letters and digits"),
                    ("sample", "Sample page for screening"),
                    ("personal", "Page of personal details"),
                ],
                default="text",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="observed",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="assignment",
            name="page_mills",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="assignment",
            name="partition",
            field=models.CharField(blank=True, max_length=5),
        ),
        migrations.AddField(
            model_name="assignment",
            name="shared_first",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="assignment",
            name="shared_page",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="campaigns.promptpage"
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="submitted_on",
            field=models.DateField(null=True),
        ),
        migrations.AddField(
            model_name="kit",
            name="reminded",
            field=models.DateField(null=True),
        ),
        migrations.AddField(
            model_name="sheet",
            name="printed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="sheet",
            name="spare_of",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="core.site"
            ),
        ),
        migrations.AlterField(
            model_name="sheet",
            name="assignment",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="sheets", to="kits.assignment"
            ),
        ),
        migrations.AddConstraint(
            model_name="sheet",
            constraint=models.UniqueConstraint(
                condition=models.Q(("spare_of", None), ("void", False)),
                fields=("assignment",),
                name="one_sheet_to_write_on",
            ),
        ),
    ]
